"""The thinking memory: one time-ordered log for each bot, and its latest game state."""

import json
import secrets
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

from minefleet.models.state import GameState, Record
from minefleet.store.database import LONGEST_BLOCK, ExpiringStore

_PAGE = 1000
MAX_SEARCHED = 200_000
"""Entries that one search looks through. It says where the next may go on."""


class Kind(StrEnum):
    THOUGHT = "thought"
    DECISION = "decision"
    RESULT = "result"
    EVENT = "event"
    CONVERSATION = "conversation"
    EXPERIENCE = "experience"


class Entry(Record):
    id: str
    time: datetime
    """By Redis's clock, so that entries from different machines are in order."""
    kind: Kind
    text: str
    data: dict[str, Any]


class MemoryStore(ExpiringStore):
    def add(self, bot: str, kind: Kind, text: str, data: dict[str, Any]) -> None:
        fields = _fields(kind, text, data)
        self._redis.xadd(self._keys.memory(bot), fields, maxlen=self._most_entries)

    def exists(self, bot: str) -> bool:
        return bool(self._redis.exists(self._keys.memory(bot)))

    def latest(self, bot: str, limit: int | None, kinds: Collection[str] = ()) -> list[Entry]:
        """The last `limit` entries of these kinds, oldest first."""
        found: list[Entry] = []
        before = "+"
        size = _PAGE if kinds or limit is None else min(limit, _PAGE)
        while limit is None or len(found) < limit:
            page = self._redis.xrevrange(self._keys.memory(bot), before, "-", count=size)
            if not page:
                break
            found += [_entry(*raw) for raw in page if not kinds or raw[1]["kind"] in kinds]
            before = f"({page[-1][0]}"
        return found[:limit][::-1]

    def search(
        self, bot: str, text: str, kinds: Collection[str], limit: int, before: str | None = None
    ) -> tuple[list[Entry], str | None]:
        """The last `limit` entries that hold every word of `text`, oldest first, and the id before
        which there may be more."""
        # Redis refuses to look before the first possible id.
        if before and not any(_order(before)):
            return [], None
        wanted = json.dumps(dict.fromkeys(kinds or Kind, True))
        words = json.dumps([_spellings(word) for word in text.split()])
        stretch = _PAGE if kinds or text else min(_PAGE, limit + 1)
        found: list[Entry] = []
        for _ in range(MAX_SEARCHED // _PAGE):
            arguments = [
                f"({before}" if before else "+",
                stretch,
                limit - len(found),
                wanted,
                words,
            ]
            before, page = self._database.script("sift", [self._keys.memory(bot)], arguments)
            found += [_entry(entry_id, _paired(fields)) for entry_id, fields in page]
            if not before or len(found) == limit:
                break
        return found[::-1], before or None

    def after(self, bot: str, entry_id: str) -> list[Entry]:
        """The entries that follow one. Waits a moment for them when there are none yet."""
        block = round(1000 * LONGEST_BLOCK)
        streams = self._redis.xread({self._keys.memory(bot): entry_id}, count=_PAGE, block=block)
        return [_entry(*raw) for _, page in streams for raw in page]

    def since(self, cursors: Mapping[str, str]) -> dict[str, list[Entry]]:
        """For each bot that has any, the entries after the one with that id. Does not wait."""
        bots = {self._keys.memory(bot): bot for bot in cursors}
        wanted = {key: cursors[bot] for key, bot in bots.items()}
        streams = self._redis.xread(wanted, count=_PAGE) if wanted else []
        return {bots[key]: [_entry(*raw) for raw in page] for key, page in streams}

    def everything(self, bot: str) -> Iterator[Entry]:
        """Oldest first, a page at a time."""
        after = "-"
        while page := self._redis.xrange(self._keys.memory(bot), after, "+", count=_PAGE):
            yield from (_entry(*raw) for raw in page)
            after = f"({page[-1][0]}"

    def merge(self, bot: str, entries: Iterable[Entry]) -> int:
        """Adds those that are not there, each at its own time. Returns how many they were."""
        key = self._keys.memory(bot)
        known = {entry.id: entry for entry in self.everything(bot)}
        if not (new := {entry.id: entry for entry in entries if entry.id not in known}):
            return 0
        # A stream only grows at its end, so a new one is built and put in its place.
        draft = f"{key}:draft:{secrets.token_hex(4)}"
        merged = sorted((known | new).values(), key=lambda entry: _order(entry.id))
        for start in range(0, len(merged), _PAGE):
            writes = self._redis.pipeline()
            for entry in merged[start : start + _PAGE]:
                writes.xadd(draft, _fields(entry.kind, entry.text, entry.data), id=entry.id)
            writes.expire(draft, 3600).execute()

        def swap(writes: Any) -> None:
            since = f"({next(reversed(known))}" if known else "-"
            latecomers = writes.xrange(key, since, "+")
            writes.multi()
            for entry_id, fields in latecomers:
                is_in_order = _order(entry_id) > _order(merged[-1].id)
                writes.xadd(draft, fields, id=entry_id if is_in_order else "*")
            writes.rename(draft, key).persist(key)

        self._redis.transaction(swap, key)
        return len(new)

    def state(self, bot: str) -> GameState | None:
        text = self._redis.get(self._keys.state(bot))
        return GameState.model_validate_json(text) if text else None

    def states(self, bots: Sequence[str]) -> dict[str, GameState]:
        """Of those that have one."""
        texts = self._redis.mget([self._keys.state(bot) for bot in bots]) if bots else []
        pairs = zip(bots, texts, strict=True)
        return {bot: GameState.model_validate_json(text) for bot, text in pairs if text}

    def set_state(self, bot: str, state: GameState) -> None:
        self._redis.set(self._keys.state(bot), state.model_dump_json())


def _fields(kind: Kind, text: str, data: dict[str, Any]) -> dict[str, str]:
    return {"kind": kind.value, "text": text, "data": json.dumps(data)}


def _paired(flat: list[str]) -> dict[str, str]:
    return dict(zip(flat[::2], flat[1::2], strict=True))


def _spellings(word: str) -> list[str]:
    """Redis lowers only ASCII letters, so the usual cases of the others are spelled out."""
    cases = (word, word.lower(), word.upper(), word.capitalize())
    return list({case.encode(errors="replace").lower().decode() for case in cases})


def _order(entry_id: str) -> tuple[int, ...]:
    return tuple(map(int, entry_id.split("-")))


def _entry(entry_id: str, fields: dict[str, str]) -> Entry:
    return Entry(
        id=entry_id,
        time=datetime.fromtimestamp(int(entry_id.partition("-")[0]) / 1000, UTC),
        kind=Kind(fields["kind"]),
        text=fields["text"],
        data=json.loads(fields["data"]),
    )
