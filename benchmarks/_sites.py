"""What the benchmarks of crews share: stocked storage, a team's job, and the server's verdict."""

import math
import os
import signal
import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import Any

import psutil
from _shared import carried, game_time, holds

from minefleet import Fleet, Position
from minefleet.blueprints.model import AIR, UNTOUCHED, Blueprint
from minefleet.blueprints.renaming import name_in
from minefleet.game.block_states import BlockState, parse_block_state
from minefleet.game.snbt import count_items
from minefleet.job import Job
from minefleet.local.home import Home
from minefleet.models.results import Result
from minefleet.stock import any_game

BOTS = ("alice", "bob", "carol")
COTTAGE = Path(__file__).parents[1] / "config/blueprints/cottage.json"
_SLOTS = 27


def stock_barrels(
    fleet: Fleet, bot: str, first: Position, items: Mapping[str, int], empty: int = 1
) -> list[Position]:
    """A row that runs south, given to the fleet as storage."""
    kinds = any_game(fleet.stores)[0].items
    stacks = [
        (item, min(kinds[item].stack_size, count - done))
        for item, count in items.items()
        for done in range(0, count, kinds[item].stack_size)
    ]
    barrels = [first.offset(dz=i) for i in range(-(-len(stacks) // _SLOTS) + empty)]
    for barrel in barrels:
        fleet.console("setblock {} {} {} barrel".format(*barrel.xyz))
    for i, (item, count) in enumerate(stacks):
        slot = "block {} {} {} container.{}".format(*barrels[i // _SLOTS].xyz, i % _SLOTS)
        fleet.console(f"item replace {slot} with {item} {count}")
    result = fleet.submit(
        bot, {"action_type": "add_storage", "corners": [first, barrels[-1]]}
    ).wait()
    assert result.success, result
    return barrels


def run_team(
    fleet: Fleet, bots: Sequence[str], action: Mapping[str, Any]
) -> tuple[list[Result], int]:
    """The results, and the ticks until the last of them."""
    began, clock = game_time(fleet), time.monotonic()
    results = [job.wait() for job in fleet.submit_team(bots, action)]
    ticks = game_time(fleet) - began
    for bot, result in zip(bots, results, strict=True):
        print(f"  {bot}: {result.status} {result.message} {' '.join(result.warnings)}")
    print(f"  {ticks} ticks, in {time.monotonic() - clock:.0f} s", flush=True)
    return results, ticks


def kill_and_resume(fleet: Fleet, home: Path, action: Mapping[str, Any]) -> Fleet:
    """Kills bob's worker at a third of the work, and every process of the fleet at two thirds.

    Returns the fleet as it has been started again, with no job running. The practice world is
    saved first, since a real server would not have gone down with the fleet.
    """
    jobs = fleet.submit_team(BOTS, action)
    total = _remaining(jobs, below=math.inf)
    _remaining(jobs, below=total * 2 / 3)
    os.kill(fleet.bot("bob").worker_pid or 0, signal.SIGKILL)
    print(f"  bob's worker was killed: {jobs[1].wait().status}", flush=True)
    jobs[1] = fleet.submit("bob", action)
    left = _remaining(jobs, below=total / 3)
    record = Home(home).read()
    world = psutil.Process(record.processes["world"].pid)
    processes = [psutil.Process(one.pid) for one in record.processes.values()]
    victims = dict.fromkeys(p for one in processes for p in (one, *one.children(recursive=True)))
    for process in victims.keys() - {world}:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    world.terminate()
    psutil.wait_procs(list(victims), 30)
    fleet.close()
    print(f"  the whole fleet was killed, with {left} of {total} left", flush=True)
    return Fleet.launch(home=home)


def _remaining(jobs: Sequence[Job], below: float) -> int:
    while True:
        results = [job.result() for job in jobs]
        assert not all(result.status.final for result in results), results
        if (
            0
            < (left := min(result.data.get("remaining", 10**9) for result in results))
            < min(below, 10**9)
        ):
            return int(left)
        time.sleep(0.05)


def holdings(fleet: Fleet, bots: Iterable[str], containers: Iterable[Position]) -> Counter[str]:
    """By the server."""
    replies = (fleet.console("data get block {} {} {} Items".format(*at.xyz)) for at in containers)
    stored = sum((Counter(count_items(reply)) for reply in replies), Counter[str]())
    return sum((carried(fleet, bot) for bot in bots), stored)


def compare(
    fleet: Fleet, blueprint: Blueprint, origin: Position, margin: int = 4
) -> tuple[dict[Position, str], list[Position]]:
    """By the server: the blocks that are not in their whole state, and what stands in the air.

    The air is that of the blueprint, and a margin all round it, above its floor.
    """
    registry, cells = any_game(fleet.stores)[0], blueprint.cells()
    wrong, extra = {}, []
    for x, y, z in product(
        *(range(-margin * (i != 1), n + margin) for i, n in enumerate(blueprint.size))
    ):
        is_inside = all(0 <= at < n for at, n in zip((x, y, z), blueprint.size, strict=True))
        text, cell = blueprint.palette[cells[y, z, x]] if is_inside else AIR, origin.offset(x, y, z)
        if text == AIR:
            extra += [] if holds(fleet, cell, "air") else [cell]
        elif text != UNTOUCHED:
            state = parse_block_state(text)
            name = name_in(registry, state.name) or state.name
            known = registry.properties_of(name)
            whole = str(BlockState(name, {k: v for k, v in state.properties.items() if k in known}))
            wrong |= {} if holds(fleet, cell, whole) else {cell: whole}
    return wrong, extra
