"""Lets a replay's world run up to a tick, and no further."""

import time
from collections.abc import Callable

from minefleet.errors import ServerUnavailable
from minefleet.fleet import Fleet
from minefleet.game.facts import TICKS_PER_SECOND

from ..execution.judge import Judge

_STALL_SECONDS = 120
_WATCHED_STRIDES = 10
"""In a second, so that the bots move smoothly on the dashboard."""


class ReplayClock:
    """Counts from the trial's start. Only the practice world can be held at a tick."""

    def __init__(self, fleet: Fleet, judge: Judge, is_lockstep: bool, speed: float | None) -> None:
        """The world stays in lockstep at any `speed`, which therefore changes no result."""
        self.now = 0
        self._fleet = fleet
        self._judge = judge
        self._is_lockstep = is_lockstep
        self._rate = speed and speed * TICKS_PER_SECOND
        self._first = judge.game_time()
        self._due = time.monotonic()
        if is_lockstep:
            judge.run_until(self._first)

    def advance(self, tick: int, is_busy: Callable[[], bool]) -> None:
        """Returns early when the last job ends, so that the next can start in the same tick."""
        before = self.now
        if self._rate:
            tick = min(tick, before + max(1, round(self._rate / _WATCHED_STRIDES)))
        if is_busy():
            self._run(tick, is_busy)
        elif self._is_lockstep:
            # With no job the world stands still. The limit keeps a reflex from running further.
            self._judge.run_until(self._first + before)
            self._read()
            if tick > self.now:
                self._fleet.console(f"tick step {tick - self.now}")
        else:
            self._run(tick, lambda: True)
        self._read()
        if self._rate:
            self._due = max(self._due + (self.now - before) / self._rate, time.monotonic())
            time.sleep(max(0, self._due - time.monotonic()))

    def settle(self, is_busy: Callable[[], bool]) -> None:
        """Waits until the bots have done all that they can do in this tick."""
        if self._is_lockstep and is_busy():
            self._run(self.now, is_busy)

    def _run(self, tick: int, goes_on: Callable[[], bool]) -> None:
        give_up = time.monotonic() + _STALL_SECONDS
        while not self._has_reached(tick) and goes_on():
            if time.monotonic() > give_up:
                raise ServerUnavailable(f"The world has stood still for {_STALL_SECONDS} s.")

    def _has_reached(self, tick: int) -> bool:
        if self._is_lockstep:
            return self._judge.run_until(self._first + tick)
        time.sleep(1 / TICKS_PER_SECOND)
        self._read()
        return self.now >= tick

    def _read(self) -> None:
        self.now = self._judge.game_time() - self._first
