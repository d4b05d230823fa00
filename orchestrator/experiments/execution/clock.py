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
        self._stood_since: float | None = None
        self._stood = 0.0

    @property
    def seconds(self) -> float:
        with self._tally:
            now = time.monotonic()
            if self._stood_since is not None:
                self._stood += now - self._stood_since
            stands = self._is_thinking and not self._is_work_going_on()
            self._stood_since = now if stands else None
            return self._stood

    def _begin(self) -> None:
        self._note(is_thinking=True)
        if self._world:
            self._world.hold()

    def _end(self) -> None:
        if self._world:
            self._world.release()
        self._note(is_thinking=False)

    def _note(self, *, is_thinking: bool) -> float:
        self._is_thinking = is_thinking
        return self.seconds
