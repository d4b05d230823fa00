"""The part of `Fleet` that gives goals and reads what came of them."""

import math
import time
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from minefleet.errors import BadInput, StillRunning
from minefleet.models.validation import check_limit, plain_id, shorten
from minefleet.store.database import Database, explained
from minefleet.store.retry import outlast

if TYPE_CHECKING:
    from minefleet.models.goals import Goal
    from minefleet.models.settings import SharedSettings
    from minefleet.store.calls import Call
    from minefleet.store.experiences import Experience
    from minefleet.store.stores import FleetStores


_KEPT = "Check the id; records are kept for retention.job_days."


class GoalClient:
    _database: Database

    @cached_property
    def stores(self) -> "FleetStores":
        """The stores behind these methods, for programs that need more of them."""
        from minefleet.store.stores import FleetStores

        with self._database.explained():
            return FleetStores(self._database)

    @property
    def thinking(self) -> "FleetStores":
        """The earlier name of `stores`."""
        return self.stores

    def think(self, bots: str | Sequence[str], goal: str, **options: Any) -> "Goal":
        """Gives the bots one shared goal in place of any other, and returns at once.

        The fleet's own orchestrator pursues it. `options` are `model`, `base_url`, `key_variable`,
        `tracker`, and the keys of GoalOptions, such as `max_turns`.
        """
        return self.give_goal(self.draft_goal(bots, goal, **options))

    @explained
    def draft_goal(
        self,
        /,
        bots: str | Sequence[str],
        goal: str,
        *,
        settings: "SharedSettings | None" = None,
        **options: Any,
    ) -> "Goal":
        """The goal that `think` would give, or BadInput. `settings` replace the fleet's."""
        from minefleet.thinking.goal_builder import draft_goal

        stores = self.stores
        found = [stores.roster.find(name) for name in ([bots] if isinstance(bots, str) else bots)]
        names = next((game[1] for bot in found if (game := stores.game(bot.name))), None)
        options["plugins"] = stores.plugins.actions
        return draft_goal(found, goal, settings or stores.roster.settings(), names, **options)

    @explained
    def give_goal(self, goal: "Goal", keeper: str | None = None) -> "Goal":
        """`keeper` is the token of the orchestrator that is to pursue it."""
        self.stores.goals.give(goal := goal.but(keeper=keeper))
        # Checked afterwards, so that a `remove` at the same moment either sees it or is seen.
        enrolled = {bot.name for bot in self.stores.roster.bots()}
        if removed := [bot for bot in goal.brains if bot not in enrolled]:
            for bot in goal.brains:
                self.stores.drop_goal(bot)
            raise BadInput(f"{removed[0]} has been removed from the fleet, so the goal has ended.")
        return goal

    @explained
    def goal(self, goal_id: str) -> "Goal":
        if goal := self.stores.goals.get(plain_id(goal_id)):
            return goal
        raise BadInput(f"There is no goal {shorten(goal_id)}. {_KEPT}")

    @explained
    def goal_of(self, bot: str) -> "Goal | None":
        """The bot's latest goal with its plan, progress and spend. It may have ended."""
        return self.stores.goals.of(self.stores.roster.find(bot).name)

    def await_goal(self, goal: "Goal | str", timeout: float | None = None) -> "Goal":
        """Raises StillRunning after `timeout` seconds, or when no orchestrator can take it on."""
        give_up = time.monotonic() + (math.inf if timeout is None else timeout)
        goal_id = goal if isinstance(goal, str) else goal.id
        while not (now := outlast(lambda: self.goal(goal_id), give_up)).ending:
            if now.obstacle or time.monotonic() > give_up:
                raise StillRunning(now.obstacle or f"Goal {now.id} is still active.")
            time.sleep(0.1)
        return now

    @explained
    def call(self, call_id: str) -> "Call":
        """A model call with its exact prompt and reply. A decision's `data` has its `call_id`."""
        if call := self.stores.calls.get(plain_id(call_id)):
            return call
        raise BadInput(f"There is no model call {shorten(call_id)}. {_KEPT}")

    @explained
    def calls(self, bot: str, limit: int | None = None) -> "list[Call]":
        """The bot's model calls, oldest first: all of them, or the last `limit`."""
        check_limit(limit)
        return self.stores.calls.latest(self.stores.roster.find(bot).name, limit)

    @explained
    def experiences(self, bot: str) -> "list[Experience]":
        return self.stores.experiences.of(self.stores.roster.find(bot).name)
