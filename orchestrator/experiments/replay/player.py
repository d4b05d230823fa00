"""Sends a trial's recorded jobs to a fleet that stands at its start, each at its own tick."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing

from minefleet.dispatch import Dispatcher
from minefleet.fleet import Fleet
from minefleet.game.facts import TICKS_PER_SECOND
from minefleet.models.results import Status
from minefleet.store.memory import Kind

from ..execution.play import LOOK_TICKS, judge_for
from ..execution.trial_goal import trial_goal
from .comparison import Replay, ReplayedStep, compare, verdict_of
from .recording import Recording
from .steps import RecordedStep
from .world_clock import ReplayClock

_MOST_QUEUED = 40
"""For one bot."""
_STARTING_SECONDS = 5
_STOPPING_SECONDS = 1


class ReplayPlayer:
    def __init__(
        self,
        fleet: Fleet,
        recording: Recording,
        speed: float | None,
        on_step: Callable[[ReplayedStep], object],
    ) -> None:
        self._fleet, self._jobs = fleet, fleet.stores.jobs
        self._recording, self._script = recording, recording.script
        self._on_step = on_step
        team, tracker = recording.spec.team, trial_goal(fleet, recording.spec).tracker
        assert tracker
        self._judge = judge_for(fleet, tracker, team)
        self._clock = ReplayClock(fleet, self._judge, not recording.server, speed)
        self._waiting = {
            bot: deque(step for step in self._script.steps if step.job.bot == bot) for bot in team
        }
        self._sent: dict[str, deque[RecordedStep]] = {bot: deque() for bot in team}
        self._cut_at: dict[int, int] = {}
        """By the numbers of the steps that are still to be cancelled."""
        self._ended: dict[int, ReplayedStep] = {}
        self._score = 0.0
        self._is_judged = False

    def run(self) -> Replay:
        clock = self._clock
        # It takes the jobs as they were recorded, with their ids. The workers check them.
        with closing(Dispatcher(self._fleet.database, self._jobs)) as dispatcher:
            while not self._is_judged or self._has_steps_left():
                self._collect()
                has_sent = self._send(dispatcher)
                if has_sent:
                    clock.settle(self._is_busy)
                    continue
                self._look()
                if not self._cut() and (not self._is_judged or self._has_steps_left()):
                    clock.advance(min(self._coming_ticks()), self._is_busy)
        self._judge.close()
        attempt = self._recording.attempt
        return Replay(
            experiment=attempt.experiment,
            trial=str(attempt.slot),
            cautions=tuple(self._recording.cautions()),
            steps=tuple(self._ended[number] for number in sorted(self._ended)),
            recorded=verdict_of(attempt.progress),
            replayed=verdict_of(self._score),
        )

    def _has_steps_left(self) -> bool:
        return len(self._ended) < len(self._script.steps)

    def _is_busy(self) -> bool:
        return any(self._jobs.has_any(bot) for bot, sent in self._sent.items() if sent)

    def _coming_ticks(self) -> Iterator[int]:
        """At which something has to be done. The looks fall on the same ticks as the trial's."""
        now = self._clock.now
        starts = [steps[0].start for steps in self._waiting.values() if steps]
        yield now - now % LOOK_TICKS + LOOK_TICKS
        yield from (at for at in (*starts, *self._cut_at.values(), self._script.end) if at > now)

    def _collect(self) -> None:
        for sent in self._sent.values():
            while sent and (result := self._fleet.job(sent[0].job.id).result()).status.final:
                step = sent.popleft()
                self._cut_at.pop(step.number, None)
                self._ended[step.number] = compare(step, result, is_timed=self._script.is_timed)
                self._on_step(self._ended[step.number])
                if sent:
                    self._show_thoughts(sent[0])

    def _send(self, dispatcher: Dispatcher) -> bool:
        """In one step, so that the jobs of one tick start together."""
        due, firsts = [], []
        for bot, waiting in self._waiting.items():
            sent = self._sent[bot]
            while waiting and self._is_due(waiting[0], sent):
                step = waiting.popleft()
                if not sent:
                    self._show_thoughts(step)
                    firsts.append(step)
                if step.is_cut:
                    self._cut_at[step.number] = self._cutting_tick(step)
                sent.append(step)
                due.append(step.job)
        dispatcher.queue(due, ids_are_known=True)
        for step in firsts:
            self._await_start(step)
        return bool(due)

    def _is_due(self, step: RecordedStep, sent: deque[RecordedStep]) -> bool:
        if not sent:
            return step.start <= self._clock.now and step.after <= self._ended.keys()
        # The world waits for a queued job, as it did for the policy that chose this one.
        follows_at_once = step.start <= sent[-1].start + sent[-1].ticks
        return self._script.is_timed and follows_at_once and len(sent) < _MOST_QUEUED

    def _await_start(self, step: RecordedStep) -> None:
        """Or a teammate's job would move the world on before the worker has heard of this one."""
        give_up, roster = time.monotonic() + _STARTING_SECONDS, self._fleet.stores.roster
        while self._jobs.statuses([step.job.id]) == [Status.QUEUED]:
            if roster.status(step.job.bot).reflex or time.monotonic() > give_up:
                return
            time.sleep(0.002)

    def _cutting_tick(self, step: RecordedStep) -> int:
        script = self._script
        if script.is_timed:
            return max(step.start, min(step.start + step.ticks, script.end))
        if step.is_last and self._recording.attempt.outcome == "success":
            # It was cancelled because the task was solved, which may now take a little longer.
            return script.end + round(self._recording.spec.task.max_seconds * TICKS_PER_SECOND)
        return self._clock.now + step.ticks

    def _cut(self) -> bool:
        """Cancels the jobs whose time has come. Whether there were any."""
        is_solved = self._score >= 1 and not self._script.is_timed
        due = [
            step
            for step in (sent[0] for sent in self._sent.values() if sent)
            if (at := self._cut_at.get(step.number)) is not None
            and (at <= self._clock.now or (is_solved and step.is_last))
        ]
        for step in due:
            del self._cut_at[step.number]
            self._jobs.cancel(step.job)
        for step in due:
            self._jobs.await_end(step.job.id, _STOPPING_SECONDS)
        return bool(due)

    def _look(self) -> None:
        """As in a trial, the first look that shows success decides."""
        script, now = self._script, self._clock.now
        # Jobs that have fallen behind their record may finish first.
        is_on_time = script.is_timed and not any(one.differences for one in self._ended.values())
        is_last = now >= script.end and (is_on_time or not self._has_steps_left())
        is_due = is_last or now % LOOK_TICKS == 0 or self._recording.server
        if is_due and not self._is_judged:
            self._score = self._judge.progress(is_last=is_last)
            self._is_judged = is_last or self._score >= 1

    def _show_thoughts(self, step: RecordedStep) -> None:
        """For the dashboard."""
        for entry in step.thoughts:
            self._fleet.stores.memory.add(entry.bot, Kind(entry.kind), entry.text, entry.data)
