"""Totals over the fleet's whole life, for metrics. `finish.lua` counts the jobs."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field

from redis import RedisError

from minefleet.store.database import Database

DURATION_BOUNDS = (0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300, 900, 3600)
"""Seconds. A job is counted under the first that it does not exceed, or under `inf`."""


@dataclass
class Durations:
    counts: dict[float, int] = field(default_factory=dict)
    """By bound, each job under one."""
    seconds: float = 0


@dataclass
class Totals:
    outcomes: dict[tuple[str, ...], int] = field(default_factory=dict)
    """By action, status and code."""
    durations: dict[str, Durations] = field(default_factory=lambda: defaultdict(Durations))
    """By action, of the jobs that started."""
    restarts: dict[tuple[str, ...], int] = field(default_factory=dict)
    """By part and bot."""


class Counters:
    def __init__(self, database: Database) -> None:
        self._redis = database.redis
        self._key = database.keys.counters

    def count_restart(self, part: str, bot: str = "") -> bool:
        """False when Redis does not answer, which must not hold up a restart."""
        with suppress(RedisError):
            return bool(self._redis.hincrby(self._key, f"restarts:{part}:{bot}"))
        return False

    def totals(self) -> Totals:
        totals = Totals()
        for name, value in sorted(self._redis.hgetall(self._key).items()):
            match name.split(":"):
                case ["jobs", *labels]:
                    totals.outcomes[tuple(labels)] = int(value)
                case ["took", action, bound]:
                    totals.durations[action].counts[float(bound)] = int(value)
                case ["seconds", action]:
                    totals.durations[action].seconds = float(value)
                case ["restarts", *labels]:
                    totals.restarts[tuple(labels)] = int(value)
        return totals
