"""What a fleet costs for 1, 4, 16 and 32 bots at work, and how long `up --bots 8` takes."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

import psutil
from _shared import fresh_fleet

from minefleet import Fleet, Job
from minefleet.local.home import Home
from minefleet.store.database import Database

SPACING = 24


def shift(fleet: Fleet, bot: str, x: int, z: int) -> list[Job]:
    """Four ores to mine, and their drops to carry to a chest eight blocks away."""
    fleet.console(f"item replace entity {bot} hotbar.0 with iron_pickaxe")
    fleet.console(f"fill {x + 8} 64 {z} {x + 8} 65 {z + 1} iron_ore")
    mine = {"action_type": "mine_by_type", "blockType": "iron_ore", "count": 4, "radius": 14}
    put = {"action_type": "put_items", "item": "raw_iron"}
    store = {"action_type": "use_chest", "position": [x - 4, 64, z], "operations": [put]}
    return fleet.submit_all([mine, store], bot)


def keep_busy(fleet: Fleet, seconds: float) -> Counter[str]:
    places = {}
    for index, bot in enumerate(fleet.status().bots):
        x, z = places[bot.name] = SPACING * (index % 6), SPACING * (index // 6)
        fleet.console(f"tp {bot.name} {x} 64 {z}")
        fleet.console(f"setblock {x - 4} 64 {z} chest")
    ends: Counter[str] = Counter()
    busy = {bot: shift(fleet, bot, *place) for bot, place in places.items()}
    end = time.monotonic() + seconds
    while busy:
        time.sleep(0.5)
        for bot, jobs in list(busy.items()):
            if jobs[-1].result().status.final:
                ends.update(job.result().status.value for job in busy.pop(bot))
                if time.monotonic() < end:
                    busy[bot] = shift(fleet, bot, *places[bot])
    return ends


def measure(count: int, seconds: float) -> None:
    with (
        fresh_fleet(bots=count) as (fleet, home),
        closing(Database(fleet.status().redis_url, "default")) as database,
    ):
        parts = Home(home).read().processes
        pids = [pid for bot in fleet.status().bots for pid in (bot.worker_pid, bot.bridge_pid)]
        groups = {
            "bots": [*pids, parts["forkserver"].pid],
            "world": [parts["world"].pid],
            "redis": [parts["redis"].pid],
        }
        processes = {name: [psutil.Process(pid) for pid in group] for name, group in groups.items()}

        def counters() -> Counter[str]:
            stats = database.redis.info("stats")
            return Counter(
                {
                    name: sum(sum(p.cpu_times()[:2]) for p in group)
                    for name, group in processes.items()
                },
                commands=stats["total_commands_processed"],
                bytes=stats["total_net_input_bytes"] + stats["total_net_output_bytes"],
                seconds=time.monotonic(),
            )

        start = counters()
        time.sleep(10)
        rested = counters()
        ends = keep_busy(fleet, seconds)
        idle, busy = rested - start, counters() - rested
        pss = sum(process.memory_full_info().pss for process in processes["bots"]) / count / 2**20
        events = [
            entry
            for bot in fleet.status().bots
            for entry in fleet.memory(bot.name, kinds=["event"])
        ]
        print(f"{count} bots for {busy['seconds']:.0f} s: {dict(ends)}", end=", ")
        disconnects = sum(event.data["event"] == "left" for event in events)
        print(f"{disconnects} disconnects, {pss:.0f} MB a bot")
        for name, used in (("idle", idle), ("busy", busy)):
            shares = ", ".join(
                f"{part} {100 * used[part] / used['seconds']:.1f}%" for part in groups
            )
            each = count * used["seconds"]
            traffic = (
                f"{used['commands'] / each:.1f} commands and {used['bytes'] / each / 1000:.1f} kB"
            )
            print(f"  {name}: of one core, {shares}; Redis {traffic} a bot and second", flush=True)


def start_up() -> None:
    script = Path(sys.executable).with_name("minefleet")
    for count in (1, 8, 8, 8):
        with tempfile.TemporaryDirectory() as folder:
            env = os.environ | {"MINEFLEET_HOME": folder}
            began = time.monotonic()
            subprocess.run(
                [script, "up", "-d", f"--bots={count}"], env=env, capture_output=True, check=True
            )
            print(f"up --bots {count}: {time.monotonic() - began:.1f} s", flush=True)
            subprocess.run([script, "down"], env=env, capture_output=True, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bots", type=int, nargs="*", default=[1, 4, 16, 32])
    parser.add_argument("--seconds", type=float, help="of work; else 600 for 32 bots, and 45")
    options = parser.parse_args()
    start_up()
    for count in options.bots:
        measure(count, options.seconds or (600 if count == 32 else 45))


if __name__ == "__main__":
    main()
