"""Searching `hills` for a rare block within 64 blocks, beside mineflayer's findBlocks."""

from _shared import fresh_fleet, start_node

PLANTED = ((40, 50, 40), (-41, 60, 38), (-30, 30, -30), (5, 20, -9))
"""Far out on the diagonals and straight down."""


def main() -> None:
    with fresh_fleet(world={"generator": "hills", "seed": 1, "view_distance": 6}) as (fleet, _):
        for cell in PLANTED:
            fleet.console("setblock {} {} {} ancient_debris".format(*cell))
        host, port = str(fleet.status().server).split(":")
        with start_node("_search.js", host, port, "ancient_debris", "gold_ore") as seeker:
            print(seeker.communicate()[0], end="")


if __name__ == "__main__":
    main()
