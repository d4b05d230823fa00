"""The connection to a fleet's Redis."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from typing import Any
from urllib.parse import urlsplit

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from minefleet.errors import BadInput, FleetUnavailable, NewerFormat
from minefleet.store.keys import Keys

FORMAT = 1
LONGEST_BLOCK = 2.0
"""Seconds for one blocking read, well inside the socket's own time limit."""


def without_password(url: str) -> str:
    scheme, _, rest = url.partition("://")
    address = rest.rpartition("@")[2].partition("?")[0]
    return f"{scheme}://{address}"


class Database:
    def __init__(self, url: str, fleet: str) -> None:
        try:
            if not urlsplit(url).hostname and not url.startswith("unix:"):
                raise ValueError("no host")
            # Typed loosely: redis-py declares every reply as possibly awaitable.
            self.redis: Any = redis.Redis.from_url(
                url,
                decode_responses=True,
                socket_connect_timeout=3,
                socket_timeout=10,
                # The library must not repeat a write behind our back. Callers retry what is safe.
                retry=Retry(NoBackoff(), 0),
            )
        except ValueError:
            raise BadInput(
                "The Redis URL is not valid. It looks like redis://:PASSWORD@HOST:6379/0."
            ) from None
        self.url = url
        self.keys = Keys(fleet)

    def check_format(self) -> bool:
        """Whether the fleet exists. Refuses one that a later minefleet wrote."""
        with self.explained():
            found = self.redis.get(self.keys.format)
        if found is not None and int(found) > FORMAT:
            raise NewerFormat(f"The fleet in {without_password(self.url)}", int(found), FORMAT)
        return found is not None

    def create(self) -> None:
        if not self.check_format():
            self.redis.set(self.keys.format, FORMAT)

    def script(self, name: str, keys: Sequence[str], arguments: Sequence[Any]) -> Any:
        return self.redis.register_script(_source(name))(keys, arguments)

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turns Redis's errors into ours."""
        where = without_password(self.url)
        try:
            yield
        except redis.AuthenticationError:
            raise FleetUnavailable(
                f"Redis at {where} refused the password. Mend the password in the Redis URL."
            ) from None
        except (redis.ConnectionError, redis.TimeoutError, redis.InvalidResponse):
            raise FleetUnavailable(
                f"Redis at {where} does not answer. Start the fleet with `minefleet up`, "
                "or check MINEFLEET_REDIS_URL."
            ) from None
        except redis.RedisError as error:
            raise FleetUnavailable(
                f"Redis at {where} refused a command: {error}. Check its log, disk and memory."
            ) from None

    def close(self) -> None:
        self.redis.close()


@cache
def _source(name: str) -> str:
    return (files("minefleet.store") / "scripts" / f"{name}.lua").read_text()
