"""The fleet's game time, for the limits of goals, trials and episodes. The workers set it."""

import time
from collections.abc import Mapping

from minefleet.store.database import Store


class FleetClock(Store):
    def now(self) -> float:
        """In game seconds. It is Unix time in a fleet that has only run at the normal rate."""
        return seconds_on(self._redis.hgetall(self._keys.clock))

    def is_lockstep(self) -> bool:
        return bool(self._redis.hget(self._keys.clock, "lockstep") == "1")

    def run_at(self, speed: float) -> None:
        self._database.script("clock", [self._keys.clock], [f"{speed:g}", 0, "", 0])

    def follow(self, timeline: str, seconds: float, *, lockstep: bool) -> None:
        """For a world that counts its own time. The clock stands until the next call."""
        self._database.script("clock", [self._keys.clock], [0, int(lockstep), timeline, seconds])


def seconds_on(clock: Mapping[str, str]) -> float:
    """From the clock's hash, for a reader that fetches it along with something else."""
    if not clock:
        return time.time()
    return float(clock["seconds"]) + (time.time() - float(clock["at"])) * float(clock["speed"])
