"""Three bots with empty hands gather everything for a cottage, and build it. No model is asked.

The place and the kind of wood are chosen from the dashboard's map, as a user would choose them.
The console is only read, at the end.
"""

import argparse
import base64
from collections import Counter
from itertools import product
from pathlib import Path

from _shared import events_of, fresh_fleet
from _sites import BOTS, COTTAGE, compare, run_team

from minefleet import Fleet, Position
from minefleet.game.blocks import is_ground
from minefleet.orchestrator.dashboard.views import map_store_of
from minefleet.store.blueprints import BlueprintStore

NEARBY = 40
Surface = dict[tuple[int, int], tuple[str, int]]


def surface(fleet: Fleet) -> Surface:
    """The top block of each column that the bots have seen, and its height."""
    found = {}
    for tile in map_store_of(fleet).changes(0, 1024)[0]:
        columns = zip(base64.b64decode(tile.blocks), base64.b64decode(tile.heights), strict=True)
        for i, (block, height) in enumerate(columns):
            found[tile.x * 16 + i % 16, tile.z * 16 + i // 16] = (
                tile.palette[block],
                tile.floor + height,
            )
    return found


def site_near(here: Position, seen: Surface, width: int, length: int) -> Position:
    """The most level place, with the least water and the fewest trees."""

    def rate(x: int, z: int) -> tuple[float, int, int, int]:
        columns = product(range(x - 1, x + width + 1), range(z - 1, z + length + 1))
        tops = [seen.get(column, ("water", here.y)) for column in columns]
        heights = sorted([y for name, y in tops if is_ground(name)] or [here.y])
        floor = heights[len(heights) // 2]
        work = sum(20 if name == "water" else min(4, abs(y - floor)) for name, y in tops)
        return work + abs(x - here.x) + abs(z - here.z), x, floor, z

    span = range(-NEARBY, NEARBY, 2)
    _, x, y, z = min(rate(here.x + dx, here.z + dz) for dx, dz in product(span, span))
    return Position(x=x, y=y, z=z)


def run(world: dict[str, object]) -> bool:
    with fresh_fleet(bots=BOTS, world=world | {"speed": "max"}, dashboard=True) as (fleet, _):
        print(f"Watch it rise at {fleet.status().urls['dashboard']}/#/crew", flush=True)
        cottage = fleet.add_blueprint(COTTAGE)
        fleet.submit(BOTS[0], {"action_type": "wait", "seconds": 10}).wait()
        while len(seen := surface(fleet)) < (2 * NEARBY) ** 2:
            fleet.submit(BOTS[0], {"action_type": "wait", "seconds": 2}).wait()
        leaves = Counter(name for name, _ in seen.values() if name.endswith("_leaves"))
        wood = max(leaves, key=leaves.__getitem__, default="oak").removesuffix("_leaves")
        origin = site_near(fleet.state(BOTS[0]).position.block, seen, *cottage.size[::2])
        print(f"{', '.join(BOTS)} build {cottage.blocks} blocks in {wood} at {origin}.", flush=True)
        action = {"blueprint": cottage.name, "position": origin, "substitutes": {"oak": wood}}
        results, _ = run_team(fleet, BOTS, {"action_type": "build", **action})
        blueprint = BlueprintStore(fleet.database).get(cottage.name)
        palette = tuple(state.replace("oak", wood) for state in blueprint.palette)
        wrong, extra = compare(fleet, blueprint.but(palette=palette), origin, margin=0)
        deaths = sum(len(events_of(fleet, bot, "death")) for bot in BOTS)
        print(
            f"The server shows {cottage.blocks - len(wrong)} of {cottage.blocks} blocks right, and "
            f"{len(extra)} where there should be air. There were {deaths} deaths."
        )
        return all(result.success for result in results) and not (wrong or extra)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--save", type=Path, help="a save's folder. Default: wilds")
    parser.add_argument("--seed", type=int, default=1, help="of wilds")
    options = parser.parse_args()
    terrain = (
        {"save": options.save} if options.save else {"generator": "wilds", "seed": options.seed}
    )
    raise SystemExit(not run({**terrain, "rules": "paper"}))
