"""Waits until a starting fleet's thinking loop and web pages answer, or have died."""

import sys
import time
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException

from minefleet.errors import SetupError
from minefleet.local.home import WEB_PAGES, Home, HomeRecord
from minefleet.local.joining import running_record
from minefleet.store.database import Database, connected
from minefleet.store.loop_states import LoopStateStore

_PATIENCE = 30


def await_services(home: Home, host: str) -> None:
    """So that the printed addresses work. A fleet whose pages are slow or broken still runs."""
    record, give_up = home.read(), time.monotonic() + _PATIENCE
    waiting = [name for name in ("thinking", *WEB_PAGES) if name in record.processes]
    with connected(record.redis_url, record.name) as database:
        while waiting and time.monotonic() < give_up:
            record = running_record(home)
            if "thinking" in record.failing:
                raise SetupError(home.describe_failure(record, "thinking"))
            if waiting[0] in record.failing or _answers(waiting[0], record, database, host):
                waiting.pop(0)
            else:
                time.sleep(0.05)
    for name in waiting:
        print(f"{name} does not answer yet. The log is {home.log(name)}.", file=sys.stderr)


def _answers(name: str, record: HomeRecord, database: Database, host: str) -> bool:
    if name == "thinking":
        return LoopStateStore(database).is_alive(record.passwords["lease"])
    # The dashboard listens before it does its imports, so an open port proves nothing.
    with (
        suppress(OSError, HTTPException),
        closing(HTTPConnection(host, record.ports[name], timeout=5)) as connection,
    ):
        connection.request("GET", "/healthcheck")
        connection.getresponse().read()
        return True
    return False
