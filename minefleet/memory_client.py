"""The part of `Fleet` that reads what the bots remember and know."""

import os
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from typing import TextIO

from minefleet.errors import BadInput, FleetUnavailable, hint
from minefleet.job import endless
from minefleet.models.state import GameState, Location
from minefleet.models.validation import check_limit
from minefleet.store.database import Database, explained
from minefleet.store.knowledge import Container, Knowledge
from minefleet.store.memory import Entry, Kind, MemoryStore
from minefleet.store.notes import NoteStore
from minefleet.store.roster import Roster


def _known_kinds(kinds: Collection[str]) -> list[str]:
    kinds = [kinds] if isinstance(kinds, str) else list(kinds)
    known = [kind.value for kind in Kind]
    if unknown := [kind for kind in kinds if kind not in known]:
        raise BadInput(f"Unknown kind of entry {unknown[0]!r}. {hint(unknown[0], known)}")
    return kinds


class MemoryClient:
    _database: Database
    _memory: MemoryStore
    _roster: Roster

    @explained
    def state(self, bot: str) -> GameState:
        """The latest game state that the bot's worker wrote. It does not wait for the queue."""
        if state := self._memory.state(self._with_memory(bot)):
            return state
        raise FleetUnavailable(f"{bot} has not been in the game yet. See `minefleet status`.")

    @explained
    def memory(
        self, bot: str, limit: int | None = None, kinds: Collection[str] = ()
    ) -> list[Entry]:
        """The bot's memory, oldest first: all of it, or the last `limit` entries of `kinds`."""
        check_limit(limit)
        return self._memory.latest(self._with_memory(bot), limit, _known_kinds(kinds))

    def follow(self, bot: str, after: str = "0", kinds: Collection[str] = ()) -> Iterator[Entry]:
        """The entries after the one with this id, then each new one as it is written."""
        wanted = _known_kinds(kinds) or list(Kind)
        with self._database.explained():
            read = partial(self._memory.after, self._with_memory(bot))
        yield from (entry for entry in endless(self._database, read, after) if entry.kind in wanted)

    @explained
    def export_memory(self, file: TextIO, bots: Sequence[str] = ()) -> int:
        """Writes these bots' memories, or all, and what the fleet knows. Returns the entries."""
        from minefleet.memory_export import export

        names = [*map(self._with_memory, bots)] or [bot.name for bot in self._roster.bots()]
        notes = NoteStore(self._database)
        return export(self._memory, self._knowledge(), list(dict.fromkeys(names)), file, notes)

    @explained
    def import_memory(self, path: str | os.PathLike[str]) -> dict[str, int]:
        """Adds what an export holds and the fleet lacks. Returns each bot's new entries."""
        from minefleet.memory_export import restore

        return restore(self._memory, self._knowledge(), path, notes=NoteStore(self._database))

    @explained
    def locations(self) -> list[Location]:
        return self._knowledge().locations()

    @explained
    def containers(self) -> list[Container]:
        """Every container that a bot has opened, with what it held then."""
        return self._knowledge().containers()

    def _with_memory(self, bot: str) -> str:
        """A bot of the fleet, or one that has left and whose memory remains."""
        is_former = bot.isascii() and self._memory.exists(bot)
        return bot if is_former else self._roster.find(bot).name

    def _knowledge(self) -> Knowledge:
        return Knowledge(self._database, self._roster.settings().world_key)
