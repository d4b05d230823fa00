"""What surrounds each request and answer: POST /NAME takes an Envelope, and returns a Reply."""

from enum import StrEnum
from typing import Any, Literal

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


FleetActivity = Literal["starting", "thinking", "waiting", "idle"]
"""For lockstep: a job is about to start, a policy thinks, or this bot's own policy waits."""


class WorldTime(TypedDict):
    timeline: str
    """Another for each run of the world."""
    ticks: int


class ClockReading(TypedDict):
    ms: float
    """Game time, from an arbitrary start."""
    speed: float
    pacing: Literal["free", "paced", "lockstep"]
    """Unless `free`, the practice world drives the clock."""
    world: WorldTime | None


class Envelope(TypedDict):
    args: Any
    scope: int
    """The job's number, by which an abort finds its calls."""
    guarded: bool
    """Whether danger to the bot interrupts the call."""
    deadline: float | None
    """The game time at which a driven clock stops the scope, in milliseconds."""


class Reply(TypedDict):
    value: Any
    error: CallFailure | None
    events: int
    """How many there have been so far."""
    clock: ClockReading
