"""Who wants the world paused, who needs it running, and what it is now."""

from dataclasses import dataclass
from typing import Literal

from minefleet.store.database import Store

WISH_SECONDS = 6
"""A hold that is not renewed lapses after this long."""
_TURN_SECONDS = 15

World = Literal["running", "frozen", "unsure"]
Verb = Literal["look", "hold", "renew", "release", "busy", "idle", "doubt"]


@dataclass(frozen=True)
class PauseState:
    world: World
    is_held: bool
    is_worked_in: bool
    has_turn: bool
    """The caller is to make the world what is wanted, and then to call `end_turn`."""
    notes: dict[str, str]

    @property
    def wanted(self) -> World:
        return "frozen" if self.is_held and not self.is_worked_in else "running"

    @property
    def asked(self) -> int:
        """Counts the holds and releases. Every worker answers each."""
        return int(self.notes.get("asked", 0))

    def answered_by(self, bot: str) -> int:
        return int(self.notes.get(f"answered:{bot}", 0))

    def problem_of(self, bot: str) -> str:
        return self.notes.get(f"problem:{bot}", "")


class PauseStore(Store):
    def tell(self, verb: Verb, who: str = "", *, offer_turn: bool = False) -> PauseState:
        keys = self._keys
        world, held, working, turn, notes = self._database.script(
            "pause",
            [keys.pause, keys.pause_holds, keys.pause_runs, keys.pause_turn],
            [verb, who, 1000 * WISH_SECONDS, 1000 * _TURN_SECONDS * offer_turn, keys.pause_news],
        )
        by_name = dict(zip(notes[::2], notes[1::2], strict=True))
        return PauseState(world, bool(held), bool(working), bool(turn), by_name)

    def end_turn(self, world: World) -> None:
        keys = self._keys
        writes = self._redis.pipeline().hset(keys.pause, "world", world)
        writes.delete(keys.pause_turn).publish(keys.pause_news, "").execute()

    def answer(self, bot: str, asked: int, problem: str) -> None:
        notes = {f"answered:{bot}": asked, f"problem:{bot}": problem}
        self._redis.hset(self._keys.pause, mapping=notes)
