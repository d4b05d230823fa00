"""What a replay has found, and the rules by which two results are the same."""

from collections.abc import Iterator
from typing import Any

from pydantic import computed_field

from minefleet.models.results import Outcome, Status
from minefleet.models.state import Record

from .steps import RecordedStep

_ITEM_KEYS = ("collected", "gained", "put", "taken", "stored", "given")
"""The keys of a result's data that say how the inventory has changed."""
_EXACT_KEYS = ("position", "mined", "contents")


class StepDifference(Record):
    field: str
    """Such as `status`, `ticks` or `data.collected`."""
    recorded: Any
    replayed: Any


class ReplayedStep(Record):
    number: int
    """From 1, in the order in which the recorded jobs ended."""
    bot: str
    action: str
    parameters: dict[str, Any]
    job_id: str
    recorded: Outcome
    replayed: Outcome
    differences: tuple[StepDifference, ...]


class ServerVerdict(Record):
    success: bool
    score: float


class Replay(Record):
    experiment: str
    trial: str
    cautions: tuple[str, ...]
    """Why this trial cannot be expected to repeat exactly. Empty if it can."""
    steps: tuple[ReplayedStep, ...]
    recorded: ServerVerdict
    replayed: ServerVerdict

    @computed_field  # type: ignore[prop-decorator]
    @property
    def first_difference(self) -> ReplayedStep | None:
        return next((step for step in self.steps if step.differences), None)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def same(self) -> bool:
        """Every step, and the server's verdict."""
        return self.first_difference is None and self.recorded == self.replayed


def verdict_of(score: float) -> ServerVerdict:
    return ServerVerdict(success=score >= 1, score=round(score, 6))


def compare(step: RecordedStep, result: Outcome, *, is_timed: bool) -> ReplayedStep:
    job, replayed = step.job, Outcome.model_validate(result.model_dump())
    return ReplayedStep(
        number=step.number,
        bot=job.bot,
        action=job.action_type,
        parameters=job.parameters,
        job_id=job.id,
        recorded=step.outcome,
        replayed=replayed,
        differences=tuple(
            StepDifference(field=field, recorded=old, replayed=new)
            for field, old, new in _pairs(step, replayed, is_timed)
            if old != new
        ),
    )


def _pairs(step: RecordedStep, new: Outcome, is_timed: bool) -> Iterator[tuple[str, Any, Any]]:
    old = step.outcome
    if step.is_cut:
        # A cancellation takes effect by the wall clock, so all that counts is that the job was
        # still at work by then. With estimated times, it may also have finished first.
        has_lasted = (new.ticks or 0) >= step.ticks if is_timed else new.success
        if has_lasted or new.status is Status.CANCELLED:
            return
    yield "status", old.status, new.status
    yield "code", old.code, new.code
    for key in _ITEM_KEYS + (_EXACT_KEYS if is_timed else ()):
        # An older record may lack a key that results have today.
        if key in old.data:
            yield f"data.{key}", old.data[key], new.data.get(key)
    if is_timed:
        yield "ticks", old.ticks, new.ticks
