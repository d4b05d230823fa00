"""Paces the fleet's logins, for servers that allow one connection every few seconds."""

from minefleet.store.database import Database, Store

THROTTLED_INTERVAL = 4.5
"""Bukkit's and Paper's default throttle is 4 s."""
_REMEMBERED_SECONDS = 3600


class JoinPacer(Store):
    def __init__(self, database: Database, interval: float) -> None:
        super().__init__(database)
        self._interval = interval

    def take_turn(self) -> bool:
        throttled = self._redis.exists(self._keys.join_throttled)
        interval = max(self._interval, THROTTLED_INTERVAL if throttled else 0)
        if not interval:
            return True
        milliseconds = max(1, round(interval * 1000))
        return bool(self._redis.set(self._keys.join_turn, 1, nx=True, px=milliseconds))

    def note_throttle(self) -> None:
        """The server counts a refused login too, so the next turn starts from now."""
        self._redis.set(self._keys.join_turn, 1, px=round(THROTTLED_INTERVAL * 1000))
        self._redis.set(self._keys.join_throttled, 1, ex=_REMEMBERED_SECONDS)
