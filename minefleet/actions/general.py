"""Talking, fighting, looking and waiting."""

from typing import Annotated

from pydantic import Field

from minefleet.actions import results
from minefleet.actions.base import Action
from minefleet.models.geometry import Point
from minefleet.models.state import GameState
from minefleet.models.validation import Name, NoBoolean, NotBlank, NumberAsText


class Chat(Action):
    """Say something in the game's chat. It is never run as a command."""

    result_model = results.ChatData

    message: Annotated[str, Field(max_length=8192), NumberAsText, NotBlank]
    """Several lines and long lines are sent in pieces, at a pace that the server accepts."""

    def time_limit(self, origin: Point) -> float:
        return 30 + 2 * (len(self.message.splitlines()) + len(self.message) // 100)


class KillMob(Action):
    """Kill the nearest mob of one kind, and pick up what it drops."""

    result_model = results.KillData
    shown = "a mob is near"

    entity: Name
    """A kind of mob, such as zombie or cow. Never a player."""

    @classmethod
    def should_activate(cls, state: GameState) -> bool:
        return any(entity.kind != "player" for entity in state.entities)

    def time_limit(self, origin: Point) -> float:
        return 120


class Observe(Action):
    """Return the game state."""

    result_model = GameState
    shown = "never"

    @classmethod
    def should_activate(cls, state: GameState) -> bool:
        return False


class Wait(Action):
    """Stand still for a while."""

    result_model = results.ActionData

    seconds: Annotated[float, Field(ge=0, le=24 * 3600), NoBoolean] = 1
    """How long."""

    def time_limit(self, origin: Point) -> float:
        return 30 + self.seconds
