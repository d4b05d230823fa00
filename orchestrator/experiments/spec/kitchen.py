"""The farm and the house of MineCollab's cooking tasks, laid out from a seed."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from random import Random

from minefleet.game.crops import CROPS

ANIMALS = ("chicken", "cow", "llama", "mooshroom", "pig", "rabbit", "sheep")
_CROPS = ("wheat", "beetroots", "potatoes", "carrots")
_MUSHROOMS = ("red_mushroom", "brown_mushroom")
PLANTS = (*_CROPS, *_MUSHROOMS, "pumpkin", "sugar_cane")
_HERD = 8
_REACH = 25
"""All of it lies within this many blocks of the first bot, along each axis."""
_GAP = 2

_Builder = Callable[[int, int], Iterator[str]]


def kitchen_commands(seed: int) -> list[str]:
    """With ~ at the first bot's feet, on level ground."""
    random = Random(f"kitchen {seed}")
    parts: list[tuple[int, _Builder]] = [
        (11, _house),
        *((6, partial(_field, crop)) for crop in _CROPS),
        (6, _pumpkins),
        (5, _mushrooms),
        (3, _sugar_cane),
        (3, _sugar_cane),
    ]
    free = set(product(range(-_REACH, _REACH + 1), repeat=2)) - _square(-2, -2, 5)
    commands: list[str] = []
    for side, build in parts:
        corners = random.sample(sorted(free), len(free))
        x, z = next((x, z) for x, z in corners if _square(x, z, side) <= free)
        free -= _square(x - _GAP, z - _GAP, side + 2 * _GAP)
        commands += build(x, z)
    places = random.sample(sorted(free), _HERD * len(ANIMALS))
    herds = zip(ANIMALS * _HERD, places, strict=True)
    return commands + [f"summon {animal} {_at(x, 0, z)}" for animal, (x, z) in herds]


def _square(x: int, z: int, side: int) -> set[tuple[int, int]]:
    return set(product(range(x, x + side), range(z, z + side)))


def _at(x: int, y: int, z: int) -> str:
    return f"~{x} ~{y} ~{z}"


def _layer(x: int, y: int, z: int, side: int, block: str) -> str:
    return f"fill {_at(x, y, z)} {_at(x + side - 1, y, z + side - 1)} {block}"


def _field(crop: str, x: int, z: int) -> Iterator[str]:
    yield _layer(x, -1, z, 6, "farmland")
    yield _layer(x, 0, z, 6, f"{crop}[age={CROPS[crop].ripe_age}]")


def _pumpkins(x: int, z: int) -> Iterator[str]:
    yield _layer(x, 0, z, 6, "pumpkin")


def _mushrooms(x: int, z: int) -> Iterator[str]:
    yield _layer(x, -1, z, 5, "mycelium")
    for dx, dz in product(range(4), range(5)):
        yield f"setblock {_at(x + dx, 0, z + dz)} {_MUSHROOMS[(dx + dz) % 2]}"


def _sugar_cane(x: int, z: int) -> Iterator[str]:
    yield f"setblock {_at(x + 1, -1, z + 1)} water"
    for dx, dz in ((0, 1), (1, 0), (2, 1), (1, 2)):
        yield f"setblock {_at(x + dx, 0, z + dz)} sugar_cane"


def _house(x: int, z: int) -> Iterator[str]:
    """Its floor is a block above the ground, and its doorway faces east."""
    yield f"fill {_at(x, 0, z)} {_at(x + 10, 5, z + 10)} stone_bricks"
    yield f"fill {_at(x + 1, 1, z + 1)} {_at(x + 9, 4, z + 9)} air"
    for along, wall in product((3, 7), (0, 10)):
        for dx, dz in ((along, wall), (wall, along)):
            yield f"fill {_at(x + dx, 2, z + dz)} {_at(x + dx, 3, z + dz)} air"
    yield f"fill {_at(x + 10, 0, z + 5)} {_at(x + 10, 2, z + 5)} air"
    yield f"setblock {_at(x + 9, 0, z + 5)} stone_brick_stairs[facing=west]"
    yield f"setblock {_at(x + 4, 1, z + 3)} crafting_table"
    for block, dz in (("furnace", 5), ("smoker", 7)):
        yield f"setblock {_at(x + 4, 1, z + dz)} {block}"
        yield f"item replace block {_at(x + 4, 1, z + dz)} container.1 with coal 64"
