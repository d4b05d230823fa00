"""Pauses a fleet's world, with its bots' own physics."""

import math
import secrets
import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from redis import RedisError

from minefleet.control.errors import NotSupported, RequestTimeout, Unreachable
from minefleet.fleet import Fleet
from minefleet.store.pauses import WISH_SECONDS, PauseState, PauseStore
from minefleet.store.roster import Roster

_ANSWER_SECONDS = 20


class Pause:
    """One holder's wish that the world stand still.

    The world is frozen while anyone holds it, except while a bot of the fleet is at work: so a
    holder may go on sending jobs. A hold lapses seconds after its process has died.
    """

    def __init__(self, fleet: Fleet) -> None:
        self._database = fleet.database
        self._pauses = PauseStore(self._database)
        self._roster = Roster(self._database)
        self._name = secrets.token_hex(8)
        self._renewal: _Renewal | None = None

    @property
    def is_held(self) -> bool:
        return self._renewal is not None and self._renewal.is_alive()

    @property
    def is_paused(self) -> bool:
        with self._database.explained():
            return self._pauses.tell("look").world == "frozen"

    def hold(self, at_most: float = math.inf) -> bool:
        """Whether the world is now paused: it is not while a bot is at work. Raises NotSupported
        when no worker can pause it. The hold ends by itself after `at_most` seconds."""
        self._stop_renewing()
        self._renewal = _Renewal(self._pauses, self._name, at_most, self)
        try:
            with self._database.explained():
                asked = self._pauses.tell("hold", self._name).asked
                self._renewal.start()
                return self._await_workers(asked)
        except BaseException:
            self._stop_renewing()
            with suppress(RedisError):
                self._pauses.tell("release", self._name)
            raise

    def release(self) -> bool:
        """Whether the world is still paused, as it is when someone else holds it."""
        if not self._stop_renewing():
            return self.is_paused
        with self._database.explained():
            return self._await_workers(self._pauses.tell("release", self._name).asked)

    @contextmanager
    def held(self) -> Iterator[None]:
        self.hold()
        try:
            yield
        finally:
            self.release()

    def _stop_renewing(self) -> bool:
        renewal, self._renewal = self._renewal, None
        if renewal:
            renewal.stop()
        return renewal is not None

    def _await_workers(self, asked: int) -> bool:
        give_up = time.monotonic() + _ANSWER_SECONDS
        while True:
            state = self._pauses.tell("look")
            online = [bot.name for bot in self._roster.statuses() if bot.online]
            if all(state.answered_by(bot) >= asked for bot in online):
                if state.world == state.wanted:
                    return state.world == "frozen"
                if online and all(map(state.problem_of, online)):
                    return self._despite_problems(state, online[0])
            if time.monotonic() > give_up:
                if not online:
                    raise Unreachable("No bot is in the game, so none can pause or resume it.")
                raise RequestTimeout(f"The workers did not answer within {_ANSWER_SECONDS} s.")
            time.sleep(0.005 if online else 0.1)

    def _despite_problems(self, state: PauseState, bot: str) -> bool:
        if self._renewal:
            raise NotSupported(f"The world cannot be paused. {state.problem_of(bot)}")
        return state.world != "running"


class _Renewal(threading.Thread):
    def __init__(self, pauses: PauseStore, name: str, at_most: float, holder: Pause) -> None:
        super().__init__(name="pause", daemon=True)
        self._pauses = pauses
        self._holder_name = name
        self._until = time.monotonic() + at_most
        self._is_over = threading.Event()
        # A holder that was dropped without a word must not keep the world frozen.
        self._on_drop = weakref.finalize(holder, self._is_over.set)

    def run(self) -> None:
        while not self._is_over.wait(WISH_SECONDS / 6) and time.monotonic() < self._until:
            with suppress(RedisError):
                self._pauses.tell("renew", self._holder_name)

    def stop(self) -> None:
        self._on_drop()
        if self.is_alive():
            self.join()
