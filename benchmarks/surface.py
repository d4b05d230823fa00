"""`go_to_surface` from random cave floors, with nothing but a pickaxe, under Paper's rules."""

import argparse
import random
import statistics
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from queue import SimpleQueue

from _shared import fresh_fleet, holds, is_under_the_sky, position_of

from minefleet import Fleet, Position

_ROCK = ("stone", "deepslate", "granite", "diorite", "andesite", "tuff", "dripstone_block")
_FLOOR = (*_ROCK, "gravel", "dirt", "clay", "moss_block", "sculk")
_AIR = ("air", "cave_air")
_HEIGHTS = range(-58, 60)
_RADIUS = 128
_MOST_COLUMNS = 2000


def cave_floors(
    fleet: Fleet, centre: Position, count: int, chance: random.Random
) -> list[Position]:
    """One from each of some random columns: room to stand, with rock somewhere above it."""
    floors: list[Position] = []
    for _ in range(_MOST_COLUMNS):
        x, z = (at + chance.randint(-_RADIUS, _RADIUS) for at in (centre.x, centre.z))
        fleet.console(f"forceload add {x} {z}")
        column = [Position(x=x, y=y, z=z) for y in _HEIGHTS]
        free = {cell for cell in column if holds(fleet, cell, *_AIR)}
        found = [
            cell
            for cell in column
            if {cell, cell.offset(dy=1)} <= free
            and holds(fleet, cell.offset(dy=-1), *_FLOOR)
            and any(holds(fleet, cell.offset(dy=up), *_ROCK) for up in range(2, 60))
        ]
        fleet.console(f"forceload remove {x} {z}")
        floors += chance.sample(found, min(1, len(found)))
        if len(floors) == count:
            return floors
    raise SystemExit(f"Only {len(floors)} cave floors were found within {_RADIUS} of {centre}.")


def climb(fleet: Fleet, idle: SimpleQueue[str], pickaxe: str, floor: Position) -> float | None:
    """The seconds that it took, or None if the bot did not come out alive."""
    bot = idle.get()
    for command in (
        f"clear {bot}",
        f"give {bot} {pickaxe}",
        f"effect give {bot} instant_health 1 10",
        f"effect give {bot} saturation 1 20",
        "tp {} {} {} {}".format(bot, *floor.xyz),
    ):
        fleet.console(command)
    result = fleet.submit(bot, {"action_type": "go_to_surface"}).wait()
    assert result.started_at and result.finished_at
    seconds = (result.finished_at - result.started_at).total_seconds()
    end = position_of(fleet, bot)
    is_out = result.success and is_under_the_sky(fleet, end)
    verdict = "out" if is_out else f"NOT OUT ({result.message})"
    print(f"{floor}: {verdict} at {end} after {seconds:.0f} s", flush=True)
    idle.put(bot)
    return seconds if is_out else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--save", type=Path, help="the folder of a save; left out, hills")
    parser.add_argument("--floors", type=int, default=12)
    parser.add_argument(
        "--at", nargs=3, type=int, action="append", help="in place of random floors"
    )
    parser.add_argument("--pickaxe", default="stone_pickaxe")
    parser.add_argument("--bots", type=int, default=3)
    parser.add_argument("--seed", type=int, default=1, help="of the choice of floors")
    parser.add_argument("--anti-xray", type=int, choices=(0, 1, 2), default=1)
    options = parser.parse_args()
    terrain = {"save": options.save} if options.save else {"generator": "hills", "seed": 1}
    world = terrain | {"rules": "paper", "anti_xray": options.anti_xray}
    with fresh_fleet(world=world, bots=options.bots) as (fleet, _):
        bots = [bot.name for bot in fleet.status().bots]
        floors = [Position.model_validate(at) for at in options.at or ()] or cave_floors(
            fleet, position_of(fleet, bots[0]), options.floors, random.Random(options.seed)
        )
        idle: SimpleQueue[str] = SimpleQueue()
        for bot in bots:
            idle.put(bot)
        with ThreadPoolExecutor(len(bots)) as pool:
            outcomes = list(pool.map(partial(climb, fleet, idle, options.pickaxe), floors))
    times = [seconds for seconds in outcomes if seconds is not None]
    print(f"go_to_surface: {len(times)} of {len(outcomes)}")
    if times:
        print(f"median {statistics.median(times):.0f} s, slowest {max(times):.0f} s")


if __name__ == "__main__":
    main()
