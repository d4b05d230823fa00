"""Where each bot's thinking loop stands, and which orchestrator runs it."""

from collections.abc import Sequence
from typing import Any

from minefleet.models.geometry import Position
from minefleet.models.state import GameState, Mode, Record
from minefleet.store.database import Store

LEASE_SECONDS = 8


class PlannedJob(Record):
    """An action that was decided on. Its job's id is stored before the job is queued."""

    job_id: str
    action: dict[str, Any]
    queued: bool = False
    traceparent: str | None = None
    """The span of the model call that chose it."""


class RepeatedFailure(Record):
    count: int
    circumstances: str
    """A digest of where the bot stood and what it carried at the last failure."""


class LoopState(Record):
    goal_id: str | None = None
    mode: Mode = "main"
    agenda: tuple[PlannedJob, ...] = ()
    flaw: str | None = None
    """Why the action after the agenda's last cannot run."""
    claims_done: bool = False
    """The policy holds the work done once the agenda has run."""
    container: Position | None = None
    sight: dict[str, Any] | None = None
    """What the look into the container showed, until it has been decided on."""
    task: str | None = None
    """The plan's number and the task's id."""
    task_start: dict[str, GameState] = {}
    setbacks: dict[str, RepeatedFailure] = {}
    inventory: dict[str, int] = {}
    """At the start of the turn."""
    fruitless_turns: int = 0
    waiting_turns: int = 0
    """Turns in a row in which a policy chose to do nothing."""
    shared_work: dict[str, Any] | None = None
    """The teammate's action that the bot has joined last."""
    idled: bool = False
    """The last turn did nothing, so the next waits for news."""


class LoopStateStore(Store):
    def get(self, bot: str) -> LoopState:
        return LoopState.model_validate_json(self._redis.get(self._keys.loop_state(bot)) or "{}")

    def save(self, bot: str, token: str, loop_state: LoopState) -> bool:
        """False, with nothing written, when another orchestrator has the bot."""
        keys = [self._keys.loop_lease(bot), self._keys.loop_state(bot)]
        return bool(
            self._database.script("guarded_set", keys, [token, loop_state.model_dump_json()])
        )

    def hold(self, bot: str, token: str, seconds: float = LEASE_SECONDS) -> bool:
        """Takes or renews the right to think for a bot. With 0 seconds, gives it up."""
        return self._hold([self._keys.loop_lease(bot)], token, seconds)

    def hold_all(self, bots: Sequence[str], token: str, seconds: float = LEASE_SECONDS) -> None:
        """`hold` for each, in one round trip."""
        self._hold([self._keys.loop_lease(bot) for bot in bots], token, seconds)

    def beat(self, token: str, seconds: float = LEASE_SECONDS) -> None:
        """Says that an orchestrator lives. With 0 seconds, that it has gone."""
        self._hold([self._keys.orchestrator(token)], token, seconds)

    def is_alive(self, token: str | None) -> bool:
        return bool(token and self._redis.exists(self._keys.orchestrator(token)))

    def claim_line(self, bot: str, entry_id: str) -> bool:
        """True for the first orchestrator that asks to act on a line of chat."""
        return bool(self._redis.set(self._keys.heard(bot, entry_id), 1, nx=True, ex=600))

    def count_small_talk(self, bot: str) -> int:
        """Counts one more answer, and returns how many the hour has had."""
        key = self._keys.small_talk(bot)
        return int(self._redis.pipeline().incr(key).expire(key, 3600, nx=True).execute()[0])
