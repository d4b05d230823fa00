"""Game time over wall time in lockstep, and whether a run can be repeated exactly."""

import argparse
import os
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
from _shared import fresh_fleet

from minefleet import Fleet, MinecraftEnv
from minefleet.game.snbt import count_items, read_position
from minefleet.local.home import Home

PICKAXE = {"action_type": "obtain", "item": "iron_pickaxe"}
SMELTING = {"action_type": "smelt", "item": "raw_iron", "count": 64}


@dataclass(frozen=True)
class Run:
    ticks: int
    seconds: float
    cpu: Counter[str]
    ends: tuple[object, ...]
    """Each bot's status and ticks, and its position and inventory by the server."""

    def __str__(self) -> str:
        ratio = self.ticks / 20 / self.seconds
        cpu = ", ".join(f"{part} {seconds:.1f} s" for part, seconds in self.cpu.items())
        return f"{self.ticks} ticks in {self.seconds:.1f} s, {ratio:.1f} times the game; CPU: {cpu}"


def cpu_seconds(fleet: Fleet, home: Path) -> Counter[str]:
    parts, bots = Home(home).read().processes, fleet.status().bots
    pids = {
        "bridges": [bot.bridge_pid for bot in bots],
        "workers": [bot.worker_pid for bot in bots],
        **{name: [parts[name].pid] for name in ("world", "redis")},
    }
    used = {part: [sum(psutil.Process(pid).cpu_times()[:2]) for pid in pids[part]] for part in pids}
    return Counter({part: sum(seconds) for part, seconds in used.items()})


def run(action: dict[str, Any], world: dict[str, Any], bots: int = 1, *commands: str) -> Run:
    with fresh_fleet(bots=bots, world=world) as (fleet, home):
        names = [bot.name for bot in fleet.status().bots]
        for command in commands:
            fleet.console(command)
        before, began = cpu_seconds(fleet, home), time.monotonic()
        jobs = fleet.submit_together(dict.fromkeys(names, action))
        results = [job.wait() for job in jobs.values()]
        seconds, cpu = time.monotonic() - began, cpu_seconds(fleet, home) - before
        for result in results:
            if not result.success:
                print(f"  {result.bot}: {result.status}. {result.message}")
        ends = tuple(
            (
                result.status.value,
                result.ticks,
                read_position(fleet.console(f"data get entity {result.bot} Pos")).xyz,
                *sorted(
                    count_items(fleet.console(f"data get entity {result.bot} Inventory")).items()
                ),
            )
            for result in results
        )
        return Run(max(result.ticks or 0 for result in results), seconds, cpu, ends)


@contextmanager
def busy_cores() -> Iterator[None]:
    spin = [sys.executable, "-c", "while True: pass"]
    hogs = [subprocess.Popen(spin) for _ in range(os.cpu_count() or 2)]
    try:
        yield
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()


def pickaxe(terrain: dict[str, Any], options: argparse.Namespace) -> None:
    fast = run(PICKAXE, terrain | {"speed": "max"})
    print(f"iron pickaxe in lockstep: {fast}")
    normal = run(PICKAXE, terrain)
    print(f"at the normal rate: {normal}")
    print(f"lockstep takes {fast.ticks / normal.ticks:.2f} of its ticks")


def smelting(terrain: dict[str, Any], options: argparse.Namespace) -> None:
    gifts = (f"give alice {items}" for items in ("raw_iron 64", "coal 8", "furnace"))
    print(f"smelting 64 items: {run(SMELTING, {'speed': 'max'}, 1, *gifts)}")


def repeats(terrain: dict[str, Any], options: argparse.Namespace) -> None:
    world, half = terrain | {"speed": "max"}, options.runs // 2
    action = PICKAXE | {"item": options.item}
    runs = [run(action, world, options.bots) for _ in range(options.runs - half)]
    with busy_cores():
        runs += [run(action, world, options.bots) for _ in range(half)]
    for number, one in enumerate(runs):
        print(f"  {'busy' if number >= options.runs - half else 'idle'}: {one}")
    ((ends, same),) = Counter(one.ends for one in runs).most_common(1)
    print(f"{same} of {len(runs)} runs with {options.bots} bots end alike: {ends}")


def mobs(terrain: dict[str, Any], options: argparse.Namespace) -> None:
    """At night, when most spawn. The bot cannot be hurt, and does not shelter."""
    works = {"an iron pickaxe": PICKAXE, "standing still": {"action_type": "wait", "seconds": 300}}
    night = ("gamerule doDaylightCycle false", "time set midnight")
    for work, action in works.items():
        costs: dict[str, list[float]] = {"false": [], "true": []}
        for rule in [*costs] * 3:
            rules = (f"gamerule doMobSpawning {rule}", "effect give alice resistance 9999 4")
            done = run(action, terrain | {"speed": "max"}, 1, *night, *rules)
            costs[rule].append(done.cpu["world"] * 1000 / done.ticks)
            print(f"  doMobSpawning {rule}: {done}", flush=True)
        without, with_mobs = map(statistics.median, costs.values())
        print(
            f"{work}: the world takes {without:.2f} ms a tick, and {with_mobs:.2f} with mobs: "
            f"{with_mobs / without:.2f}x"
        )


def moves(terrain: dict[str, Any], options: argparse.Namespace) -> None:
    rates = {}
    for speed, steps in ((1, 20), ("max", 200)):
        with MinecraftEnv(speed=speed) as env:
            env.reset()
            spans = []
            for step in range(steps):
                began = time.perf_counter()
                action = {"action_type": "move", "position": [1 - step % 2, 64, 0]}
                assert env.step(action)[4]["result"]["success"]
                spans.append(time.perf_counter() - began)
            rates[speed] = 1 / statistics.median(spans)
    ratio = rates["max"] / rates[1]
    print(f"one-block moves a second: {rates[1]:.1f}, in lockstep {rates['max']:.1f}: {ratio:.1f}x")


def main() -> None:
    parts = {part.__name__: part for part in (pickaxe, smelting, moves, repeats, mobs)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--save", type=Path, help="play on this save, and not in generated land")
    parser.add_argument("--generator", choices=("hills", "wilds"), default="hills")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--item", default="iron_pickaxe", help="for the repeats")
    parser.add_argument("--bots", type=int, default=1, help="for the repeats")
    parser.add_argument("--runs", type=int, default=10, help="half of them on busy cores")
    options = parser.parse_args()
    generated = {"generator": options.generator, "seed": options.seed}
    for name in options.only:
        parts[name]({"save": options.save} if options.save else generated, options)


if __name__ == "__main__":
    main()
