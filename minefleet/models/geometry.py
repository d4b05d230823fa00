"""Places in the world."""

import math
from collections.abc import Mapping
from enum import StrEnum
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, WithJsonSchema, WrapValidator

from minefleet.models.validation import FrozenModel, Input, NoBoolean, fold

WORLD_BORDER = 30_000_000
WORLD_HEIGHT = 2048

Xyz = tuple[int, int, int]
"""A block's place, where there are too many for a `Position` each."""


def _containing_block(value: Any) -> Any:
    """A position copied from the game has fractions; it means the block that it lies in."""
    try:
        return math.floor(float(value)) if isinstance(value, float | str) else value
    except (ValueError, OverflowError):
        return value


_Floored = BeforeValidator(_containing_block)
_Horizontal = Annotated[int, Field(ge=-WORLD_BORDER, le=WORLD_BORDER), _Floored, NoBoolean]
_Vertical = Annotated[int, Field(ge=-WORLD_HEIGHT, le=WORLD_HEIGHT), _Floored, NoBoolean]


class Position(Input):
    """One block. Read from {x, y, z}, from [x, y, z] and from "x, y, z"."""

    x: _Horizontal
    y: _Vertical
    z: _Horizontal

    @classmethod
    def reshape(cls, given: Any) -> Any:
        if isinstance(given, Point):
            return given.model_dump()
        given = _numbers_in(given)
        if isinstance(given, list | tuple):
            if len(given) != 3:
                raise ValueError("should be three numbers: x, y and z")
            return dict(zip("xyz", given, strict=True))
        return given

    def offset(self, dx: int = 0, dy: int = 0, dz: int = 0) -> "Position":
        return Position.model_construct(x=self.x + dx, y=self.y + dy, z=self.z + dz)

    def step(self, direction: "Direction", blocks: int = 1) -> "Position":
        return self.offset(*(blocks * part for part in direction.vector))

    def distance_to(self, other: "Position") -> float:
        return math.dist(self.xyz, other.xyz)

    @property
    def xyz(self) -> Xyz:
        return self.x, self.y, self.z

    @property
    def foot(self) -> "Point":
        """Where the feet of someone standing in this block are."""
        return Point(x=self.x + 0.5, y=self.y, z=self.z + 0.5)

    def __str__(self) -> str:
        return f"({self.x}, {self.y}, {self.z})"


class Column(Input):
    """A place on the map, at any height. Read from {x, z}, from [x, z] and from "x, z"."""

    x: _Horizontal
    z: _Horizontal

    @classmethod
    def reshape(cls, given: Any) -> Any:
        given = _numbers_in(given)
        return dict(zip("xz", given, strict=True)) if isinstance(given, list | tuple) else given

    def __str__(self) -> str:
        return f"({self.x}, {self.z})"


def _numbers_in(given: Any) -> Any:
    if isinstance(given, str):
        return given.strip("()[] ").replace(",", " ").replace("，", " ").split()
    return given


def _position_or_column(given: Any, _: object) -> Position | Column:
    """Chosen by the input's shape, so that an error speaks of one of the two."""
    parts = _numbers_in(given)
    if isinstance(parts, Mapping):
        parts = {key: value for key, value in parts.items() if value is not None}
        is_column = "y" not in map(fold, parts)
    else:
        is_pair = isinstance(parts, list | tuple) and len(parts) == 2
        is_column = is_pair or isinstance(parts, Column)
    return Column.model_validate(parts) if is_column else Position.model_validate(parts)


_LIMITS = {"x": WORLD_BORDER, "y": WORLD_HEIGHT, "z": WORLD_BORDER}
_AXES = {axis: {"maximum": n, "minimum": -n, "type": "integer"} for axis, n in _LIMITS.items()}

Destination = Annotated[
    Position | Column,
    WrapValidator(_position_or_column),
    WithJsonSchema({"type": "object", "properties": _AXES, "required": ["x", "z"]}),
]


def with_position(given: Mapping[str, Any]) -> Mapping[str, Any]:
    """The same keys, with any `x`, `y` and `z` gathered under `position`."""
    axes = {key: value for key, value in given.items() if fold(key) in ("x", "y", "z")}
    if not axes:
        return given
    if "position" in map(fold, given):
        raise ValueError("give either position or x, y and z, not both")
    return {key: value for key, value in given.items() if key not in axes} | {"position": axes}


class Point(FrozenModel):
    """An exact place, such as that of a bot's feet."""

    x: float
    y: float
    z: float

    @property
    def xyz(self) -> tuple[float, float, float]:
        return self.x, self.y, self.z

    @property
    def block(self) -> Position:
        return Position.model_construct(
            x=math.floor(self.x), y=math.floor(self.y), z=math.floor(self.z)
        )

    def distance_to(self, other: "Point") -> float:
        return math.dist(self.xyz, other.xyz)

    def __str__(self) -> str:
        return f"({self.x:.1f}, {self.y:.1f}, {self.z:.1f})"


class Direction(StrEnum):
    EAST = "+x"
    WEST = "-x"
    UP = "+y"
    DOWN = "-y"
    SOUTH = "+z"
    NORTH = "-z"

    @classmethod
    def _missing_(cls, value: object) -> "Direction | None":
        text = str(value).strip().lower()
        return next((one for one in cls if text in (one.value, one.name.lower())), None)

    @property
    def vector(self) -> tuple[int, int, int]:
        sign = 1 if self.value[0] == "+" else -1
        x, y, z = (sign if axis == self.value[1] else 0 for axis in "xyz")
        return x, y, z


SIDES = (Direction.EAST, Direction.SOUTH, Direction.WEST, Direction.NORTH)


def dimension_id(name: str) -> str:
    plain = name.strip().lower().removeprefix("minecraft:")
    return {"nether": "the_nether", "end": "the_end"}.get(plain, plain)


class Region(Input):
    """A box of blocks between two opposite corners, both included."""

    name: str = ""
    corners: tuple[Position, Position]
    dimension: str | None = None
    """By default, the region applies in every dimension."""

    @classmethod
    def reshape(cls, given: Any) -> Any:
        """A bare position is a region of one block."""
        return {"corners": (given, given)} if isinstance(given, list | tuple | str) else given

    @property
    def bounds(self) -> list[tuple[int, int]]:
        """The lowest and the highest coordinate on each axis."""
        first, second = self.corners
        return [(min(pair), max(pair)) for pair in zip(first.xyz, second.xyz, strict=True)]

    @property
    def sides(self) -> list[int]:
        return [high - low + 1 for low, high in self.bounds]

    @property
    def centre(self) -> Position:
        x, y, z = ((low + high) // 2 for low, high in self.bounds)
        return Position(x=x, y=y, z=z)

    def lies_in(self, dimension: str) -> bool:
        return self.dimension is None or dimension_id(self.dimension) == dimension

    def holds(self, position: Position, dimension: str) -> bool:
        along = zip(position.xyz, self.bounds, strict=True)
        return self.lies_in(dimension) and all(low <= at <= high for at, (low, high) in along)
