"""MCEdit's schematics, whose blocks are the numbers that the game had before 1.13."""

from collections.abc import Mapping

import numpy as np

from minefleet.blueprints.formats import Grid, Tag, checked_shape
from minefleet.game.block_states import BlockState, parse_block_state

LegacyNames = Mapping[str, str]
"""From `ID:DATA` to the state in 1.13."""

_DATA_VERSION = 1519
_DOORS = (64, 71, 193, 194, 195, 196, 197)
_TALL_PLANT = 175
_UPPER_HALF = 8


def read_legacy(root: Tag, names: LegacyNames) -> Grid:
    shape = checked_shape(int(root[side]) for side in ("Width", "Height", "Length"))
    ids = np.asarray(root["Blocks"]).astype(np.uint8).astype(np.int64)
    if "AddBlocks" in root:
        # Four more bits for each block, the low half of a byte first.
        extra = np.asarray(root["AddBlocks"]).astype(np.uint8).astype(np.int64)
        ids |= np.stack([extra & 15, extra >> 4], axis=1).ravel()[: ids.size] << 8
    ids = ids.reshape(shape)
    data = np.asarray(root["Data"]).astype(np.int64).reshape(shape) & 15
    # Each half of a door or a tall plant holds a part of the state.
    other = np.where(data >= _UPPER_HALF, np.roll(data, 1, axis=0), np.roll(data, -1, axis=0))
    other *= np.isin(ids, (*_DOORS, _TALL_PLANT))
    codes, cells = np.unique(ids << 8 | data << 4 | other, return_inverse=True)
    return Grid(
        "legacy schematic",
        [_state_of(code >> 8, code >> 4 & 15, code & 15, names) for code in codes.tolist()],
        cells.reshape(shape),
        _DATA_VERSION,
        len(root.get("Entities", ())),
        root.get("TileEntities", ()),
    )


def _state_of(block: int, data: int, other_half: int, names: LegacyNames) -> str:
    def named(data: int) -> BlockState:
        text = names.get(f"{block}:{data}") or names.get(f"{block}:0")
        return parse_block_state(text or f"unknown:id_{block}")

    if block not in (*_DOORS, _TALL_PLANT):
        return str(named(data))
    is_upper = data >= _UPPER_HALF
    lower, upper = (other_half, data) if is_upper else (data, other_half)
    state = named(lower % _UPPER_HALF).having(half="upper" if is_upper else "lower")
    return str(state.having(hinge="right" if upper & 1 else "left") if block in _DOORS else state)
