"""This worker's part in game time: it sets the fleet's clock, and in lockstep holds the world."""

import math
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
_ROSTER_SECONDS = 0.25
_FREE_SECONDS = 5
"""While the bridge's clock runs by itself."""


class PaceKeeper:
    def __init__(self, stores: BotStores, connection: GameConnection) -> None:
        self._stores = stores
        self._connection = connection
        self._clock = FleetClock(stores.database)
        self._lockstep = LockstepStore(stores.database)
        self._lock = threading.Lock()
        self._changed = connection.pace_changed
        self._is_in_job = False
        self._fleet: FleetActivity = "idle"
        self._published: object = None
        self._bots: list[str] = []
        self._listed_at = -math.inf
        self._first_seen: dict[str, float] = {}

    def watch(self) -> None:
        while True:
            is_driven = self._driven_bridge() is not None
            self._changed.wait(_LOOK_SECONDS[self._fleet] if is_driven else _FREE_SECONDS)
            self._changed.clear()
            self.refresh()

    @contextmanager
    def deciding(self) -> Iterator[None]:
        """In lockstep, time passes within this only while a call to the bridge waits for it."""
        try:
            self._is_in_job = True
            with self._lock, suppress(BridgeError):
                if bridge := self._driven_bridge():
                    bridge.pace(in_job=True, fleet=self._fleet)
            yield
        finally:
            self._is_in_job = False
            self.refresh()

    def refresh(self) -> None:
        """Tells the bridge what the fleet is doing, and the fleet what time it is."""
        with self._lock, suppress(BridgeError):
            before, self._fleet = self._fleet, "idle"
            if bridge := self._driven_bridge():
                # Without Redis the bridge must still hear that a job has ended.
                with suppress(RedisError):
                    if bridge.clock.reading["pacing"] == "lockstep":
                        self._fleet = self._activity()
                bridge.pace(in_job=self._is_in_job, fleet=self._fleet)
            if _LOOK_SECONDS[self._fleet] < _LOOK_SECONDS[before]:
                self._changed.set()
        self.publish_time()

    def note_start(self, job_id: str) -> None:
        """In lockstep, so that a replay can start the job at the same tick."""
        reading = bridge.clock.reading if (bridge := self._driven_bridge()) else None
        if reading and reading["pacing"] == "lockstep" and (world := reading["world"]):
            with suppress(RedisError):
                self._stores.jobs.note_start_tick(job_id, world["ticks"])

    def publish_time(self) -> None:
        with self._lock, suppress(RedisError):
            if not (session := self._connection.session):
                self._published = None
                return
            reading = session.bridge.clock.reading
            if (news := reading["world"] or reading["speed"]) == self._published:
                return
            if world := reading["world"]:
                seconds = world["ticks"] / TICKS_PER_SECOND
                is_lockstep = reading["pacing"] == "lockstep"
                self._clock.follow(world["timeline"], seconds, lockstep=is_lockstep)
            else:
                self._clock.run_at(reading["speed"])
            self._published = news

    def _driven_bridge(self) -> Bridge | None:
        session = self._connection.session
        return session.bridge if session and not session.bridge.clock.speed else None

    def _activity(self) -> FleetActivity:
        stores, now = self._stores, time.monotonic()
        if now - self._listed_at > _ROSTER_SECONDS:
            self._bots, self._listed_at = [bot.name for bot in stores.roster.bots()], now
        bots = self._bots or [stores.bot]
        pending = self._lockstep.pending(bots, stores.jobs)
        waited_for = pending.starting | pending.unattended
        self._first_seen = {one: self._first_seen.get(one, now) for one in waited_for}
        fresh = {one for one, seen in self._first_seen.items() if now - seen < _PATIENCE_SECONDS}
        if fresh & pending.starting:
            return "starting"
        if fresh or pending.thinking:
            return "thinking"
        return "waiting" if stores.bot in pending.resting else "idle"
