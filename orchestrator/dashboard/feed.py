"""Server-sent events. The fleet is read once for all who watch, and not at all for nobody."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import suppress
from functools import partial
from threading import Lock
from typing import Generic, TypeVar

from fastapi.sse import ServerSentEvent
from pydantic_core import to_json

from minefleet.errors import BadInput, FleetUnavailable
from minefleet.fleet import Fleet

from ..experiments.results_reader import ResultsReader
from . import views

_BEAT_SECONDS = 0.4
_CACHE_FACTOR = 4
"""A reading is kept for this many times as long as it took, so a large fleet is read less often."""
_MAX_CACHE_SECONDS = 3
_FIRST_ENTRIES = 12

_T = TypeVar("_T")
_Parts = dict[tuple[str, str], str]
"""JSON, by the event's name and its subject."""


class _CachedValue(Generic[_T]):
    def __init__(self, read: Callable[[], _T], seconds: float) -> None:
        self._read = read
        self._seconds = seconds
        self._good_until = -float("inf")
        self._lock = Lock()

    def latest(self) -> _T:
        with self._lock:
            if (began := time.monotonic()) > self._good_until:
                self._value = self._read()
                now = time.monotonic()
                lifetime = min(_MAX_CACHE_SECONDS, _CACHE_FACTOR * (now - began))
                self._good_until = now + max(self._seconds, lifetime)
            return self._value


class Feed:
    def __init__(
        self, fleet: Fleet, reader: ResultsReader, is_stopping: Callable[[], bool]
    ) -> None:
        self._fleet = fleet
        self._is_stopping = is_stopping
        self._overview = _CachedValue(self._read_overview, 0.9 * _BEAT_SECONDS)
        self._experiments = _CachedValue(lambda: views.experiments(reader).model_dump_json(), 1)

    async def events(self, bot: str, experiments: bool) -> AsyncIterator[ServerSentEvent]:
        """Everything once, then what changes. Each round ends with `beat` or `trouble`."""
        watcher = _Watcher(self._fleet)
        yield ServerSentEvent(comment="minefleet", retry=1000)
        while not self._is_stopping():
            try:
                news = await asyncio.to_thread(partial(self._round, watcher, bot, experiments))
            except FleetUnavailable as error:
                watcher = _Watcher(self._fleet)
                news = [("trouble", _json(detail=str(error)))]
            for name, text in news:
                yield ServerSentEvent(event=name, raw_data=text)
            await asyncio.sleep(_BEAT_SECONDS)

    def _round(self, watcher: "_Watcher", bot: str, experiments: bool) -> list[tuple[str, str]]:
        shared = self._overview.latest()
        everyone = [subject for name, subject in shared if name == "bot"]
        bots = [name for name in everyone if not bot or name.lower() == bot.lower()]
        own: _Parts = {}
        if bot and bots:
            # The bot may just have been removed.
            with suppress(BadInput):
                own["detail", ""] = views.detail(self._fleet, bot).model_dump_json()
        if experiments:
            own["experiments", ""] = self._experiments.latest()
        beat = "beat", _json(time=time.time())
        return [*watcher.changes(shared | own), *watcher.entries(bots), beat]

    def _read_overview(self) -> _Parts:
        overview = views.overview(self._fleet)
        return {
            ("fleet", ""): overview.model_dump_json(exclude={"bots"}),
            ("places", ""): views.places(self._fleet).model_dump_json(),
            **{("bot", bot.name): bot.model_dump_json() for bot in overview.bots},
        }


class _Watcher:
    """Remembers what one page has been sent."""

    def __init__(self, fleet: Fleet) -> None:
        self._stores = fleet.stores
        self._sent: _Parts = {}
        self._cursors: dict[str, str] = {}

    def changes(self, parts: _Parts) -> list[tuple[str, str]]:
        before, self._sent = self._sent, parts
        return [(key[0], text) for key, text in parts.items() if before.get(key) != text]

    def entries(self, bots: list[str]) -> Iterator[tuple[str, str]]:
        memory = self._stores.memory
        known = {bot: self._cursors[bot] for bot in bots if bot in self._cursors}
        with self._stores.database.explained():
            found = memory.since(known)
            found |= {bot: memory.latest(bot, _FIRST_ENTRIES) for bot in bots if bot not in known}
        for bot, entries in found.items():
            self._cursors[bot] = entries[-1].id if entries else "0"
            if entries:
                yield "memory", _json(bot=bot, entries=entries)


def _json(**fields: object) -> str:
    return to_json(fields).decode()
