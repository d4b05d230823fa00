"""Mining, crafting and storing on loopback, and with a round trip of 200 ms.

    python benchmarks/network.py [RUNS] [JOB...]

Each time runs from the submission to the result, and the server's count of the items is checked.
"""

import itertools
import re
import statistics
import sys
import time
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from _shared import fresh_fleet

from minefleet import Fleet

LATENCY_MS = 200
BOT = "alice"
_PLOTS = itertools.count(200, 200)


@dataclass(frozen=True)
class Task:
    kind: str
    given: tuple[str, ...]
    scenery: tuple[str, ...]
    """Commands, in which ~ counts from where the bot starts."""
    jobs: tuple[dict[str, Any], ...]
    """Submitted together. A position counts from where the bot starts, but its y is the world's."""
    carried: dict[str, int]
    """What the bot has at the end."""


def mine(block: str, count: int) -> dict[str, Any]:
    return {"action_type": "mine_by_type", "blockType": block, "count": count}


def craft(item: str) -> dict[str, Any]:
    return {"action_type": "craft", "item": item}


def use_chest(x: int) -> dict[str, Any]:
    puts = {"cobblestone": 150, "dirt": "all", "raw_iron": "all", "coal": 20, "oak_log": "all"}
    operations = [
        {"action_type": "put_items", "item": item, "count": count} for item, count in puts.items()
    ]
    operations.append({"action_type": "take_items", "item": "bread", "count": 10})
    return {"action_type": "use_chest", "position": (x, 64, 0), "operations": operations}


def storing(x: int) -> Task:
    return Task(
        "storing",
        ("cobblestone 200", "dirt 90", "raw_iron 12", "coal 31", "oak_log 17"),
        (f"setblock ~{x} 64 ~ chest", f"item replace block ~{x} 64 ~ container.4 with bread 40"),
        (use_chest(x),),
        {"cobblestone": 50, "dirt": 0, "coal": 11, "bread": 10},
    )


def crafting(x: int, *tools: str) -> Task:
    return Task(
        "crafting",
        ("oak_log 2", "cobblestone 12"),
        (f"setblock ~{x} 64 ~ crafting_table",),
        tuple(map(craft, tools)),
        dict.fromkeys(tools, 1),
    )


TASKS = {
    "12 ores in three veins": Task(
        "mining",
        ("iron_pickaxe",),
        tuple(
            f"fill ~{x} 64 ~{z} ~{x} 65 ~{z + 1} iron_ore" for x, z in ((8, 0), (13, 8), (4, 10))
        ),
        (mine("iron_ore", 12),),
        {"raw_iron": 12},
    ),
    "24 stone from a cliff": Task(
        "mining",
        ("iron_pickaxe",),
        ("fill ~6 64 ~-4 ~12 66 ~4 stone",),
        (mine("stone", 24),),
        {"cobblestone": 24},
    ),
    "a tunnel of 10 blocks": Task(
        "mining",
        ("iron_pickaxe",),
        ("fill ~1 64 ~-2 ~14 67 ~2 stone",),
        ({"action_type": "mine_in_direction", "direction": "east", "count": 10},),
        {"cobblestone": 20},
    ),
    "a pickaxe from logs, the table 16 blocks away": crafting(16, "stone_pickaxe"),
    "three tools, the table 16 blocks away": crafting(
        16, "stone_pickaxe", "stone_axe", "stone_sword"
    ),
    "a pickaxe from logs, beside the table": crafting(2, "stone_pickaxe"),
    "six kinds, the chest 16 blocks away": storing(16),
    "six kinds, beside the chest": storing(2),
}


def seconds_for(fleet: Fleet, task: Task) -> float:
    x = next(_PLOTS)
    fleet.console(f"tp {BOT} {x} 64 0")
    fleet.console(f"clear {BOT}")
    for command in (*(f"give {BOT} {item}" for item in task.given), *task.scenery):
        fleet.console(f"execute positioned {x} 0 0 run {command}")
    # For the chunks to arrive.
    time.sleep(2)
    jobs: list[dict[str, Any]] = [job | {"bot": BOT} for job in task.jobs]
    for job in jobs:
        if position := job.get("position"):
            job["position"] = [x + position[0], *position[1:]]
    began = time.monotonic()
    results = [job.wait() for job in fleet.submit_all(jobs)]
    seconds = time.monotonic() - began
    for item, count in task.carried.items():
        found = re.search(r"Found (\d+)", fleet.console(f"clear {BOT} {item} 0"))
        carried = int(found[1]) if found else 0
        # A bot may dig one more block to get at a drop.
        if carried < count or (carried > count and task.kind != "mining"):
            sys.exit(f"The bot has {carried} {item}, not {count}: {results}")
    return seconds


def main() -> None:
    runs, words = int(sys.argv[1]) if sys.argv[1:] else 3, sys.argv[2:] or [""]
    tasks = {n: task for n, task in TASKS.items() if any(w in f"{task.kind} {n}" for w in words)}
    medians: dict[str, list[float]] = defaultdict(list)
    for latency in (0, LATENCY_MS):
        world = {"latency_ms": latency, "rules": "paper", "view_distance": 4}
        with fresh_fleet(world=world) as (fleet, _):
            for name, task in tasks.items():
                medians[name].append(
                    statistics.median(seconds_for(fleet, task) for _ in range(runs))
                )
    print(f"{'':58}{'loopback':>9}{f'{LATENCY_MS} ms':>9}{'ratio':>7}")
    for kind, names in itertools.groupby(tasks, lambda name: tasks[name].kind):
        times = {f"{kind}: {name}": medians[name] for name in names}
        for name, pair in times.items():
            show(name, [pair])
        show(f"{kind}, together", list(times.values()))
    show("all together", list(medians.values()))


def show(name: str, pairs: list[list[float]]) -> None:
    near, far = map(sum, zip(*pairs, strict=True))
    print(f"{name:58}{near:7.2f} s{far:7.2f} s{far / near:7.2f}")


if __name__ == "__main__":
    main()
