"""Chests and furnaces."""

from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, ValidatorFunctionWrapHandler, WrapValidator, model_validator

from minefleet.actions import results
from minefleet.actions.base import MAX_COUNT, Action, Count, GameName, walking_time
from minefleet.models.geometry import Point, Position
from minefleet.models.validation import AnyCase, Input, shorten

MAX_OPERATIONS = 128


def _count_or_all(value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    try:
        return validate(value)
    except ValueError:
        wanted = f'a number from 1 to {MAX_COUNT}, or "all"'
        raise ValueError(f"should be {wanted}, not {shorten(value)}") from None


class Operation(Input):
    model_config = ConfigDict(use_attribute_docstrings=True)

    action_type: Annotated[Literal["put_items", "take_items"], AnyCase]
    """Into the container, or out of it."""
    item: GameName
    """An id or a name. A chest's `put_items` also takes `all`."""
    count: Annotated[Count | Literal["all"], AnyCase, WrapValidator(_count_or_all)] = "all"
    """How many."""

    @property
    def puts(self) -> bool:
        return self.action_type == "put_items"

    @property
    def means_everything(self) -> bool:
        return self.puts and self.item.casefold() == "all"


class FurnaceOperation(Operation):
    slot: Annotated[Literal["input", "fuel", "output"], AnyCase] | None = None
    """By default, smeltable items go to input and others to fuel; taking looks in all three."""

    @model_validator(mode="after")
    def _output_is_take_only(self) -> Self:
        if self.puts and self.slot == "output":
            raise ValueError("nothing can be put into the output slot. Use input or fuel")
        return self

    @property
    def means_everything(self) -> bool:
        return False


class UseChest(Action):
    """Put items into a chest, barrel, hopper or the like, take some out, or just look inside."""

    result_model = results.ChestData

    position: Position
    """The chest."""
    operations: Annotated[tuple[Operation, ...], Field(max_length=MAX_OPERATIONS)] = ()
    """Done in order. One that falls short does not stop the others."""

    def time_limit(self, origin: Point) -> float:
        return walking_time(origin, self.position) + 10 * len(self.operations)


class UseFurnace(Action):
    """Load or empty a furnace, smoker or blast furnace, or just look inside."""

    result_model = results.FurnaceData

    position: Position
    """The furnace."""
    operations: Annotated[tuple[FurnaceOperation, ...], Field(max_length=MAX_OPERATIONS)] = ()
    """Done in order. One that falls short does not stop the others."""
    wait: bool = False
    """Before each take from the output, and before a look, wait until smelting has stopped."""

    def time_limit(self, origin: Point) -> float:
        smelting = 64 * 12 * max(1, len(self.operations)) if self.wait else 0
        return walking_time(origin, self.position) + 10 * len(self.operations) + smelting
