"""Getting through the night."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from minefleet.actions import results
from minefleet.actions.base import Action, walking_time
from minefleet.models.geometry import Point, Position
from minefleet.models.state import GameState
from minefleet.models.validation import Name, NoBoolean

BEDTIME = range(12542, 23460)
"""The times of day at which the game lets a player lie down, in clear weather."""


class Sleep(Action):
    """Find a bed or put a carried one down, and sleep until morning."""

    result_model = results.SleepData
    shown = "at night, in the overworld"

    leave_bed: bool = False
    """Leave its own bed standing, so that the bot respawns there."""

    @classmethod
    def should_activate(cls, state: GameState) -> bool:
        return state.time_of_day in BEDTIME and state.dimension == "overworld"

    def time_limit(self, origin: Point) -> float:
        # While other players stay up, the night takes its nine minutes.
        return 720


class Guard(Action):
    """Stay at a place or with a player, and fight the hostile mobs that come near."""

    result_model = results.GuardData
    shown = "at night, or a hostile mob is near"

    position: Position | None = None
    """The place. The default is where the bot stands."""
    player: Name | None = None
    """A player or a bot to stay with, in place of a position."""
    radius: Annotated[int, Field(ge=2, le=32), NoBoolean] = 12
    """How near to it a mob may come."""
    seconds: Annotated[float, Field(gt=0, le=24 * 3600), NoBoolean] = 60
    """How long."""

    @model_validator(mode="after")
    def _has_one_charge(self) -> Self:
        if self.position and self.player:
            raise ValueError("give either position or player, not both")
        return self

    @classmethod
    def should_activate(cls, state: GameState) -> bool:
        return state.time_of_day in BEDTIME or any(one.kind == "hostile" for one in state.entities)

    def time_limit(self, origin: Point) -> float:
        return self.seconds + 90 + (walking_time(origin, self.position) if self.position else 0)
