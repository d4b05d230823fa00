"""A trial's clock, which does not charge a policy for the speed of its provider."""

import threading
import time
from collections.abc import Callable

from minefleet.control import Pause

from ...thinking.pause import ThinkingPause


class TrialClock(ThinkingPause):
    """Stands still while a bot thinks and none works. If it stood whenever one thought, a slow
    model's teammates would work for free."""

    def __init__(self, is_work_going_on: Callable[[], bool], world: Pause | None) -> None:
        super().__init__(self._begin, self._end)
        self._is_work_going_on = is_work_going_on
        self._world = world
        self._tally = threading.Lock()
        self._is_thinking = False
        self._stood_since: tuple[float, float] | None = None
        self._stood = self._stood_wall = 0.0

    @property
    def seconds(self) -> float:
        self._add_up()
        return self._stood

    @property
    def wall_seconds(self) -> float:
        self._add_up()
        return self._stood_wall

    def _add_up(self) -> None:
        with self._tally:
            now = self.now(), time.monotonic()
            if self._stood_since is not None:
                self._stood += now[0] - self._stood_since[0]
                self._stood_wall += now[1] - self._stood_since[1]
            stands = self._is_thinking and not self._is_work_going_on()
            self._stood_since = now if stands else None

    def _begin(self) -> None:
        self._note(is_thinking=True)
        if self._world:
            self._world.hold()

    def _end(self) -> None:
        if self._world:
            self._world.release()
        self._note(is_thinking=False)

    def _note(self, *, is_thinking: bool) -> None:
        self._is_thinking = is_thinking
        self._add_up()
