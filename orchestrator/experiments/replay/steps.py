"""Reads the jobs of a trial from its record, and works out when each has to start."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

from minefleet.game.facts import TICKS_PER_SECOND
from minefleet.models.results import Outcome, Status
from minefleet.store.jobs import NOT_STARTED, JobSpec
from minefleet.store.memory import Kind

from ..records import Attempt, Detail, TrajectoryEntry

_Span = tuple[float, float]
"""From one Unix time to another."""


@dataclass(frozen=True)
class RecordedStep:
    number: int
    """From 1, in the order in which the jobs ended."""
    job: JobSpec
    outcome: Outcome
    start: int
    """In ticks since the trial began."""
    ticks: int
    after: frozenset[int]
    """The last step of each bot that had ended before this one began. It waits for them."""
    thoughts: tuple[TrajectoryEntry, ...]
    """What the bot thought and decided since its last job."""
    is_last: bool
    """Of its bot."""

    @property
    def is_cut(self) -> bool:
        """It was cancelled from outside, so the replay has to cancel it too."""
        return self.outcome.status is Status.CANCELLED


@dataclass(frozen=True)
class JobScript:
    steps: tuple[RecordedStep, ...]
    end: int
    """The tick of the server's verdict."""
    is_timed: bool
    """The ticks were recorded in lockstep. Otherwise they are estimated from the wall clock."""


def read_script(attempt: Attempt, detail: Detail) -> JobScript:
    jobs = list(_jobs(detail.trajectory))
    starts, speed = detail.start_ticks, detail.settings.get("speed", 1)
    is_timed = speed == "max" and all(job.result.data["job_id"] in starts for job in jobs)
    clock = _WallClock(detail, jobs)
    last = {job.result.bot: number for number, job in enumerate(jobs, 1)}
    steps = []
    for number, job in enumerate(jobs, 1):
        data, bot = job.result.data, job.result.bot
        outcome = Outcome.model_validate(data)
        asked = {"action_type": data["action"], "parameters": data["parameters"]}
        start = starts[data["job_id"]] if is_timed else clock.tick_at(job.sent)
        earlier = enumerate(jobs[: number - 1], 1)
        ended = {one.result.bot: n for n, one in earlier if one.result.time <= job.sent}
        ticks = clock.tick_at(job.result.time) - start if outcome.ticks is None else outcome.ticks
        steps.append(
            RecordedStep(
                number=number,
                job=JobSpec(id=data["job_id"], bot=bot, **asked),
                outcome=outcome,
                start=start,
                ticks=ticks,
                after=frozenset(ended.values()),
                thoughts=job.thoughts,
                is_last=number == last[bot],
            )
        )
    end = round(attempt.seconds * TICKS_PER_SECOND)
    if detail.trajectory and not is_timed:
        # The trial's own clock may have stood while the world ran.
        end = max(end, clock.tick_at(detail.trajectory[-1].time))
    return JobScript(tuple(steps), end, is_timed)


@dataclass(frozen=True)
class _LoggedJob:
    result: TrajectoryEntry
    sent: datetime
    thoughts: tuple[TrajectoryEntry, ...]


def _jobs(trajectory: Sequence[TrajectoryEntry]) -> Iterator[_LoggedJob]:
    thoughts: dict[str, list[TrajectoryEntry]] = {}
    free_at: dict[str, datetime] = {}
    for entry in trajectory:
        bot = entry.bot
        sent = free_at.setdefault(bot, entry.time)
        if entry.kind in (Kind.THOUGHT, Kind.DECISION):
            thoughts.setdefault(bot, []).append(entry)
        elif entry.kind == Kind.RESULT and entry.data["message"] != NOT_STARTED.message:
            yield _LoggedJob(entry, sent, tuple(thoughts.pop(bot, ())))
        # A bot that joins a teammate's work notes a task, and makes no decision.
        if entry.kind in (Kind.DECISION, Kind.RESULT) or entry.data.get("event") == "task":
            free_at[bot] = entry.time


class _WallClock:
    """Estimates the game time of a moment in the record."""

    def __init__(self, detail: Detail, jobs: Sequence[_LoggedJob]) -> None:
        speed = detail.settings.get("speed", 1)
        # In lockstep the wall clock says nothing about game time, so only the order is left.
        self._rate = 0 if speed == "max" else speed * TICKS_PER_SECOND
        self._began = detail.trajectory[0].time.timestamp() if detail.trajectory else 0
        self._pauses: list[_Span] = []
        if self._rate and detail.settings.get("pause") == "world":
            times = [datetime.fromisoformat(call["time"]).timestamp() for call in detail.calls]
            calls = [(at, at + c["seconds"]) for at, c in zip(times, detail.calls, strict=True)]
            work = [(job.sent.timestamp(), job.result.time.timestamp()) for job in jobs]
            self._pauses = list(_without(calls, work))

    def tick_at(self, moment: datetime) -> int:
        now = moment.timestamp()
        paused = sum(min(end, now) - start for start, end in self._pauses if start < now)
        return round((now - self._began - paused) * self._rate)


def _without(spans: Sequence[_Span], others: Sequence[_Span]) -> Iterator[_Span]:
    """The stretches that lie in one of `spans`, and in none of `others`."""
    edges = sorted(
        (span[side], group, 1 - 2 * side)
        for group, members in enumerate((spans, others))
        for span in members
        for side in (0, 1)
    )
    depth = [0, 0]
    for (start, group, change), (end, *_) in pairwise(edges):
        depth[group] += change
        if depth[0] > 0 and depth[1] <= 0:
            yield start, end
