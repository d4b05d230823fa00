"""The blueprint of one of MineCollab's `construction` tasks."""

from string import ascii_letters, digits
from typing import Annotated, Any

from pydantic import Field

from minefleet.actions.building import AIR_SIGN, MAX_INLINE_SIDE, UNTOUCHED_SIGN
from minefleet.errors import BadInput
from minefleet.models.geometry import Position
from minefleet.models.validation import Input, Name

from .entries import Items, Reading

_RISE = 124
"""From the game's flat world, whose ground is at y=-61, to the practice world's."""
_SIGNS = f"#{ascii_letters}{digits}"
_NAME = "target"


class _Level(Input):
    level: int = 0
    coordinates: Position
    placement: tuple[tuple[Name | None, ...], ...]


class MineCollabBlueprint(Input):
    levels: Annotated[tuple[_Level, ...], Field(min_length=1, max_length=MAX_INLINE_SIDE)]
    materials: Items = {}


def task_keys(blueprint: MineCollabBlueprint, goal: str, reading: Reading) -> dict[str, Any]:
    blocks = _blocks(blueprint, reading)
    xs, ys, zs = (range(min(axis), max(axis) + 1) for axis in zip(*blocks, strict=True))
    if max(map(len, (xs, ys, zs))) > MAX_INLINE_SIDE:
        raise BadInput(f"Its blueprint is over {MAX_INLINE_SIDE} blocks long.")
    if len(names := sorted(set(blocks.values()) - {"air"})) > len(_SIGNS):
        raise BadInput(f"Its blueprint has over {len(_SIGNS)} kinds of block.")
    palette = dict(zip(_SIGNS, names, strict=False))
    signs = {name: sign for sign, name in palette.items()} | {"air": AIR_SIGN, "": UNTOUCHED_SIGN}
    layers = [["".join(signs[blocks.get((x, y, z), "")] for x in xs) for z in zs] for y in ys]
    corner = [xs[0], ys[0] + _RISE, zs[0]]
    return {
        "goal": f'{goal} It is stored as "{_NAME}", and belongs at {tuple(corner)}.',
        "world": "flat",
        "position": [corner[0], max(corner[1], 64), corner[2]],
        "blueprints": {_NAME: {"palette": palette, "layers": layers}},
        "tracker": {"type": "structure", "blueprint": _NAME, "position": corner},
    }


def _blocks(blueprint: MineCollabBlueprint, reading: Reading) -> dict[tuple[int, int, int], str]:
    levels = blueprint.levels
    is_heap = len(levels) > 1 and len({level.coordinates.y for level in levels}) == 1
    if is_heap:
        reading.note("All levels of the blueprint have one height, so they are stacked in order.")
    blocks = {
        level.coordinates.offset(x, number * is_heap, z).xyz: reading.block(name or "air")
        for number, level in enumerate(levels)
        for z, row in enumerate(level.placement)
        for x, name in enumerate(row)
    }
    if set(blocks.values()) <= {"air"}:
        raise BadInput("Its blueprint has no blocks.")
    return blocks
