"""Plays one trial on a fleet that stands at its start, and says how it went."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import UTC, datetime
from typing import Any

from minefleet.control import Pause
from minefleet.errors import ServerUnavailable
from minefleet.fleet import Fleet
from minefleet.game.facts import TICKS_PER_SECOND
from minefleet.models.goals import Ending, GoalOutcome
from minefleet.models.results import Code
from minefleet.models.trackers import ClearedTracker, StructureTracker, Tracker
from minefleet.store.memory import Kind

from ...thinking.host import GoalHost
from ..records import Detail, TrajectoryEntry, TrialVerdict, Usage
from .clock import TrialClock
from .judge import Judge
from .site_judge import SiteJudge
from .trial_goal import trial_goal
from .trial_spec import TrialSpec

_LOOK_SECONDS = 0.25
LOOK_TICKS = 10
"""In lockstep."""
_AGREEING_SECONDS = 1
"""How long the server may take to show what the bots already believe."""
_STOPPING_SECONDS = 2
_PACE_SECONDS = 5
"""A shorter trial says too little about the server's pace."""
_OUR_FAULTS = (Code.INTERNAL_ERROR, Code.WORKER_STOPPED, Code.DISCONNECTED, Code.NOT_CONNECTED)


class TrialAborted(Exception):
    """The trial ends here, whatever the bots have achieved."""

    def __init__(self, outcome: str, code: str, message: str, fix: str | None = None) -> None:
        super().__init__(message)
        self.facts = {"outcome": outcome, "code": code, "message": message, "mend": fix}


def judge_for(fleet: Fleet, tracker: Tracker, team: Iterable[str]) -> Judge:
    states = {bot: fleet.state(bot) for bot in team}
    sites = {
        leaf.key: SiteJudge(fleet.stores, leaf)
        for leaf in tracker.leaves()
        if isinstance(leaf, StructureTracker | ClearedTracker)
    }
    return Judge(fleet.console, tracker, states, sites)


