"""From empty hands, a bot makes a watered 9 x 9 wheat farm in `wilds`, and bakes 16 bread.

The console is only read: to find level ground, as a user would by looking, and to check the end.
"""

import argparse
from functools import cache
from itertools import product

from _shared import carried, events_of, fresh_fleet, game_time, holds, position_of

from minefleet import Fleet, Position

BOT = "alice"
SIDE, BREAD = 9, 16
MOST_HARVESTS = 30


def level_ground(fleet: Fleet) -> Position:
    """The corner of the nearest square of grass that has no tree on it."""
    here = position_of(fleet, BOT)

    @cache
    def is_open(x: int, y: int, z: int) -> bool:
        cell = Position(x=x, y=y, z=z)
        is_grass = holds(fleet, cell, "grass_block")
        return is_grass and not holds(fleet, cell.offset(dy=1), "#logs", "#leaves", "pumpkin")

    span, square = range(-54, 46, 2), list(product(range(SIDE), repeat=2))
    offsets = sorted(product(span, range(-8, 6), span), key=lambda o: sum(d * d for d in o))
    for x, y, z in (here.offset(*offset).xyz for offset in offsets):
        if all(is_open(x + dx, y, z + dz) for dx, dz in square):
            return Position(x=x, y=y, z=z)
    raise SystemExit("This seed has no level ground near its spawn. Choose another.")


def run(seed: int) -> None:
    world = {"generator": "wilds", "seed": seed, "speed": "max", "rules": "paper"}
    with fresh_fleet(world=world) as (fleet, _):

        def do(action_type: str, **parameters: object) -> int:
            result = fleet.submit(BOT, {"action_type": action_type, **parameters}).wait()
            print(f"  {game_time(fleet):7} {result.status}: {result.message}", flush=True)
            return result.data.get("harvested", 0)

        corner = level_ground(fleet)
        field = {"corners": [corner, corner.offset(SIDE - 1, 0, SIDE - 1)], "crop": "wheat"}
        harvested = 0
        for _ in range(MOST_HARVESTS):
            harvested += do("farm", **field, water=True, gather=True)
            if harvested >= 3 * BREAD:
                break
            do("wait", seconds=600)
        do("craft", item="bread", count=BREAD)
        cells = [corner.offset(dx=x, dz=z) for x, z in product(range(SIDE), repeat=2)]
        wet = sum(holds(fleet, cell, "farmland[moisture=7]") for cell in cells)
        sown = sum(holds(fleet, cell.offset(dy=1), "wheat") for cell in cells)
        print(
            f"seed {seed}: {carried(fleet, BOT)['bread']} bread from {harvested} plants after "
            f"{game_time(fleet)} ticks, {len(events_of(fleet, BOT, 'death'))} deaths. "
            f"The field at {corner} has {wet} blocks of wet farmland, and {sown} are sown."
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1])
    for seed in parser.parse_args().seeds:
        run(seed)
