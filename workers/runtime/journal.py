"""Writes what happens to the bot into its thinking memory."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from minefleet.models.state import GameState
from minefleet.store.memory import Kind
from minefleet.store.retry import retry_redis

from ..bot.wire import events
from ..stores import BotStores

_SHORTEST_SECRET = 4


class Journal:
    def __init__(self, stores: BotStores, on_state: Callable[[GameState], None]) -> None:
        self._on_state = on_state
        self._stores = stores
        self._state: GameState | None = None
        self._state_lock = threading.Lock()

    def record(self, event: events.BridgeEvent) -> None:
        match event:
            case events.StateEvent(state=state):
                self._write_state(state)
            case events.ChatEvent(speaker=speaker, text=text, own=own):
                text = self.without_secrets(text)
                data = {"from": speaker, "message": text, "own": own}
                if line := event.guessed_from:
                    data["guessed_from"] = self.without_secrets(line)
                self._add(Kind.CONVERSATION, f"<{speaker}> {text}", data)
            case events.NoticeEvent(text=text):
                self.event("notice", f"The server says: {self.without_secrets(text)}")
            case events.DamageEvent(lost=lost, health=health, by=by):
                lost, health = round(lost, 1), round(max(0, health), 1)
                text = f"Lost {lost:g} health{f' to {by}' if by else ''}; {health:g} is left."
                self.event("damage", text, lost=lost, health=health, by=by)
            case events.DeathEvent(cause=cause, position=at):
                self.event("death", f"Died at {at}: {cause}.", **event.as_data())

    def event(self, name: str, text: str, **data: Any) -> None:
        self._add(Kind.EVENT, text, {"event": name, **data})

    def joined(self, state: GameState) -> None:
        self._write_state(state)
        self.event("joined", f"Joined the game at {state.position.block}.")

    def left(self, reason: str) -> None:
        self.event("left", f"Out of the game. {reason}", reason=reason)

    @contextmanager
    def newest(self, state: GameState | None) -> Iterator[GameState | None]:
        """The state to store, while no other is written: results and events race each other."""
        with self._state_lock:
            if state and (not self._state or state.time >= self._state.time):
                self._state = state
                self._on_state(state)
            yield self._state

    def without_secrets(self, text: str) -> str:
        """A server quotes a command that it does not know, and a join command holds a password."""
        stores = self._stores
        for command in (*stores.settings.server.join_commands, *stores.own.join_commands):
            for word in command.split()[1:]:
                if len(word) >= _SHORTEST_SECRET:
                    text = text.replace(word, "***")
        return text

    def _write_state(self, state: GameState) -> None:
        with self.newest(state) as newest:
            if newest is state:
                retry_redis(lambda: self._stores.memory.set_state(self._stores.bot, state))

    def _add(self, kind: Kind, text: str, data: dict[str, Any]) -> None:
        retry_redis(lambda: self._stores.memory.add(self._stores.bot, kind, text, data))
