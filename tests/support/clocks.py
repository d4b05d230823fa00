"""Reads from the server whether its world is frozen, and waits in ticks even when it is."""

import re

from support.stage import until


def game_time(console):
    return int(re.findall(r"\d+", console("time query gametime"))[0])


def is_frozen(console):
    return "frozen" in console("tick query")


def pass_player_ticks(console, player, ticks):
    """A player's effects run out in a frozen world too."""
    console(f"effect give {player} luck 1000")

    def left():
        return int(re.search(r"duration: (\d+)", console(f"data get entity {player}"))[1])

    end = left() - ticks
    until(lambda: left() <= end)
    console(f"effect clear {player} luck")