class TrialPlayer:
    def __init__(self, fleet: Fleet, spec: TrialSpec, oversee: Callable[[Usage], None]) -> None:
        """`oversee` is told how things stand several times a second, and may raise TrialAborted."""
        self._fleet = fleet
        self._spec = spec
        self._oversee = oversee
        self._curve: list[tuple[float, float]] = []
        self._usage = Usage()
        self._looked = 0.0
        self._is_lockstep = spec.experiment.speed == "max"
        self._first_tick = 0
        self._is_decided = False
        self._tick_rate: float | None = None
        self._clock: TrialClock | None = None
        self._goal = trial_goal(fleet, spec)

    def run(self) -> tuple[TrialVerdict, Detail]:
        fleet, tracker = self._fleet, self._goal.tracker
        assert tracker
        self._judge = judge_for(fleet, tracker, self._spec.team)
        try:
            facts = self._play()
        except TrialAborted as aborted:
            facts = aborted.facts
        except ServerUnavailable as error:
            facts = TrialAborted("lost", "part_died", str(error)).facts
        with suppress(ServerUnavailable):
            self._judge.close()
        self._await_last_jobs()
        return self._account(facts)

    def _await_last_jobs(self) -> None:
        """They have been cancelled, and their results belong in the record."""
        jobs = self._fleet.stores.jobs
        for job_id in filter(None, [jobs.running(bot) for bot in self._spec.team]):
            jobs.await_end(job_id, _STOPPING_SECONDS)

    def _play(self) -> dict[str, Any]:
        if (head_start := self._judge.progress()) >= 1:
            message = (
                f"The task is solved before the bots have done anything: {self._goal.tracker}."
            )
            raise TrialAborted("invalid", "solved_at_start", message, "task")
        self._curve.append((0, head_start))
        self._clock = self._make_clock()
        self._first_tick = self._judge.game_time()
        if self._is_lockstep:
            self._judge.run_until(self._first_tick + LOOK_TICKS)
        with closing(GoalHost(self._fleet, pause=self._clock)) as host:
            self._goal = self._goal.but(given_at=datetime.now(UTC))
            self._fleet.give_goal(self._goal, keeper=host.token)
            try:
                if self._is_lockstep:
                    self._run_in_lockstep(host)
                else:
                    host.run(until=self._has_seen_enough)
                self._look_last()
                self._note_pace(self._judge.game_time() - self._first_tick)
            finally:
                host.stop_goals("The trial is over.")
        return self._conclusion()

    def _make_clock(self) -> TrialClock | None:
        pause, roster = self._spec.experiment.pause, self._fleet.stores.roster
        if pause == "never" or self._spec.condition.built_in:
            return None
        world = Pause(self._fleet) if pause == "world" and not self._is_lockstep else None
        if world:
            # A server that cannot pause should say so now, not as a fault of the first thought.
            world.hold()
            world.release()

        def is_work_going_on() -> bool:
            return any(bot.running or bot.reflex for bot in map(roster.status, self._spec.team))

        return TrialClock(is_work_going_on, world)

    def _has_seen_enough(self) -> bool:
        if time.monotonic() - self._looked >= _LOOK_SECONDS:
            self._look()
        return self._is_decided

    def _run_in_lockstep(self, host: GoalHost) -> None:
        """The world stops for each look, so that the machine's speed changes no figure."""
        is_over, next_look = threading.Event(), self._first_tick + LOOK_TICKS
        with ThreadPoolExecutor(1) as threads:
            hosting = threads.submit(host.run, is_over.is_set)
            try:
                while not (self._is_decided or hosting.done()):
                    if self._judge.run_until(next_look):
                        self._measure()
                        next_look += LOOK_TICKS
                    if time.monotonic() - self._looked >= _LOOK_SECONDS:
                        self._check()
            finally:
                is_over.set()
            hosting.result()

    def _look_last(self) -> None:
        give_up = time.monotonic() + _AGREEING_SECONDS
        while not self._is_decided:
            self._look()
            if not (self._goal.ending and self._goal.ending.success) or time.monotonic() > give_up:
                return
            time.sleep(0.05)

    def _look(self) -> None:
        # First, since the judge cannot read a bot that has dropped out.
        self._check()
        self._measure()

    def _seconds(self) -> float:
        if self._is_lockstep:
            return (self._judge.game_time() - self._first_tick) / TICKS_PER_SECOND
        return self._goal.but(paused_seconds=self._clock.seconds if self._clock else 0).seconds

    def _measure(self) -> None:
        most = self._spec.task.max_seconds
        seconds = round(min(self._seconds(), most), 2)
        share = self._judge.progress(is_last=bool(self._goal.ending) or seconds >= most)
        self._note(seconds=seconds, progress=share)
        if share != self._curve[-1][1]:
            self._curve.append((seconds, share))
        if share >= 1:
            self._decide(GoalOutcome.REACHED, f"The server confirms it: {self._goal.tracker}.")
        elif seconds >= most:
            self._decide(GoalOutcome.TIME_LIMIT, f"Its {most:g} s are over.")

    def _check(self) -> None:
        """Whether the trial may go on."""
        self._looked, spec = time.monotonic(), self._spec
        self._count()
        paused = self._clock.wall_seconds if self._clock else 0
        self._note(paused_seconds=round(paused, 2))
        self._oversee(self._usage)
        self._check_endings()
        if not self._is_decided and paused > (most := spec.experiment.max_pause_seconds):
            message = f"Thinking took over {most:g} s in all, which is max_pause_seconds."
            if spec.condition.uses_model:
                raise TrialAborted("lost", "provider_too_slow", message)
            self._decide(GoalOutcome.TIME_LIMIT, message)

    def _note_pace(self, ticks: int) -> None:
        seconds = self._usage.seconds
        if self._clock and self._spec.experiment.pause != "world" and not self._is_lockstep:
            seconds += self._clock.seconds
        if seconds >= _PACE_SECONDS:
            self._tick_rate = round(ticks / seconds, 1)

    def _decide(self, outcome: GoalOutcome, message: str) -> None:
        self._is_decided = True
        self._fleet.stores.goals.end(self._goal.id, Ending(outcome=outcome, message=message))

    def _check_endings(self) -> None:
        """A team is at a disadvantage as soon as one of its bots is lost."""
        for ending in filter(None, (*self._goal.left.values(), self._goal.ending)):
            if ending.blame == "infrastructure":
                raise TrialAborted("lost", ending.outcome.value, ending.message)
            if ending.blame == "setup":
                raise TrialAborted("invalid", ending.outcome.value, ending.message, "condition")

    def _conclusion(self) -> dict[str, Any]:
        self._count()
        goal, own_limit = self._goal, self._spec.task.max_cost
        assert goal.ending
        if self._usage.progress >= 1:
            return {"outcome": "success", "message": f"The server confirms it: {goal.tracker}."}
        if goal.ending.success:
            message = f"The bots reported success, but the server disagrees: {goal.tracker}."
            return {"outcome": "failure", "code": "unconfirmed", "message": message}
        if goal.ending.outcome is GoalOutcome.COST_LIMIT and goal.limits.max_cost != own_limit:
            raise TrialAborted("stopped", "cost_limit", "The experiment has reached max_cost.")
        ending = goal.ending
        return {"outcome": "failure", "code": ending.outcome.value, "message": ending.message}

    def _count(self) -> None:
        self._goal = goal = self._fleet.stores.goals.get(self._goal.id) or self._goal
        self._note(
            turns=sum(goal.turns.values()),
            model_calls=goal.spend.calls,
            input_tokens=goal.spend.input_tokens,
            output_tokens=goal.spend.output_tokens,
            cost=None if goal.spend.unpriced_calls else goal.spend.cost,
        )

    def _note(self, **facts: Any) -> None:
        self._usage = self._usage.but(**facts)

    def _account(self, facts: dict[str, Any]) -> tuple[TrialVerdict, Detail]:
        self._count()
        fleet, goal = self._fleet, self._goal
        moments = [
            TrajectoryEntry(bot=bot, **dict(entry))
            for bot in goal.brains
            for entry in fleet.memory(bot)
            if entry.time >= _to_the_millisecond(goal.given_at)
        ]
        moments.sort(key=lambda moment: moment.time)
        results = [moment.data for moment in moments if moment.kind == Kind.RESULT]
        faults = [data for data in results if data["code"] in _OUR_FAULTS]
        if faults and facts["outcome"] in ("success", "failure"):
            facts = {"outcome": "lost", "code": "job_crashed", "message": faults[0]["message"]}
        verdict = TrialVerdict(
            **facts,
            **self._usage.model_dump(),
            bots=len(goal.brains),
            jobs=len(results),
            # The last job is cancelled when the trial ends.
            failed_jobs=Counter(
                d["code"] for d in results if d["code"] not in (None, Code.CANCELLED)
            ),
            deaths=sum(moment.data.get("event") == "death" for moment in moments),
            tick_rate=self._tick_rate,
            curve=tuple(self._curve),
        )
        calls = [call for bot in goal.brains for call in fleet.calls(bot)]
        calls = sorted((c for c in calls if c.goal_id == goal.id), key=lambda call: call.time)
        dumped = tuple(call.model_dump(mode="json") for call in calls)
        starts = {
            job.order.id: job.start_tick - self._first_tick
            for job in fleet.stores.jobs.get_many([data["job_id"] for data in results])
            if job and job.start_tick is not None
        }
        return verdict, Detail(trajectory=tuple(moments), calls=dumped, start_ticks=starts)


def _to_the_millisecond(moment: datetime) -> datetime:
    return moment.replace(microsecond=moment.microsecond // 1000 * 1000)
