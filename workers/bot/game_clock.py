"""The bridge's game clock, as the worker knows it from the latest answer."""

import time

from .wire.envelope import ClockReading


class GameClock:
    def __init__(self) -> None:
        self._latest = ClockReading(ms=0, speed=1, pacing="free", world=None), time.monotonic()

    @property
    def reading(self) -> ClockReading:
        return self._latest[0]

    @property
    def speed(self) -> float:
        """Game seconds in a second. 0 while the world drives the clock, since nobody can tell."""
        return self.reading["speed"] if self.reading["pacing"] == "free" else 0

    def note(self, reading: ClockReading) -> None:
        # The answers of two threads can overtake each other.
        if reading["ms"] >= self.reading["ms"]:
            self._latest = reading, time.monotonic()

    def milliseconds(self) -> float:
        reading, read_at = self._latest
        return reading["ms"] + 1000 * (time.monotonic() - read_at) * self.speed
