"""Buildings from blueprints."""

import json
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from minefleet.actions import results
from minefleet.actions.base import Action
from minefleet.models.geometry import Point, Position
from minefleet.models.validation import BlockName, Input, Name, shorten

MAX_BUILD_SIDE, MAX_BUILD_VOLUME = 128, 1_000_000
MAX_INLINE_SIDE = 64
AIR_SIGN, UNTOUCHED_SIGN = ".", " "
BUILD_SECONDS = 24 * 3600
"""The sender does not know a stored blueprint's size. A build that makes no progress ends."""

_Row = Annotated[str, Field(max_length=MAX_INLINE_SIDE)]
_Layer = Annotated[tuple[_Row, ...], Field(max_length=MAX_INLINE_SIDE)]


class InlineBlueprint(Input):
    model_config = ConfigDict(use_attribute_docstrings=True)

    palette: Annotated[dict[str, BlockName], Field(min_length=1, max_length=256)]
    """A block for each character, such as `{"#": "oak_planks"}`."""
    layers: Annotated[tuple[_Layer, ...], Field(min_length=1, max_length=MAX_INLINE_SIDE)]
    """From the bottom up, each a list of rows from north to south. `.` is air, and a space is
    left as it is."""

    @model_validator(mode="after")
    def _explains_every_sign(self) -> Self:
        if odd := next((sign for sign in self.palette if len(sign) != 1), None):
            raise ValueError(f"the palette's key {shorten(odd)} should be one character")
        used = {sign for layer in self.layers for row in layer for sign in row}
        if not used:
            raise ValueError("the layers are empty. Give each a list of rows")
        if unknown := sorted(used - {*self.palette, AIR_SIGN, UNTOUCHED_SIGN}):
            raise ValueError(f"the layers use {unknown[0]!r}, which the palette lacks. Add it")
        return self


def _name_or_inline(given: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    """Chosen by the input's shape, so that an error speaks of one of the two."""
    if isinstance(given, str) and given.lstrip().startswith("{"):
        try:
            given = json.loads(given)
        except (ValueError, RecursionError):
            raise ValueError("it is not valid JSON. Check its quotes and brackets") from None
    return InlineBlueprint.model_validate(given) if isinstance(given, dict) else validate(given)


def _degrees(given: Any) -> Any:
    return int(given) % 360 if str(given).removeprefix("-").isdecimal() else given


class Build(Action):
    """Clear a site and build a blueprint on it. Send it to several bots, and they share it."""

    result_model = results.BuildData

    blueprint: Annotated[Name | InlineBlueprint, WrapValidator(_name_or_inline)]
    """A stored blueprint's name, or `{"palette": {"#": "oak_planks"}, "layers": [["###", "#.#"]]}`:
    layers from the bottom up, rows from north to south, `.` for air, a space for "leave it"."""
    position: Position
    """The lowest north-west corner."""
    rotation: Annotated[Literal[0, 90, 180, 270], BeforeValidator(_degrees)] = 0
    """Degrees clockwise, seen from above."""
    substitutes: Annotated[dict[Name, Name], Field(max_length=256)] = {}
    """Other blocks to use, such as `{"glass": "air"}`, or `{"oak": "spruce"}` for a whole kind."""
    gather: bool = True
    """Obtain what neither the team nor storage has."""
    force: bool = False
    """Also break what others have built on the site."""

    def time_limit(self, origin: Point) -> float:
        return BUILD_SECONDS
