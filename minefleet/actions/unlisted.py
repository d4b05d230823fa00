"""The jobs behind resets, observations and code steps. `minefleet.control` sends them."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BeforeValidator, Field, model_validator

from minefleet.actions import results
from minefleet.actions.base import Action
from minefleet.models.geometry import WORLD_BORDER, WORLD_HEIGHT, Point, Position
from minefleet.models.validation import AnyCase, Input, Name, NoBoolean, Seconds, fold

MAX_CODE = 1_000_000
"""Characters in the code of one step."""
SPREAD = 300

Slot = Literal["head", "chest", "legs", "feet", "main_hand", "off_hand"]
SLOTS: tuple[Slot, ...] = get_args(Slot)

_Ticks = Annotated[int, Field(ge=0, le=1200), NoBoolean]
_Horizontal = Annotated[float, Field(gt=-WORLD_BORDER, lt=WORLD_BORDER), NoBoolean]


class Place(Input):
    """Where feet go. As with `/tp`, a whole x or z means the middle of that block."""

    x: _Horizontal
    y: Annotated[float, Field(ge=-WORLD_HEIGHT, le=WORLD_HEIGHT), NoBoolean]
    z: _Horizontal

    @classmethod
    def reshape(cls, given: Any) -> Any:
        given = given.model_dump() if isinstance(given, Position) else Position.reshape(given)
        if not isinstance(given, Mapping):
            return given
        return {key: at if fold(key) == "y" else _centred(at) for key, at in given.items()}


def _centred(at: Any) -> Any:
    is_whole = type(at) is int or (isinstance(at, str) and at.removeprefix("-").isdecimal())
    return int(at) + 0.5 if is_whole else at


def _by_slot(given: Any) -> Any:
    if isinstance(given, list | tuple):
        if len(given) > len(SLOTS):
            raise ValueError(f"should list at most these six: {', '.join(SLOTS)}")
        given = dict(zip(SLOTS, given, strict=False))
    if not isinstance(given, Mapping):
        return given
    slots = {fold(slot): slot for slot in SLOTS}
    return {slots.get(fold(key), key): item for key, item in given.items() if item is not None}


def _radius(given: Any) -> Any:
    return SPREAD * given if isinstance(given, bool) else given


class ResetOptions(Input):
    mode: Annotated[Literal["hard", "soft"], AnyCase] = "hard"
    """`hard` empties, heals and feeds the bot and sends it to the spawn. `soft` keeps it all."""
    inventory: Annotated[
        dict[Name, Annotated[int, Field(ge=0, le=36 * 64), NoBoolean]], Field(max_length=256)
    ] = {}
    equipment: Annotated[dict[Slot, Name], BeforeValidator(_by_slot)] = {}
    position: Place | None = None
    spread: Annotated[int, Field(ge=0, le=10_000), BeforeValidator(_radius)] = 0
    """Blocks by which the seed may move the start along each axis. True means 300."""
    wait_ticks: _Ticks = 5
    """The most to wait for the bot to come to rest."""

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.mode == "soft" and (self.inventory or self.equipment):
            what = "inventory" if self.inventory else "equipment"
            raise ValueError(f'a soft reset keeps the {what}. Drop {what}, or use mode "hard"')
        return self


class _Unlisted(Action):
    listed = False


class ResetBot(_Unlisted):
    """Put the bot into a known state with server commands, and check that they took effect."""

    result_model = results.ResetData

    options: ResetOptions = ResetOptions()
    seed: Annotated[int, Field(ge=0)] = 0

    def time_limit(self, origin: Point) -> float:
        return 180 + self.options.wait_ticks / 20


class Sense(_Unlisted):
    """Describe the bot and its surroundings, without waking a paused world."""

    result_model = results.SenseData

    items: Annotated[tuple[Name, ...], Field(max_length=4096)] = ()
    """Names whose item ids are wanted too."""
    grid_radius: Annotated[int, Field(ge=1, le=16), NoBoolean] | None = None
    """With this, it gives the blocks in a cube, in place of the scene."""


class RunCode(_Unlisted):
    """Run JavaScript in the bot's bridge, with full trust."""

    result_model = results.CodeData

    code: Annotated[str, Field(max_length=MAX_CODE)]
    programs: Annotated[str, Field(pattern="^([0-9a-f]{64})?$")] = ""
    """The digest under which the functions that the code may call are stored."""
    seconds: Seconds = 600
    wait_ticks: _Ticks = 5
    give_back: bool = False
    """Whether the bot gets back the tables and furnaces that it placed."""

    def time_limit(self, origin: Point) -> float:
        # The bridge keeps the deadline, since it cannot hear an abort during a busy loop.
        return self.seconds + 30 + self.wait_ticks / 20
