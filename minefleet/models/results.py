"""How a job ended."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from pydantic import computed_field

from minefleet.models.state import Record


class Status(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    PARTIAL = "partial"
    FAILED = "failed"
    CANCELLED = "cancelled"
    TIMED_OUT = "timed_out"
    INTERRUPTED = "interrupted"

    @property
    def final(self) -> bool:
        return self not in (Status.QUEUED, Status.RUNNING)


class Code(StrEnum):
    """Why a job did not succeed. docs/reference/jobs.md says what each means."""

    NO_BLOCK = "NO_BLOCK"
    SAFETY_CHECK_FAILED = "SAFETY_CHECK_FAILED"
    TOOL_ERROR = "TOOL_ERROR"
    DIG_ERROR = "DIG_ERROR"
    UNREACHABLE = "UNREACHABLE"
    INVENTORY_FULL = "INVENTORY_FULL"
    UNKNOWN_NAME = "UNKNOWN_NAME"
    PROTECTED = "PROTECTED"
    CLAIMED = "CLAIMED"
    NO_CONTAINER = "NO_CONTAINER"
    CONTAINER_FULL = "CONTAINER_FULL"
    SLOT_OCCUPIED = "SLOT_OCCUPIED"
    WRONG_ITEM = "WRONG_ITEM"
    MISSING_ITEMS = "MISSING_ITEMS"
    NO_RECIPE = "NO_RECIPE"
    PLACE_ERROR = "PLACE_ERROR"
    NO_ENTITY = "NO_ENTITY"
    NO_LOCATION = "NO_LOCATION"
    NOT_HUNGRY = "NOT_HUNGRY"
    CANNOT_SLEEP = "CANNOT_SLEEP"
    NOT_CONFIRMED = "NOT_CONFIRMED"
    DIED = "DIED"
    CANCELLED = "CANCELLED"
    SKIPPED = "SKIPPED"
    DEADLINE = "DEADLINE"
    EXPIRED = "EXPIRED"
    NOT_CONNECTED = "NOT_CONNECTED"
    DISCONNECTED = "DISCONNECTED"
    WORKER_STOPPED = "WORKER_STOPPED"
    NO_RIGHTS = "NO_RIGHTS"
    CODE_ERROR = "CODE_ERROR"
    PLUGIN_ERROR = "PLUGIN_ERROR"
    BAD_INPUT = "BAD_INPUT"
    INTERNAL_ERROR = "INTERNAL_ERROR"


class Outcome(Record):
    status: Status
    code: str | None = None
    """A `Code`, or None when the job succeeded or has not ended."""
    message: str = ""
    suggestion: str | None = None
    warnings: tuple[str, ...] = ()
    data: dict[str, Any] = {}
    """How much was done, whatever the status. While the job runs, how much so far."""
    ticks: int | None = None
    """The game time that the job took, at 20 ticks a second. None if no worker saw it end."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def success(self) -> bool:
        return self.status is Status.SUCCEEDED


class Result(Outcome):
    job_id: str
    bot: str
    action: str
    """The action's type, such as `mine_by_type`."""
    parameters: dict[str, Any] = {}
    submitted_at: datetime | None = None
    started_at: datetime | None = None
    finished_at: datetime | None = None
    retry_of: str | None = None
    """The id of the job that this one repeats."""
    retried_as: str | None = None
    """The id of the latest job that repeats this one."""
