"""One bot and a team build a blueprint from storage on flat ground. One bot then fills a solid box.

The server is asked for every block's whole state, and for anything that stands in the air.
Storage holds exactly the blueprint's materials, so one that is lost leaves a place unbuilt.
"""

import argparse
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from _shared import fresh_fleet
from _sites import BOTS, COTTAGE, compare, holdings, kill_and_resume, run_team, stock_barrels

from minefleet import Position
from minefleet.store.blueprints import BlueprintStore

WORLD = {"speed": "max", "rules": "paper"}
ORIGIN, STORAGE = Position(x=8, y=64, z=8), Position(x=0, y=64, z=10)


def build(file: Path, size: int, *, with_kills: bool = False, **settings: object) -> int:
    bots = BOTS[:size]
    with ExitStack() as closing:
        fleet, home = closing.enter_context(fresh_fleet(bots=bots, world=WORLD, **settings))
        name = fleet.add_blueprint(file).name
        report = fleet.blueprint(name)
        extras = Counter({f"diamond_{tool}": size for tool in ("shovel", "axe", "pickaxe")})
        extras["dirt"] = 256 * size
        barrels = stock_barrels(fleet, bots[0], STORAGE, Counter(report.materials) + extras)
        print(f"{size} building {name}, with {dict(extras)} beside its materials:", flush=True)
        action = {"action_type": "build", "blueprint": name, "position": ORIGIN, "gather": False}
        if with_kills:
            fleet = closing.enter_context(kill_and_resume(fleet, home, action))
        _, ticks = run_team(fleet, bots, action)
        wrong, extra = compare(fleet, BlueprintStore(fleet.database).get(name), ORIGIN)
        right = report.blocks - len(wrong)
        print(f"  {right} of {report.blocks} in the right state, {len(extra)} stray blocks")
        print(f"  wrong: {dict(Counter(wrong.values()))}")
        print(f"  left over: {dict(holdings(fleet, bots, barrels))}", flush=True)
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
    parser.add_argument("--kill", action="store_true", help="kill a worker, and then the fleet")
    options = parser.parse_args()
    if options.kill:
        build(options.blueprint, len(BOTS), with_kills=True)
    else:
        alone, together = build(options.blueprint, 1), build(options.blueprint, len(BOTS))
        print(f"{len(BOTS)} bots are {alone / together:.2f} times as fast as one")
        fill()
