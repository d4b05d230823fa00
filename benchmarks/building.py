"""One bot and a team build a blueprint from storage on flat ground. One bot then fills a solid box.

The server is asked for every block's whole state, and for anything that stands in the air.
"""

import argparse
from collections import Counter
from pathlib import Path

from _shared import fresh_fleet
from _sites import compare, holdings, run_team, stock_barrels

from minefleet import Position
from minefleet.store.blueprints import BlueprintStore

BOTS = ("alice", "bob", "carol")
WORLD = {"speed": "max", "rules": "paper"}
ORIGIN, STORAGE = Position(x=8, y=64, z=8), Position(x=0, y=64, z=10)
COTTAGE = Path(__file__).parents[1] / "config/blueprints/cottage.json"


def build(file: Path, size: int, **settings: object) -> int:
    bots = BOTS[:size]
    with fresh_fleet(bots=bots, world=WORLD, **settings) as (fleet, _):
        name = fleet.add_blueprint(file).name
        report = fleet.blueprint(name)
        extras = {"dirt": 128 * size, **{f"iron_{t}": size for t in ("shovel", "axe", "pickaxe")}}
        barrels = stock_barrels(
            fleet, bots[0], STORAGE, Counter(report.materials) + Counter(extras)
        )
        print(f"{size} building {name}:")
        action = {"action_type": "build", "blueprint": name, "position": ORIGIN, "gather": False}
        _, ticks = run_team(fleet, bots, action)
        wrong, extra = compare(fleet, BlueprintStore(fleet.database).get(name), ORIGIN)
        right = report.blocks - len(wrong)
        print(f"  {right} of {report.blocks} in the right state, {len(extra)} stray blocks")
        print(f"  wrong: {dict(Counter(wrong.values()))}")
        print(f"  left over: {dict(holdings(fleet, bots, barrels))}")
        return ticks


def fill(**settings: object) -> None:
    with fresh_fleet(bots=BOTS[:1], world=WORLD, **settings) as (fleet, _):
        for items in ("cobblestone 1000", "dirt 32", "iron_shovel"):
            fleet.console(f"give alice {items}")
        corners = [ORIGIN, ORIGIN.offset(9, 9, 9)]
        print("1 filling 10 x 10 x 10:")
        action = {"action_type": "fill_area", "corners": corners, "block": "cobblestone"}
        _, ticks = run_team(fleet, BOTS[:1], action)
        box = " ".join(str(part) for corner in corners for part in corner.xyz)
        counted = fleet.console(f"fill {box} air replace cobblestone")
        print(f"  {1000 * 20 / ticks:.2f} blocks a second. The server: {counted}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("blueprint", type=Path, nargs="?", default=COTTAGE)
    file = parser.parse_args().blueprint
    alone, together = build(file, 1), build(file, len(BOTS))
    print(f"{len(BOTS)} bots are {alone / together:.2f} times as fast as one")
    fill()
