"""Which bots a fleet has, how it is set up, and which worker holds each bot."""

import json
import secrets
from collections.abc import Iterable, Sequence
from typing import Any

from minefleet.errors import BadInput, hint
from minefleet.models.settings import MAX_BOTS, BotSettings, SharedSettings
from minefleet.models.state import BotStatus, Presence
from minefleet.models.validation import shorten
from minefleet.store.database import Store

LEASE_SECONDS = 10

_RECEIPT_SECONDS = 3600


class Roster(Store):
    def settings(self) -> SharedSettings:
        return SharedSettings.model_validate_json(self._redis.get(self._keys.settings) or "{}")

    def share(self, settings: SharedSettings) -> None:
        from minefleet.game.language_file import load_language_file

        shared = settings.model_dump_json(include=set(SharedSettings.model_fields))
        tables = [load_language_file(path).items() for path in settings.language_files]
        languages = json.dumps([[(*key, name) for key, name in table] for table in tables])
        self._redis.mset({self._keys.settings: shared, self._keys.languages: languages})

    def languages(self) -> list[dict[tuple[str, str], str]]:
        tables = json.loads(self._redis.get(self._keys.languages) or "[]")
        return [{(kind, thing): name for kind, thing, name in table} for table in tables]

    def urls(self) -> dict[str, str | None]:
        return {"flower": None, "dashboard": None, **self._redis.hgetall(self._keys.urls)}

    def set_url(self, name: str, url: str | None) -> None:
        if url:
            self._redis.hset(self._keys.urls, name, url)
        else:
            self._redis.hdel(self._keys.urls, name)

    def bots(self) -> list[BotSettings]:
        texts = self._redis.hvals(self._keys.roster)
        bots = [BotSettings.model_validate_json(text) for text in texts]
        return sorted(bots, key=lambda bot: _counting_order(bot.name))

    def find(self, name: str) -> BotSettings:
        """The bot of this name, in any letter case."""
        key = str(name).strip().lower().encode(errors="replace")
        if text := self._redis.hget(self._keys.roster, key):
            return BotSettings.model_validate_json(text)
        names = [bot.name for bot in self.bots()]
        raise BadInput(f"Unknown bot {shorten(name)}. {hint(str(name), names)}")

    def team(self, names: Sequence[str] | None) -> list[str]:
        """Each once, in its own spelling. None stands for all."""
        names = [names] if isinstance(names, str) else names
        found = self.bots() if names is None else map(self.find, names)
        return list(dict.fromkeys(bot.name for bot in found))

    def means_all(self, names: Sequence[str]) -> bool:
        """A bot that is called `all` keeps its name."""
        is_all = [name.lower() for name in names] == ["all"]
        return is_all and not self._redis.hexists(self._keys.roster, "all")

    def enrol(self, bot: BotSettings) -> BotSettings:
        """Adds or updates a bot. A known one keeps the spelling that its data is stored under."""
        if text := self._redis.hget(self._keys.roster, bot.name.lower()):
            bot = bot.but(name=BotSettings.model_validate_json(text).name)
        elif self._redis.hlen(self._keys.roster) >= MAX_BOTS:
            raise BadInput(f"A fleet has at most {MAX_BOTS} bots. Remove one, or start another.")
        else:
            self._withdraw_stranded(bot.name)
        self._redis.hset(self._keys.roster, bot.name.lower(), bot.model_dump_json())
        return bot

    def retire(self, bot: str) -> None:
        """Its worker notices, and stops. Its memory stays."""
        self._redis.hdel(self._keys.roster, bot.lower())

    def request_worker(self, bot: str) -> None:
        self._redis.rpush(self._keys.worker_requests, bot)

    def take_worker_requests(self, receipt: str | None = None) -> list[str]:
        """A call whose reply was lost can be repeated with the same `receipt`."""
        requests = self._keys.worker_requests
        taken = self._keys.taken_requests(receipt or secrets.token_hex(8))
        if not self._redis.exists(requests, taken):
            return []
        writes = self._redis.pipeline()
        writes.renamenx(requests, taken).expire(taken, _RECEIPT_SECONDS).lrange(taken, 0, -1)
        # The renaming fails when they have been taken already.
        return list(writes.execute(raise_on_error=False)[-1])

    def leases(self) -> dict[str, bool]:
        """For each bot, whether a worker holds it."""
        names = [bot.name for bot in self.bots()]
        held = self._redis.mget([self._keys.lease(name) for name in names]) if names else []
        return dict(zip(names, map(bool, held), strict=True))

    def retire_all_but(self, names: Iterable[str]) -> None:
        """Drops the other bots, unless they have a worker or work. Their memory stays."""
        kept = {name.lower() for name in names}
        for bot in self.bots():
            if bot.name.lower() not in kept:
                self._retire_if_unused(bot.name)

    def _retire_if_unused(self, bot: str) -> None:
        signs = self._keys.lease(bot), self._keys.queue(bot), self._keys.running(bot)

        def attempt(writes: Any) -> None:
            if not writes.exists(*signs):
                writes.multi()
                writes.hdel(self._keys.roster, bot.lower())

        self._redis.transaction(attempt, *signs)

    def _withdraw_stranded(self, bot: str) -> None:
        """An earlier minefleet could leave jobs in the queue of a bot that was removed."""

        def attempt(writes: Any) -> None:
            is_enrolled = writes.hexists(self._keys.roster, bot.lower())
            if not is_enrolled and (ids := writes.lrange(self._keys.queue(bot), 0, -1)):
                writes.multi()
                writes.rpush(self._keys.withdrawn, *ids).delete(self._keys.queue(bot))

        self._redis.transaction(attempt, self._keys.roster, self._keys.queue(bot))

    def statuses(self, bots: Sequence[str] | None = None) -> list[BotStatus]:
        """Of these bots, or of all, in one round trip."""
        names = [bot.name for bot in self.bots()] if bots is None else bots
        keys, reads = self._keys, self._redis.pipeline()
        for bot in names:
            reads.mget(keys.lease(bot), keys.presence(bot), keys.running(bot)).llen(keys.queue(bot))
        replies = reads.execute()
        return list(map(_status, names, replies[::2], replies[1::2]))

    def status(self, bot: str) -> BotStatus:
        return self.statuses([bot])[0]

    def announce(self, bot: str, presence: Presence) -> None:
        self._redis.set(self._keys.presence(bot), presence.model_dump_json())

    def hold_lease(self, bot: str, token: str, seconds: float = LEASE_SECONDS) -> bool:
        """Takes or renews the lease. False while another worker has it."""
        return self._hold([self._keys.lease(bot)], token, seconds)

    def extend_lease(self, bot: str, token: str) -> bool:
        """In a single command, for a worker whose lease cannot have lapsed yet."""
        return bool(self._redis.getex(self._keys.lease(bot), ex=LEASE_SECONDS) == token)

    def release_lease(self, bot: str, token: str) -> None:
        self.hold_lease(bot, token, 0)


def _status(bot: str, texts: Sequence[str | None], queued: int) -> BotStatus:
    lease, text, running = texts
    presence = Presence.model_validate_json(text) if lease and text else Presence()
    return BotStatus(
        **presence.model_dump(),
        name=bot,
        online=presence.phase == "online",
        queued=queued,
        running=running,
    )


def _counting_order(name: str) -> tuple[str, int]:
    stem = name.rstrip("0123456789")
    return stem.lower(), int(name[len(stem) :] or 0)
