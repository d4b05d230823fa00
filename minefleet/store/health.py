"""Whether a Redis is set up so that the promises of a job can hold."""

import json
from typing import Literal

from redis import ResponseError

from minefleet.errors import FleetUnavailable
from minefleet.models.state import Record
from minefleet.store.database import Database, needed_rights, without_password

# One of each kind that a fleet uses. K stands for a key of the fleet, and C for a channel.
_COMMANDS = (
    *("GET K", "SET K 1", "MGET K", "DEL K", "EXISTS K", "EXPIRE K 1", "RENAME K K", "SCAN 0"),
    *("HSET K a 1", "HGETALL K", "RPUSH K a", "LRANGE K 0 1", "BRPOP K 1", "SADD K a"),
    *("SMEMBERS K", "ZADD K 0 a", "ZRANGE K 0 1", "XADD K * a 1", "XREAD STREAMS K 0"),
    *("MULTI", "WATCH K", "TIME", "PING", "PUBLISH C a", "SUBSCRIBE C", "PSUBSCRIBE C"),
)


class RedisFinding(Record):
    topic: Literal["eviction", "persistence", "rights"]
    level: Literal["ok", "warning", "error"]
    """No fleet starts on a Redis with an error."""
    message: str


def check_redis(database: Database) -> list[RedisFinding]:
    """One finding for each topic. It writes nothing. Raises FleetUnavailable without an answer."""
    with database.explained():
        return [check_eviction(database), _check_persistence(database), _check_rights(database)]


def require_safe_redis(database: Database) -> list[str]:
    """Raises FleetUnavailable if there is an error. Returns the warnings."""
    findings = check_redis(database)
    if errors := [found.message for found in findings if found.level == "error"]:
        raise FleetUnavailable(" ".join(errors))
    return [found.message for found in findings if found.level == "warning"]


def eviction_error(database: Database, policy: str) -> str:
    return (
        f"Redis at {without_password(database.url)} has maxmemory-policy {policy}. When it is "
        "full it deletes job records, and a job can then run twice, so no job is accepted or "
        "started. Set `maxmemory-policy noeviction`."
    )


def check_eviction(database: Database) -> RedisFinding:
    policy = database.info("memory").get("maxmemory_policy")
    if policy is None:
        message = (
            "Redis does not say whether it evicts keys. Allow its user INFO (+info), or make sure "
            "yourself that it has `maxmemory-policy noeviction`."
        )
        return RedisFinding(topic="eviction", level="warning", message=message)
    if policy != "noeviction":
        return RedisFinding(
            topic="eviction", level="error", message=eviction_error(database, policy)
        )
    return RedisFinding(topic="eviction", level="ok", message="Redis evicts no keys.")


def _check_persistence(database: Database) -> RedisFinding:
    match database.durability:
        case "never":
            message = (
                "This Redis keeps no append-only file, so after a crash it may lose jobs or let "
                "one run again. Give it `appendonly yes` and `appendfsync always`."
            )
        case "unknown":
            message = (
                "Redis does not say whether it saves to disk. Allow its user INFO (+info), or make "
                "sure yourself that it has `appendonly yes`."
            )
        case _:
            return RedisFinding(topic="persistence", level="ok", message="Redis has appendonly on.")
    return RedisFinding(topic="persistence", level="warning", message=message)


def _check_rights(database: Database) -> RedisFinding:
    keys = database.keys
    # Celery's own channel, to which it subscribes as a pattern. Redis allows a pattern only to a
    # user who has that very pattern, or all channels.
    number = database.redis.get_connection_kwargs().get("db", 0)
    names = {"K": keys.job("probe"), "C": f"{keys.celery_prefix}/{number}.celery.pidbox"}
    commands = [[names.get(word, word) for word in command.split()] for command in _COMMANDS]
    try:
        denied = database.script("rights", [], [json.dumps(commands)])
    except ResponseError as error:
        if "acl_check_cmd" in str(error):
            message = "This Redis is older than version 7. Upgrade it."
            return RedisFinding(topic="rights", level="error", message=message)
        denied = ["EVALSHA", "SCRIPT LOAD"]
    if not denied:
        return RedisFinding(
            topic="rights", level="ok", message="The Redis user has the required permissions."
        )
    only_channels = set(denied) <= {"PUBLISH", "SUBSCRIBE", "PSUBSCRIBE"}
    message = (
        f"The user of Redis at {without_password(database.url)} may not use the "
        f"{'channels' if only_channels else 'commands or keys'} that a fleet needs "
        f"({', '.join(denied[:6])}). {needed_rights(keys.fleet)}"
    )
    return RedisFinding(topic="rights", level="error", message=message)
