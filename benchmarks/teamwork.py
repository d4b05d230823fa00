"""One baseline bot against three that share the goal, each time in a fresh hills world."""

import argparse
import re
import tempfile

from minefleet import Fleet
from minefleet.orchestrator.thinking.in_process import pursue

COUNT, ITEM = 6, "iron_ingot"


def seconds_for(bots: int, seed: int) -> float:
    world = {"generator": "hills", "seed": seed}
    with (
        tempfile.TemporaryDirectory() as home,
        Fleet.launch(home=home, bots=bots, world=world, flower=False) as fleet,
    ):
        names = [bot.name for bot in fleet.status().bots]
        goal = pursue(fleet, names, f"obtain {COUNT} {ITEM}", max_seconds=1200)
        replies = " ".join(fleet.console(f"clear {name} {ITEM} 0") for name in names)
    held = sum(map(int, re.findall(r"Found (\d+)", replies)))
    if held < COUNT:
        raise SystemExit(f"The server counts {held} {ITEM}. {goal.ending}")
    return goal.seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", nargs="*", type=int, default=[0])
    for seed in parser.parse_args().seeds:
        one, three = seconds_for(1, seed), seconds_for(3, seed)
        print(f"seed {seed}: one bot {one:.0f} s, three {three:.0f} s, ratio {three / one:.2f}")


if __name__ == "__main__":
    main()
