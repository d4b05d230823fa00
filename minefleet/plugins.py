"""What the author of an action imports. The built-in actions are written with the same names."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from minefleet.actions.base import Action, Count, Distance, Radius
from minefleet.actions.registry import handlers
from minefleet.models.geometry import Direction, Position
from minefleet.models.results import Code, Outcome
from minefleet.models.state import GameState
from minefleet.models.validation import Name, shorten

if TYPE_CHECKING:
    from minefleet.game.block_states import BlockState
    from minefleet.models.state import Location
    from minefleet.store.knowledge import Container

__all__ = [
    "Action",
    "ActionContext",
    "Code",
    "Count",
    "Direction",
    "Distance",
    "Failure",
    "Name",
    "Radius",
    "handler",
]

MAX_DEPTH = 8
"""How deeply calls of `ActionContext.run` may nest."""

_Handler = TypeVar("_Handler", bound=Callable[[Any, Any], str])
# Codes become labels of metrics and parts of Redis fields.
_CODE = re.compile(r"[A-Z][A-Z0-9_]{0,39}")


class Failure(Exception):
    """Ends the job as `failed`, or as `partial` when some of it was done.

    `code` is a `Code`, or a word of your own such as "NO_SEEDS". `data` is added to the result's.
    """

    def __init__(self, code: str, message: str, suggestion: str = "", **data: Any) -> None:
        if not isinstance(code, str) or not _CODE.fullmatch(code):
            raise ValueError(
                "a failure code has up to 40 capital letters, digits and underscores, "
                f'such as "NO_SEEDS", not {shorten(code)}'
            )
        super().__init__(message)
        self.code = code
        self.message = str(message)
        self.suggestion = str(suggestion or "")
        self.data = data


class ActionContext(ABC):
    """What a handler can see and do during its job.

    When the job is cancelled or times out, or the bot dies or is disconnected, the next call raises
    an exception that is not a `Failure`. Let it pass.
    """

    bot: str
    """The bot's name."""
    data: dict[str, Any]
    """Becomes the result's `data`, however the job ends. Keep it true at every moment."""

    @abstractmethod
    def run(self, action: Action | Mapping[str, Any]) -> Outcome:
        """Carries out another action inside this job. Raises `Failure` if it does not succeed."""

    @abstractmethod
    def state(self) -> GameState:
        """The bot's position, health, inventory and surroundings, as the server confirms them."""

    @abstractmethod
    def block(self, position: Position | tuple[int, int, int]) -> "BlockState | None":
        """The block's name and properties, or None where the bot has not loaded the world."""

    @abstractmethod
    def locations(self) -> "list[Location]":
        """The places that the fleet has named."""

    @abstractmethod
    def containers(self) -> "list[Container]":
        """The containers that the fleet has opened, with what they held then."""

    @abstractmethod
    def seen(self, block: str) -> list[Position]:
        """Where the fleet has seen this kind of block, in the bot's dimension."""

    @abstractmethod
    def report(self, message: str) -> None:
        """Tells those who watch the job what it is doing."""

    @abstractmethod
    def advance(self, message: str, **data: Any) -> None:
        """Reports a part of the work as done: from now on a failure is `partial`."""

    @abstractmethod
    def warn(self, warning: str) -> None:
        """Adds to the result's `warnings`."""

    @abstractmethod
    def check(self) -> None:
        """Raises if the job has been stopped. Call it in a long loop that makes no other call."""


def handler(definition: type[Action]) -> Callable[[_Handler], _Handler]:
    """Registers `function(context, action)`, which returns the message of a success."""
    if not (isinstance(definition, type) and issubclass(definition, Action)):
        raise TypeError("handler takes the action's class, as in @handler(DigPair)")

    def register(function: _Handler) -> _Handler:
        is_built_in = definition.__module__.startswith("minefleet.")
        is_ours = str(getattr(function, "__module__", "")).startswith("minefleet.")
        if definition in handlers or (is_built_in and not is_ours):
            raise TypeError(f"{definition.__name__} has a handler already. Define a new action")
        handlers[definition] = function
        return function

    return register
