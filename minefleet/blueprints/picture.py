"""Draws a blueprint in characters, from above and from the south."""

import math
from collections import Counter
from itertools import zip_longest
from string import ascii_letters

import numpy as np
from numpy.typing import NDArray

from minefleet.blueprints.model import AIR, UNTOUCHED, Blueprint

_SIGNS = "#=%+*@:~"
_OTHER, _EMPTY = "?", " "
_WIDEST = 44


def picture_of(blueprint: Blueprint) -> list[str]:
    """A large one is drawn with every second or third block."""
    names = [state.partition("[")[0] for state in blueprint.palette]
    cells = blueprint.cells().astype(np.int32)
    cells[np.isin(cells, [i for i, name in enumerate(names) if name in (AIR, UNTOUCHED)])] = -1
    step = math.ceil(max(blueprint.size) / _WIDEST)
    above = _nearest(cells[::-1], axis=0)[::step, ::step]
    south = _nearest(cells[::-1, ::-1], axis=1)[::step, ::step]
    seen = Counter(names[i] for view in (above, south) for i in view.ravel().tolist() if i >= 0)
    signs = dict(
        zip((name for name, _ in seen.most_common()), _SIGNS + ascii_letters, strict=False)
    )

    def drawn(view: NDArray[np.int32]) -> list[str]:
        rows = view.tolist()
        return ["".join(_EMPTY if i < 0 else signs.get(names[i], _OTHER) for i in r) for r in rows]

    left, right = ["From above", *drawn(above)], ["From the south", *drawn(south)]
    width = max(map(len, left)) + 4
    lines = [f"{a:{width}}{b}".rstrip() for a, b in zip_longest(left, right, fillvalue="")]
    return [*lines, "", *(f"{sign} {name}" for name, sign in signs.items())]


def _nearest(cells: NDArray[np.int32], axis: int) -> NDArray[np.int32]:
    """The first block on each line of sight, or -1."""
    first = np.argmax(cells >= 0, axis=axis, keepdims=True)
    return np.take_along_axis(cells, first, axis).squeeze(axis)
