"""Turns a block's state clockwise, seen from above."""

import re

from minefleet.game.block_states import BlockState

_CLOCKWISE = ("north", "east", "south", "west")
_SIDE = re.compile("|".join(_CLOCKWISE))
_CROSSWISE = {"x": "z", "z": "x", "north_south": "east_west", "east_west": "north_south"}


def rotated(state: BlockState, quarters: int) -> BlockState:
    """For the properties that a player chooses. The game works out fences' arms and the like."""
    turned = {key: _turned(key, value, quarters) for key, value in state.properties.items()}
    return BlockState(state.name, turned)


def _turned(key: str, value: str, quarters: int) -> str:
    if key == "rotation" and value.isdecimal():
        return str((int(value) + 4 * quarters) % 16)
    if key in ("axis", "shape"):
        return _CROSSWISE.get(value, value) if quarters % 2 else value
    return _SIDE.sub(lambda side: _CLOCKWISE[(_CLOCKWISE.index(side[0]) + quarters) % 4], value)
