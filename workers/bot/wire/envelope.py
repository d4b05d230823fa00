"""What surrounds each request and answer: POST /NAME takes an Envelope, and returns a Reply."""

from enum import StrEnum
from typing import Any

from typing_extensions import TypedDict

from minefleet.models.geometry import Position

from .base import Message


class ErrorCode(StrEnum):
    """Why a call ended before it was done."""

    ABORTED = "ABORTED"
    DIED = "DIED"
    DISCONNECTED = "DISCONNECTED"
    CRASHED = "CRASHED"
    """The worker's own: the bridge gave no answer."""
    DISTURBED = "DISTURBED"
    """Danger has interrupted a guarded call."""
    WINDOW_CLOSED = "WINDOW_CLOSED"
    NOT_CONFIRMED = "NOT_CONFIRMED"
    INTERNAL_ERROR = "INTERNAL_ERROR"


class Death(Message):
    cause: str
    position: Position

    def as_data(self) -> dict[str, Any]:
        return {"cause": self.cause, "position": self.position.model_dump()}


class CallFailure(Message):
    code: ErrorCode
    message: str
    death: Death | None


class Envelope(TypedDict):
    args: Any
    scope: int
    """The job's number, by which an abort finds its calls."""
    guarded: bool
    """Whether danger to the bot interrupts the call."""


class Reply(TypedDict):
    value: Any
    error: CallFailure | None
    events: int
    """How many there have been so far."""
