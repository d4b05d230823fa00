"""Three bots clear 12 x 12 x 6 blocks with one command: in stone, or at a place in a save.

Each starts with a worn iron pickaxe, and storage has new ones. The pure digging time is that of
864 stones with an iron pickaxe, with the game's pause of five ticks between two blocks.
"""

import argparse
from collections import Counter
from contextlib import ExitStack
from itertools import product
from pathlib import Path

from _shared import events_of, fresh_fleet, holds, number_in, position_of, start_at
from _sites import BOTS, holdings, kill_and_resume, run_team, stock_barrels

from minefleet import Fleet, Position

SIDE, DEPTH = 12, 6
DIGGING_TICKS, PAUSE_TICKS = 8, 5
SUPPLIES = {"iron_pickaxe": 6, "iron_shovel": 3, "iron_axe": 3, "bread": 64}
FILLER = {"cobblestone": 192}
KINDS = ("air", "cave_air", "water", "lava")


def survey(fleet: Fleet, top: Position) -> Counter[str]:
    cells = (top.offset(x, -y, z) for x, y, z in product(range(SIDE), range(DEPTH), range(SIDE)))
    return Counter(next((k for k in KINDS if holds(fleet, cell, k)), "solid") for cell in cells)


def run(save: Path | None, top: Position, camp: Position, *, with_kills: bool) -> None:
    world = {"speed": "max", "rules": "paper", **({"save": save} if save else {})}
    corners = [top, top.offset(SIDE - 1, 1 - DEPTH, SIDE - 1)]
    with ExitStack() as closing:
        fleet, home = closing.enter_context(fresh_fleet(bots=BOTS, world=world))
        for bot in BOTS:
            start_at(fleet, bot, camp)
            fleet.console(f"give {bot} iron_pickaxe[damage=150]")
        if not save:
            around = (*corners[0].offset(-4, 0, -4).xyz, *corners[1].offset(4, -2, 4).xyz)
            fleet.console("fill {} {} {} {} {} {} stone".format(*around))
        stock = SUPPLIES | (FILLER if save else {})
        barrels = stock_barrels(fleet, BOTS[0], camp.offset(dx=-1), stock, empty=2)
        print(f"The area holds {dict(survey(fleet, top))}.", flush=True)
        action = {"action_type": "clear_area", "corners": corners}
        if with_kills:
            fleet = closing.enter_context(kill_and_resume(fleet, home, action))
        results, ticks = run_team(fleet, BOTS, action)
        blocks, sealed = SIDE * SIDE * DEPTH, sum(result.data["sealed"] for result in results)
        if not (save or with_kills):
            bare, paused = (
                blocks * each / len(BOTS) for each in (DIGGING_TICKS, DIGGING_TICKS + PAUSE_TICKS)
            )
            print(f"  {ticks / paused:.2f} times a third of the pure digging time")
            print(f"  {ticks / bare:.2f} times, if the game's pauses are not counted as digging")
        print(f"  now it holds {dict(survey(fleet, top))}; sealed {sealed}")
        print(f"  in storage: {dict(holdings(fleet, (), barrels))}")
        print(f"  carried: {dict(holdings(fleet, BOTS, ()))}")
        print(f"  stacks on the ground: {number_in(fleet, 'execute if entity @e[type=item]')}")
        for bot in BOTS:
            result = fleet.submit(
                bot, {"action_type": "move", "position": camp, "reach_distance": 3}
            ).wait()
            deaths = len(events_of(fleet, bot, "death"))
            print(
                f"  {bot} walks away: {result.status}, {position_of(fleet, bot)}, {deaths} deaths"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    add, place = parser.add_argument, {"nargs": 3, "type": int, "metavar": ("X", "Y", "Z")}
    add("--save", type=Path, help="a save's folder")
    add("--top", default=(8, 63, 0), help="the area's highest north-west corner", **place)
    add("--camp", default=(2, 64, 4), help="where the bots start, with storage beside it", **place)
    add("--kill", action="store_true", help="kill a worker, and then the fleet")
    options = parser.parse_args()
    top, camp = (Position.model_validate(given) for given in (options.top, options.camp))
    run(options.save, top, camp, with_kills=options.kill)
