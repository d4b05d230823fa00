"""What a fleet costs for 1 to 64 bots at work, and how long `up --bots 8` takes."""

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
SETTLING_SECONDS = 25
"""Node compiles and collects garbage for a while after a start."""


def shift(fleet: Fleet, bot: str, x: int, z: int) -> list[Job]:
    """Four ores to mine, and their drops to carry to a chest eight blocks away."""
    fleet.console(f"item replace entity {bot} hotbar.0 with iron_pickaxe")
    fleet.console(f"fill {x + 8} 64 {z} {x + 8} 65 {z + 1} iron_ore")
    mine = {"action_type": "mine_by_type", "blockType": "iron_ore", "count": 4, "radius": 14}
    put = {"action_type": "put_items", "item": "raw_iron"}
    store = {"action_type": "use_chest", "position": [x - 4, 64, z], "operations": [put]}
    return fleet.submit_all([mine, store], bot)


def keep_busy(fleet: Fleet, seconds: float) -> tuple[Counter[str], float]:
    """How the jobs ended, and the seconds that all bots together were at work."""
    places = {}
    for index, bot in enumerate(fleet.status().bots):
        x, z = places[bot.name] = SPACING * (index % 6), SPACING * (index // 6)
        fleet.console(f"tp {bot.name} {x} 64 {z}")
        fleet.console(f"setblock {x - 4} 64 {z} chest")
    ends: Counter[str] = Counter()
    busy = {bot: shift(fleet, bot, *place) for bot, place in places.items()}
    began, spent = time.monotonic(), 0.0
    while busy:
        time.sleep(0.25)
        for last in fleet.results([jobs[-1] for jobs in busy.values()]):
            if last.status.final:
                ends.update(result.status.value for result in fleet.results(busy.pop(last.bot)))
                if (so_far := time.monotonic() - began) < seconds:
                    busy[last.bot] = shift(fleet, last.bot, *places[last.bot])
                else:
                    spent += so_far
    return ends, spent


def measure(count: int, seconds: float) -> None:
    with (
        fresh_fleet(bots=count) as (fleet, home),
        closing(Database(fleet.status().redis_url, "default")) as database,
    ):
        parts = Home(home).read().processes
        bots = fleet.status().bots
        groups = {
            "bridges": [bot.bridge_pid for bot in bots],
            "workers": [*(bot.worker_pid for bot in bots), parts["forkserver"].pid],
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

        time.sleep(SETTLING_SECONDS)
        start = counters()
        time.sleep(10)
        rested = counters()
        ends, spent = keep_busy(fleet, seconds)
        idle, busy = rested - start, counters() - rested
        pss = {
            part: round(sum(one.memory_full_info().pss for one in processes[part]) / count / 2**20)
            for part in ("bridges", "workers")
        }
        events = [
            entry
            for bot in fleet.status().bots
            for entry in fleet.memory(bot.name, kinds=["event"])
        ]
        print(f"{count} bots for {busy['seconds']:.0f} s: {dict(ends)}", end=", ")
        disconnects = sum(event.data["event"] == "left" for event in events)
        print(f"{disconnects} disconnects, MB a bot: {pss}")
        print(f"  pace: {60 * ends['succeeded'] / spent:.1f} jobs a bot and minute")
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
    parser.add_argument("--bots", type=int, nargs="*", default=[1, 16, 32, 64])
    parser.add_argument("--seconds", type=float, help="of work; else 600 for 32 bots, and 45")
    parser.add_argument("--skip-start-up", action="store_true")
    options = parser.parse_args()
    if not options.skip_start_up:
        start_up()
    for count in options.bots:
        measure(count, options.seconds or (600 if count == 32 else 45))


if __name__ == "__main__":
    main()
