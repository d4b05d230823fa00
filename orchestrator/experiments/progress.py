"""Where an experiment stands. All of it follows from its attempts, so nothing can disagree."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cached_property
from statistics import fmean
from typing import Literal

from minefleet.models.state import Record

from .records import Attempt, Claim, Control, Heartbeat, Outline, Slot

LONGEST_REST = 900
_PROVIDER_TROUBLE = ("provider_error", "provider_too_slow")
_WORLD_TROUBLE = ("setup_failed", "server_busy")

TrialState = Literal["waiting", "running", "success", "failure", "lost", "invalid"]
State = Literal["waiting", "running", "interrupted", "finished", "cancelled", "cost_limit"]


class RunningTrial(Record):
    trial: str
    runner: str
    seconds: float
    progress: float


class ConditionProgress(Record):
    name: str
    total: int
    scored: int
    succeeded: int


class Progress(Record):
    name: str
    description: str
    state: State
    """`interrupted` has trials left and no runner."""
    note: str
    """Why it is not moving, when it is not."""
    total: int
    done: int
    """The trials that will not run again: `succeeded`, `failed`, `lost` and `invalid`."""
    succeeded: int
    failed: int
    lost: int
    invalid: int
    lost_attempts: int
    running: tuple[RunningTrial, ...]
    conditions: tuple[ConditionProgress, ...]
    cost: float
    """US dollars, for the models whose price is known."""
    max_cost: float | None
    seconds_left: float | None
    """At the pace so far."""
    queued_at: datetime

    @property
    def is_open(self) -> bool:
        return self.state in ("waiting", "running", "interrupted")

    @property
    def is_moving(self) -> bool:
        """Its trials run, or will without anybody's help."""
        return self.state in ("waiting", "running")


