"""A Redis of the fleet's own: on loopback, with a password, and synced to disk at every write."""

import json
import re
import time
from contextlib import suppress
from pathlib import Path

from minefleet.errors import FleetUnavailable, SetupError
from minefleet.local import toolchain
from minefleet.local.append_only_file import damage, repair_tail
from minefleet.local.processes import LOOPBACK, Child, end
from minefleet.models.settings import DEFAULT_FLEET
from minefleet.store.database import connected

_LONGEST_LOAD = 300


def redis_url(port: int, password: str) -> str:
    return f"redis://:{password}@{LOOPBACK}:{port}/0"


def start_redis(directory: Path, log: Path, port: int, password: str) -> Child:
    """Returns when Redis has loaded its data."""
    directory.mkdir(exist_ok=True)
    repair_tail(directory)
    program = toolchain.require(toolchain.REDIS)
    child = Child([program, "-"], log)
    settings = [
        f"bind {LOOPBACK}",
        f"port {port}",
        f"requirepass {password}",
        f"dir {json.dumps(str(directory), ensure_ascii=False)}",
        "appendonly yes",
        # A claim that a crash could undo would let a job start twice.
        "appendfsync always",
        'save ""',
    ]
    child.tell("\n".join(settings) + "\n", close=True)
    while child.alive and time.monotonic() < child.started + _LONGEST_LOAD:
        with suppress(FleetUnavailable), connected(redis_url(port, password), DEFAULT_FLEET) as db:
            db.redis.dbsize()
            return child
        time.sleep(0.02)
    end([child.id], 1)
    child.close()
    said = child.last_words()
    if re.search("append only file|AOF", said) and (problem := damage(directory, program)):
        raise SetupError(f"{problem} The log is {log}.")
    raise SetupError(f"Redis did not start:\n{said}")
