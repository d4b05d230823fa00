"""This worker's part in game time: it sets the fleet's clock, and in lockstep holds the world."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from redis import RedisError

from minefleet.game.facts import TICKS_PER_SECOND
from minefleet.store.game_clock import FleetClock
from minefleet.store.lockstep import LockstepStore

from ..bot.bridge import Bridge, BridgeError
from ..bot.wire.envelope import FleetActivity
from ..stores import BotStores
from .connection import GameConnection

_PATIENCE_SECONDS = 3
"""For a job or a goal to be taken up. Its worker or orchestrator may have frozen."""
_LOOK_SECONDS: dict[FleetActivity, float] = {
    "starting": 0.002,
    "thinking": 0.01,
    "waiting": 0.05,
    "idle": 0.25,
}


class PaceKeeper:
    def __init__(self, stores: BotStores, connection: GameConnection) -> None:
        self._stores = stores
        self._connection = connection
        self._clock = FleetClock(stores.database)
        self._lockstep = LockstepStore(stores.database)
        self._lock = threading.Lock()
        self._changed = threading.Event()
        self._is_in_job = False
        self._fleet: FleetActivity = "idle"
        self._published: object = None
        self._first_seen: dict[str, float] = {}

    def watch(self) -> None:
        while True:
            self._changed.wait(_LOOK_SECONDS[self._fleet])
            self._changed.clear()
            self.refresh()

    @contextmanager
    def deciding(self) -> Iterator[None]:
        """In lockstep, time passes within this only while a call to the bridge waits for it."""
        try:
            self._set_in_job(True)
            yield
        finally:
            self._set_in_job(False)

    def refresh(self) -> None:
        """Tells the bridge what the fleet is doing, and the fleet what time it is."""
        with self._lock, suppress(BridgeError, RedisError):
            if not (session := self._connection.session):
                self._fleet, self._published = "idle", None
            elif (reading := session.bridge.clock.reading)["pacing"] != "free":
                self._follow_world(session.bridge, reading["pacing"] == "lockstep")
            elif self._published != reading["speed"]:
                self._fleet = "idle"
                self._clock.run_at(reading["speed"])
                self._published = reading["speed"]

    def _set_in_job(self, is_in_job: bool) -> None:
        self._is_in_job = is_in_job
        self.refresh()
        if self._fleet != "idle":
            self._changed.set()

    def _follow_world(self, bridge: Bridge, is_lockstep: bool) -> None:
        self._fleet = "idle"
        if is_lockstep:
            # Without Redis the bridge must still hear that a job has begun or ended.
            with suppress(RedisError):
                self._fleet = self._activity()
        now = bridge.pace(in_job=self._is_in_job, fleet=self._fleet)
        if now and now != self._published:
            self._clock.follow(now.timeline, now.ticks / TICKS_PER_SECOND, lockstep=is_lockstep)
            self._published = now

    def _activity(self) -> FleetActivity:
        stores, now = self._stores, time.monotonic()
        bots = [bot.name for bot in stores.roster.bots()] or [stores.bot]
        pending = self._lockstep.pending(bots, stores.jobs)
        waited_for = pending.starting | pending.unattended
        self._first_seen = {one: self._first_seen.get(one, now) for one in waited_for}
        fresh = {one for one, seen in self._first_seen.items() if now - seen < _PATIENCE_SECONDS}
        if fresh & pending.starting:
            return "starting"
        if fresh or pending.thinking:
            return "thinking"
        return "waiting" if stores.bot in pending.resting else "idle"