@dataclass(frozen=True)
class ExperimentState:
    outline: Outline
    control: Control
    attempts: Sequence[Attempt]
    heartbeats: Mapping[str, Heartbeat] = field(default_factory=dict)
    """By the token of each claim."""
    has_runners: bool = False
    now: datetime = field(default_factory=lambda: datetime.now(UTC))

    def inherit(self, twin: "ExperimentState") -> None:
        """Spares the sums, from a state with the same control and the same attempts."""
        for name in {"digests", "current", "faults", "states"} & vars(twin).keys():
            vars(self)[name] = vars(twin)[name]

    @cached_property
    def digests(self) -> tuple[dict[str, str], dict[str, str]]:
        tasks, conditions = self.outline.tasks, self.outline.conditions
        return {t.name: t.digest for t in tasks}, {c.name: c.digest for c in conditions}

    @cached_property
    def current(self) -> list[Attempt]:
        """The attempts at what the file now asks for."""
        (tasks, conditions), seeds = self.digests, set(self.outline.seeds)
        return [
            attempt
            for attempt in self.attempts
            if tasks.get(attempt.task) == attempt.task_digest
            and conditions.get(attempt.condition) == attempt.condition_digest
            and attempt.seed in seeds
            and attempt.repeat <= self.outline.repeats
        ]

    @cached_property
    def faults(self) -> dict[tuple[str, str], str]:
        """The tasks and conditions that cannot be set up, and why. Their trials are passed over."""
        return {
            (attempt.mend, getattr(attempt, attempt.mend)): attempt.message
            for attempt in self.attempts[self.control.reopened :]
            if attempt.mend
        }

    @cached_property
    def states(self) -> dict[Slot, TrialState]:
        """In the order of running."""
        states: dict[Slot, TrialState] = dict.fromkeys(self.outline.slots(), "waiting")
        for slot in states if self.faults else ():
            if {("task", slot.task), ("condition", slot.condition)} & self.faults.keys():
                states[slot] = "invalid"
        counted = (one for one in self.current if one.number >= self.control.pardoned)
        losses = Counter(one.slot for one in counted if one.outcome == "lost")
        states |= {slot: "lost" for slot, count in losses.items() if count > self.outline.retries}
        states |= {claim.slot: "running" for claim in self.control.claims if claim.slot in states}
        for attempt in self.current:
            if attempt.outcome == "success" or attempt.outcome == "failure":
                states[attempt.slot] = attempt.outcome
        return states

    @property
    def waiting(self) -> list[Slot]:
        return [slot for slot, state in self.states.items() if state == "waiting"]

    @cached_property
    def cost(self) -> float:
        """Lost attempts were paid for too."""
        return sum(usage.cost or 0 for usage in (*self.attempts, *self.heartbeats.values()))

    @property
    def money_left(self) -> float | None:
        return None if self.outline.max_cost is None else self.outline.max_cost - self.cost

    @property
    def halt(self) -> Literal["cancelled", "cost_limit"] | None:
        if self.control.cancelled:
            return "cancelled"
        return "cost_limit" if self.money_left is not None and self.money_left <= 0 else None

    @property
    def rest(self) -> float:
        """Seconds for which no trial starts, or one bad hour would use up every retry."""
        troubles: list[Attempt] = []
        unresolved: tuple[str, ...] = _PROVIDER_TROUBLE + _WORLD_TROUBLE
        for attempt in reversed(self.attempts[self.control.reopened :]):
            if attempt.code in unresolved:
                troubles.append(attempt)
            elif attempt.is_scored:
                if attempt.model_calls:
                    break
                unresolved = _PROVIDER_TROUBLE
        if not troubles:
            return 0
        pause = min(LONGEST_REST, self.outline.retry_pause * 2 ** min(len(troubles) - 1, 30))
        until = troubles[0].finished_at + timedelta(seconds=pause)
        return max(0, (until - self.now).total_seconds())

    @property
    def is_open(self) -> bool:
        return bool(self.control.claims or (not self.halt and self.waiting))

    def progress(self) -> Progress:
        counts = Counter(self.states.values())
        by_condition = Counter((slot.condition, state) for slot, state in self.states.items())
        left = counts["waiting"] + counts["running"]
        state, note = self._state()
        return Progress(
            name=self.outline.name,
            description=self.outline.description,
            state=state,
            note=note,
            total=len(self.states),
            done=len(self.states) - left,
            succeeded=counts["success"],
            failed=counts["failure"],
            lost=counts["lost"],
            invalid=counts["invalid"],
            lost_attempts=sum(attempt.outcome == "lost" for attempt in self.current),
            running=tuple(map(self._running, self.control.claims if self.has_runners else ())),
            conditions=tuple(
                ConditionProgress(
                    name=name,
                    total=len(self.states) // len(self.outline.conditions),
                    scored=by_condition[name, "success"] + by_condition[name, "failure"],
                    succeeded=by_condition[name, "success"],
                )
                for name in self.digests[1]
            ),
            cost=self.cost,
            max_cost=self.outline.max_cost,
            seconds_left=self._seconds_for(left) if state == "running" else None,
            queued_at=self.control.queued_at,
        )

    def _state(self) -> tuple[State, str]:
        if self.control.claims and self.has_runners:
            return "running", "It is stopping." if self.halt else ""
        if not self.waiting and not self.control.claims:
            return "finished", ""
        if self.halt == "cancelled":
            return "cancelled", "Run its file again to resume."
        if self.halt:
            return "cost_limit", "Raise max_cost and run its file again to resume."
        if not self.has_runners:
            return "interrupted", "No runner is active. Run its file again, or start a runner."
        if rest := self.rest:
            return "waiting", f"Trials are being lost. Resuming in {math.ceil(rest)} s."
        return "waiting", "It waits for a free runner."

    def heartbeat_of(self, claim: Claim) -> Heartbeat:
        return self.heartbeats.get(claim.token) or Heartbeat(time=claim.started_at)

    def _running(self, claim: Claim) -> RunningTrial:
        heartbeat = self.heartbeat_of(claim)
        return RunningTrial(
            trial=str(claim.slot),
            runner=claim.runner,
            seconds=heartbeat.seconds,
            progress=heartbeat.progress,
        )

    def _seconds_for(self, trials: int) -> float | None:
        spans = [one.finished_at - one.started_at for one in self.current if one.is_scored]
        rounds = trials / len(self.control.claims)
        return rounds * fmean(span.total_seconds() for span in spans) if spans else None
