"""What the benchmarks of crews share: stocked storage, a team's job, and the server's verdict."""

import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import Any

from _shared import carried, game_time, holds

from minefleet import Fleet, Position
from minefleet.blueprints.model import AIR, UNTOUCHED, Blueprint
from minefleet.blueprints.renaming import name_in
from minefleet.game.block_states import BlockState, parse_block_state
from minefleet.game.snbt import count_items
from minefleet.models.results import Result
from minefleet.stock import any_game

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


def holdings(fleet: Fleet, bots: Iterable[str], containers: Iterable[Position]) -> Counter[str]:
    """By the server."""
    replies = (fleet.console("data get block {} {} {} Items".format(*at.xyz)) for at in containers)
    stored = sum((Counter(count_items(reply)) for reply in replies), Counter[str]())
    return sum((carried(fleet, bot) for bot in bots), stored)


def compare(
    fleet: Fleet, blueprint: Blueprint, origin: Position
) -> tuple[dict[Position, str], list[Position]]:
    """By the server: the blocks that are not in their whole state, and what stands in the air.

    The air is that of the blueprint, and four blocks all round it, above its floor.
    """
    registry, cells = any_game(fleet.stores)[0], blueprint.cells()
    wrong, extra = {}, []
    for x, y, z in product(*(range(-4 * (i != 1), n + 4) for i, n in enumerate(blueprint.size))):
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
