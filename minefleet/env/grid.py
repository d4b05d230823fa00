"""The blocks in a cube around the bot, and a picture of them from above."""

import re
import zlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from minefleet.actions.results import HIDDEN, GridData
from minefleet.game.blocks import is_air, is_lava

_PIXELS = 8
_BOT, _UNSEEN = (230, 40, 40), (20, 20, 24)
_COLOURS = {
    "water|kelp|seagrass": (60, 110, 210),
    "lava|magma|fire$": (240, 110, 30),
    "leaves|vine|cactus": (50, 110, 50),
    "grass|fern|moss_": (115, 170, 85),
    "snow|ice$": (230, 236, 242),
    "sand": (218, 206, 160),
    "dirt|mud|podzol|farmland": (130, 95, 65),
    "log$|planks|wood$": (150, 115, 70),
    "gold": (240, 205, 60),
    "stone|gravel|slate|ite$": (128, 128, 128),
}


@dataclass(frozen=True)
class BlockGrid:
    palette: tuple[str, ...]
    """Block ids, and `hidden` for what the bot cannot see."""
    cells: NDArray[np.uint16]
    """Indexes into the palette, by y, z and x. The bot's feet are in the middle."""
    solid: NDArray[np.bool_]

    @classmethod
    def of(cls, data: GridData, radius: int) -> "BlockGrid":
        cells = np.array(data.cells, np.uint16).reshape((2 * radius + 1,) * 3)
        return cls(tuple(data.palette), cells, np.array(data.solid)[cells])

    def footing(self, dx: int, dz: int) -> int | None:
        """The change in height of a step to that side, or None if it cannot be taken."""
        middle = len(self.cells) // 2
        column = slice(None), middle + dz, middle + dx
        is_safe = np.array([name != HIDDEN and not is_lava(name) for name in self.palette])
        solid, free = self.solid[column], is_safe[self.cells[column]] & ~self.solid[column]
        for y in (middle, middle + 1, middle - 1, middle - 2):
            has_headroom = y <= middle or not self.solid[middle + 2, middle, middle]
            if solid[y - 1] and free[y : max(y, middle) + 2].all() and has_headroom:
                return y - middle
        return None

    def picture(self) -> NDArray[np.uint8]:
        """North is up, and higher blocks are lighter."""
        side = len(self.cells)
        is_shown = np.array([name != HIDDEN and not is_air(name) for name in self.palette])
        shown = is_shown[self.cells]
        heights = side - 1 - shown[::-1].argmax(axis=0)
        tops = np.take_along_axis(self.cells, heights[None], axis=0)[0]
        light = 1 + 0.04 * (heights - side // 2 + 1)
        colours = np.array([_colour_of(name) for name in self.palette])[tops] * light[..., None]
        colours[~shown.any(axis=0)] = _UNSEEN
        colours[side // 2, side // 2] = _BOT
        return np.asarray(colours.clip(0, 255).repeat(_PIXELS, 0).repeat(_PIXELS, 1), np.uint8)


def _colour_of(name: str) -> tuple[int, ...]:
    known = (colour for pattern, colour in _COLOURS.items() if re.search(pattern, name))
    return next(known, tuple(zlib.crc32(name.encode()).to_bytes(4)[:3]))
