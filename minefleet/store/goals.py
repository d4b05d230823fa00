"""Goals, which bot has which, and which orchestrator pursues each."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from minefleet.models.goals import Ending, Goal, GoalOutcome
from minefleet.models.state import GameState, Spend
from minefleet.store.database import ExpiringStore
from minefleet.store.game_clock import seconds_on
from minefleet.store.knowledge import Container

_REPLACED = Ending(outcome=GoalOutcome.REPLACED, message="A new goal was given.")


class GoalStore(ExpiringStore):
    def give(self, goal: Goal) -> None:
        """Each of its bots drops the goal that it had."""
        if clock := self._redis.hgetall(self._keys.clock):
            goal = goal.but(game_start=seconds_on(clock))
        writes = self._redis.pipeline().hmget(self._keys.latest_goals, list(goal.brains))
        writes.set(self._keys.goal(goal.id), _text(goal)).sadd(self._keys.active_goals, goal.id)
        writes.hset(self._keys.latest_goals, mapping=dict.fromkeys(goal.brains, goal.id))
        for bot, former in zip(goal.brains, writes.execute()[0], strict=True):
            if former:
                self.leave(former, bot, _REPLACED)

    def same_as(self, draft: Goal) -> Goal | None:
        """An active goal that asks the same of the same bots."""
        asked = {"text", "brains", "limits"}
        for goal in self.active():
            is_whole = not goal.left and draft.tracker in (None, goal.tracker)
            if is_whole and goal.model_dump(include=asked) == draft.model_dump(include=asked):
                return goal
        return None

    def get(self, goal_id: str) -> Goal | None:
        return self._get_many([goal_id])[0]

    def _get_many(self, goal_ids: Collection[str]) -> list[Goal | None]:
        if not goal_ids:
            return []
        reads = self._redis.pipeline(transaction=False).hgetall(self._keys.clock)
        for goal_id in goal_ids:
            reads.get(self._keys.goal(goal_id)).hgetall(self._keys.goal_spend(goal_id))
        clock, *replies = reads.execute()
        return [
            _timed(Goal.model_validate_json(text), clock).but(spend=Spend(**spent))
            if text
            else None
            for text, spent in zip(replies[::2], replies[1::2], strict=True)
        ]

    def of(self, bot: str) -> Goal | None:
        """The bot's latest goal, which may have ended."""
        return self.of_each([bot])[0]

    def of_each(self, bots: Sequence[str]) -> list[Goal | None]:
        """A shared goal is read once."""
        ids = self._redis.hmget(self._keys.latest_goals, bots) if bots else []
        distinct = set(ids) - {None}
        found = dict(zip(distinct, self._get_many(distinct), strict=True))
        return [found.get(goal_id) for goal_id in ids]

    def active(self) -> list[Goal]:
        found = self._get_many(self._redis.smembers(self._keys.active_goals))
        return sorted(filter(None, found), key=lambda goal: goal.given_at)

    def change(self, goal_id: str, edit: Callable[[Goal], Goal]) -> Goal | None:
        """Applies `edit` to a goal that has not ended, again if another writer came between."""
        keys = self._keys

        def attempt(writes: Any) -> None:
            if not (text := writes.get(keys.goal(goal_id))):
                return
            before = Goal.model_validate_json(text)
            if before.ending or (after := edit(before)) == before:
                return
            after = after.but(game_seconds=_timed(before, writes.hgetall(keys.clock)).game_seconds)
            writes.multi()
            writes.set(keys.goal(goal_id), _text(after))
            if after.ending:
                writes.srem(keys.active_goals, goal_id)
                for key in (keys.goal, keys.goal_spend, keys.goal_start):
                    writes.expire(key(goal_id), self._keep_seconds)

        self._redis.transaction(attempt, keys.goal(goal_id))
        return self.get(goal_id)

    def end(self, goal_id: str, ending: Ending) -> Goal | None:
        return self.change(goal_id, lambda goal: goal.ended(ending))

    def leave(self, goal_id: str, bot: str, ending: Ending) -> Goal | None:
        return self.change(goal_id, lambda goal: goal.without(bot, ending))

    def note_start(self, goal_id: str, firsts: Mapping[str, GameState | Container]) -> None:
        """Keeps how each bot and container was when the goal first met it."""
        writes = self._redis.pipeline(transaction=False)
        for name, first in firsts.items():
            field = f"{'bot' if isinstance(first, GameState) else 'container'}:{name}"
            writes.hsetnx(self._keys.goal_start(goal_id), field, first.model_dump_json())
        writes.execute()

    def start(self, goal_id: str) -> tuple[dict[str, GameState], list[Container]]:
        states, containers = {}, []
        for field, text in self._redis.hgetall(self._keys.goal_start(goal_id)).items():
            kind, _, name = field.partition(":")
            if kind == "bot":
                states[name] = GameState.model_validate_json(text)
            else:
                containers.append(Container.model_validate_json(text))
        return states, containers


def _timed(goal: Goal, clock: Mapping[str, str]) -> Goal:
    """An active goal, with its game time up to now."""
    if goal.ending or not clock:
        return goal
    start = goal.given_at.timestamp() if goal.game_start is None else goal.game_start
    return goal.but(game_seconds=round(seconds_on(clock) - start, 3))


def _text(goal: Goal) -> str:
    return goal.model_dump_json(exclude={"spend"})
