"""Keeps a fleet busy, and compares each process's own memory early and late."""

import argparse
import itertools
import statistics
import sys
import tempfile
import threading
import time
from collections import Counter, defaultdict

import psutil

from minefleet import Fleet
from minefleet.local.home import Home

MOST_GROWTH = 0.1
"""From the second sixth of the run, when everything has been used once, to the last sixth."""
SAMPLE_SECONDS = 10


def send_jobs(fleet, stopping, ends):
    """Successes, failures and cancellations, along a road that brings ever new chunks."""
    for lap in itertools.count():
        x = 12 * lap
        fleet.console("clear alice")
        fleet.console("give alice iron_pickaxe")
        fleet.console(f"fill {x + 6} 64 0 {x + 6} 65 0 coal_ore")
        fleet.console(f"setblock {x + 12} 64 2 chest")
        put = {"action_type": "put_items", "item": "coal"}
        actions = [
            {"action_type": "mine_by_type", "blockType": "coal_ore", "count": 2},
            {"action_type": "use_chest", "position": [x + 12, 64, 2], "operations": [put]},
            {"action_type": "chat", "message": f"lap {lap}"},
            {"action_type": "mine_by_type", "blockType": "diamond_ore"},
            *[{"action_type": "observe"}] * 5,
        ]
        jobs = [fleet.submit("alice", action) for action in actions]
        jobs.append(fleet.submit("alice", {"action_type": "wait", "seconds": 5}, timeout=0.3))
        ends.update(f"jobs {job.wait().status}" for job in jobs)
        if stopping.is_set():
            return


def give_goals(fleet, stopping, ends):
    fleet.console("tp bob 0 64 -100")
    while not stopping.is_set():
        fleet.console("clear bob")
        fleet.console("give bob oak_log 2")
        fleet.submit("bob", {"action_type": "observe"}).wait()
        goal = fleet.await_goal(fleet.think("bob", "obtain 8 stick"))
        ends[f"goals {goal.ending.outcome}"] += 1
        stopping.wait(3)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    minutes = parser.parse_args().minutes
    stopping, ends, samples = threading.Event(), Counter(), defaultdict(list)
    with tempfile.TemporaryDirectory() as folder, Fleet.launch(home=folder, bots=2) as fleet:
        pids = {name: process.pid for name, process in Home(folder).read().processes.items()}
        pids |= {f"bridge-{bot.name}": bot.bridge_pid for bot in fleet.status().bots}
        users = [
            threading.Thread(target=use, args=(fleet, stopping, ends))
            for use in (send_jobs, give_goals)
        ]
        for user in users:
            user.start()
        try:
            for _ in range(round(minutes * 60 / SAMPLE_SECONDS)):
                time.sleep(SAMPLE_SECONDS)
                assert all(user.is_alive() for user in users)
                for name, pid in pids.items():
                    samples[name].append(psutil.Process(pid).memory_full_info().uss / 2**20)
        finally:
            stopping.set()
            for user in users:
                user.join()
    print(dict(ends))
    grown = []
    for name, sizes in sorted(samples.items()):
        sixth = len(sizes) // 6
        early, late = (
            statistics.median(part) for part in (sizes[sixth : 2 * sixth], sizes[-sixth:])
        )
        # These keep what happens: the memory, the changed blocks, the last 100,000 tasks.
        is_a_store = name in ("redis", "world", "flower")
        print(f"{name:>14}: {early:6.1f} MB early, {late:6.1f} MB late", "(a store)" * is_a_store)
        grown += [name] * (late > early * (1 + MOST_GROWTH) and not is_a_store)
    print(f"These have grown: {', '.join(grown)}" if grown else "Memory is flat.")
    sys.exit(bool(grown))


if __name__ == "__main__":
    main()
