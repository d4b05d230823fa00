"""The connection to a fleet's Redis."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache, cached_property, wraps
from importlib.resources import files
from typing import Any, Concatenate, Literal, ParamSpec, TypeVar
from urllib.parse import urlsplit

import redis
from redis.backoff import NoBackoff
from redis.exceptions import NoPermissionError
from redis.retry import Retry

from minefleet.errors import BadInput, FleetUnavailable, NewerFormat
from minefleet.models.settings import Retention
from minefleet.store.keys import Keys

FORMAT = 1
LONGEST_BLOCK = 2.0
"""Seconds for one blocking read, well inside the socket's own time limit."""
_MAX_CONNECTIONS = 10_000
"""Each waiting thread holds one. redis-py would stop at 100; this is Redis's own default limit."""

_P = ParamSpec("_P")
_T = TypeVar("_T")


def without_password(url: str) -> str:
    scheme, _, rest = url.partition("://")
    address = rest.rpartition("@")[2].partition("?")[0]
    return f"{scheme}://{address}"


def needed_rights(fleet: str) -> str:
    return f"Grant them with `ACL SETUSER NAME ~minefleet:{fleet}:* &* +@all -@dangerous +info`."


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
                socket_keepalive=True,
                max_connections=_MAX_CONNECTIONS,
                # The library must not repeat a write behind our back. Callers retry what is safe.
                retry=Retry(NoBackoff(), 0),
            )
        except (ValueError, TypeError):
            raise BadInput(
                "The Redis URL is not valid. It looks like redis://:PASSWORD@HOST:6379/0."
            ) from None
        self.url = url
        self.keys = Keys(fleet)
        self._scripts: dict[str, Any] = {}

    def check_format(self) -> bool:
        """Whether the fleet exists. Refuses one that a later minefleet wrote."""
        with self.explained():
            found = self.redis.get(self.keys.format)
        NewerFormat.check(f"The fleet in {without_password(self.url)}", int(found or 0), FORMAT)
        return found is not None

    def require_fleet(self) -> None:
        if not self.check_format():
            raise FleetUnavailable(
                f"Redis at {without_password(self.url)} holds no fleet named {self.keys.fleet!r}. "
                "Start one with `minefleet up`, or set MINEFLEET_NAME."
            )

    def create(self) -> None:
        if not self.check_format():
            self.redis.set(self.keys.format, FORMAT)

    def script(self, name: str, keys: Sequence[str], arguments: Sequence[Any]) -> Any:
        if name not in self._scripts:
            self._scripts[name] = self.redis.register_script(_source(name))
        return self._scripts[name](keys, arguments)

    def info(self, section: str) -> dict[str, Any]:
        """Empty where INFO is denied."""
        try:
            return dict(self.redis.info(section))
        except redis.ResponseError:
            return {}

    @cached_property
    def durability(self) -> Literal["always", "soon", "never", "unknown"]:
        """When a write reaches the disk."""
        try:
            found = self.redis.config_get("append*")
        except redis.ResponseError:
            found = {}
        if "appendonly" not in found:
            # Hosted servers deny CONFIG. INFO says whether there is a log, but not when it syncs.
            is_on = self.info("persistence").get("aof_enabled")
            return "unknown" if is_on is None else "soon" if is_on else "never"
        if found["appendonly"] != "yes":
            return "never"
        return "always" if found.get("appendfsync") == "always" else "soon"

    def await_disk(self, hash_key: str) -> None:
        """Waits until the writes so far would survive a crash, where this Redis can say so."""
        if self.durability in ("soon", "unknown"):
            # WAITAOF speaks only of writes on its own connection, so one goes ahead of it.
            writes = self.redis.pipeline(transaction=False).hincrby(hash_key, "syncs")
            writes.execute_command("WAITAOF", 1, 0, 5000).execute(raise_on_error=False)

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turns Redis's errors into ours."""
        where = without_password(self.url)
        try:
            yield
        except redis.AuthenticationError:
            raise FleetUnavailable(
                f"Redis at {where} refused the password. Fix the password in the Redis URL."
            ) from None
        except (redis.ConnectionError, redis.TimeoutError, redis.InvalidResponse) as error:
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                raise FleetUnavailable(
                    f"The certificate of Redis at {where} is not trusted for that address. "
                    "For a private authority, add ?ssl_ca_certs=FILE to the Redis URL."
                ) from None
            raise FleetUnavailable(
                f"Redis at {where} does not answer. Start the fleet with `minefleet up`, "
                "or check MINEFLEET_REDIS_URL."
            ) from None
        except NoPermissionError as error:
            raise FleetUnavailable(
                f"The user of Redis at {where} lacks permissions: {str(error).rstrip('.')}. "
                f"{needed_rights(self.keys.fleet)}"
            ) from None
        except redis.RedisError as error:
            raise FleetUnavailable(
                f"Redis at {where} refused a command: {error}. Check its log, disk and memory."
            ) from None

    def close(self) -> None:
        self.redis.close()


@contextmanager
def connected(url: str, fleet: str) -> Iterator[Database]:
    """A connection for the length of the block, in which Redis's errors are turned into ours."""
    with closing(Database(url, fleet)) as database, database.explained():
        yield database


def explained(method: Callable[Concatenate[Any, _P], _T]) -> Callable[Concatenate[Any, _P], _T]:
    """Runs a method inside `self._database.explained()`."""

    @wraps(method)
    def call(self: Any, /, *arguments: _P.args, **options: _P.kwargs) -> _T:
        with self._database.explained():
            return method(self, *arguments, **options)

    return call


class Store:
    """The base of the classes that each keep one kind of record."""

    def __init__(self, database: Database) -> None:
        self._database, self._redis, self._keys = database, database.redis, database.keys

    def _hold(self, keys: Sequence[str], holder: str, seconds: float) -> bool:
        """Takes or renews leases, or with 0 seconds releases them. False if another has them."""
        return bool(self._database.script("hold", keys, [holder, round(seconds * 1000)]))


class ExpiringStore(Store):
    def __init__(self, database: Database, retention: Retention) -> None:
        super().__init__(database)
        self._most_entries = retention.memory_entries
        self._keep_seconds = round(retention.job_days * 24 * 3600)


@cache
def _source(name: str) -> str:
    """A line `-- include: a b` stands for the functions in `_a.lua` and `_b.lua`."""
    text = (files("minefleet.store") / "scripts" / f"{name}.lua").read_text()
    return re.sub(
        r"(?m)^-- include: (.+)$",
        lambda found: "".join(_source(f"_{part}") for part in found[1].split()),
        text,
    )
