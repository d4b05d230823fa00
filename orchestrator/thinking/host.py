"""An orchestrator: takes goals on, and runs a thread for each of their bots under a lease."""

import logging
import math
import secrets
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from redis import RedisError

from minefleet.errors import BadInput, FleetUnavailable
from minefleet.fleet import Fleet
from minefleet.models.goals import Ending, Goal, GoalOutcome
from minefleet.store.loop_states import LEASE_SECONDS
from minefleet.store.retry import Outage
from minefleet.thinking.goal_builder import check_usable
from minefleet.thinking.policy import Policy

from . import loop
from .agent import Agent, GoalAgent, LoopContext
from .chat_listener import ChatListener, converse
from .exits import GoalHandedOver
from .pause import ThinkingPause

log = logging.getLogger("minefleet.thinking")

_IDLE_TICK_SECONDS = 0.5
_PARTING_SECONDS = 10


class GoalHost:
    """A `resident` one also takes on goals that no other keeps, and listens for idle bots."""

    def __init__(
        self,
        fleet: Fleet,
        *,
        token: str | None = None,
        resident: bool = False,
        pause: ThinkingPause | None = None,
        policy: Callable[[], Policy] | None = None,
    ) -> None:
        self.token = token or secrets.token_hex(16)
        self.last_goal: str | None = None
        self._stores = fleet.stores
        if pause:
            pause.now = self._stores.clock.now
        self._context = LoopContext(fleet, self._stores, self.token, pause, policy)
        self._is_resident = resident
        self._listener = ChatListener(self._context)
        self._threads = self._context.threads
        self._refused: set[str] = set()
        self._troubles: dict[str, str] = {}
        """For each bot, the last error that was logged."""
        self._renewed = -math.inf
        with self._stores.database.explained():
            self._renew()

    def run(self, until: Callable[[], object] = bool) -> None:
        """Returns when `until` holds or, unless resident, when it keeps no goal any more."""
        outage = Outage()
        while not until():
            try:
                with self._stores.database.explained():
                    is_busy = self._tick()
                outage.end()
            except FleetUnavailable:
                if not self._is_resident and not outage.can_be_waited_out():
                    raise
                is_busy = True
            if not is_busy and not self._is_resident:
                return
            time.sleep(self._context.poll_seconds if is_busy else _IDLE_TICK_SECONDS)

    def stop_goals(self, message: str) -> None:
        """Ends the goals that it keeps, and waits until their bots have stopped."""
        ending = Ending(outcome=GoalOutcome.STOPPED, message=message)
        with self._stores.database.explained():
            for goal in self._stores.goals.active():
                if goal.keeper == self.token:
                    self._stores.goals.end(goal.id, ending)
        self._join()

    def close(self) -> None:
        """Its goals stay active, for the next orchestrator."""
        self._context.stopping.set()
        self._join()
        with suppress(RedisError):
            self._stores.loop_states.hold_all(list(self._threads), self.token, 0)
            self._stores.loop_states.beat(self.token, 0)

    def _tick(self) -> bool:
        for bot, thread in list(self._threads.items()):
            if not thread.is_alive():
                self._stores.loop_states.hold(bot, self.token, 0)
                del self._threads[bot]
        self._renew()
        active = self._stores.goals.active()
        kept = [goal for goal in active if self._keeps(goal)]
        for goal in kept:
            self.last_goal = goal.id
            self._watch_clock(goal)
            for bot in goal.team:
                self._start(bot, partial(self._pursue, bot, goal))
                # Starting hundreds of threads can take longer than a lease lasts.
                self._renew()
        addressed = self._listener.listen(self._audience(active, kept))
        for bot, policy_config in addressed.items():
            self._start(bot, partial(converse, Agent(self._context, bot, policy_config)))
        return bool(kept or self._threads)

    def _keeps(self, goal: Goal) -> bool:
        if goal.keeper == self.token:
            return True
        goals, loop_states = self._stores.goals, self._stores.loop_states
        if not self._is_resident or goal.id in self._refused or loop_states.is_alive(goal.keeper):
            return False
        try:
            for policy_config in goal.brains.values():
                check_usable(policy_config)
        except BadInput as error:
            self._refused.add(goal.id)
            obstacle = f"Waiting: {error} Then continue with `minefleet think {goal.team[0]}`."
            goals.change(goal.id, lambda latest: latest.but(obstacle=obstacle))
            return False

        def adopted(latest: Goal) -> Goal:
            is_free = latest.keeper == goal.keeper
            return latest.but(keeper=self.token, obstacle=None) if is_free else latest

        # It is started in the next tick, from what is then stored.
        goals.change(goal.id, adopted)
        return False

    def _audience(self, active: list[Goal], kept: list[Goal]) -> list[str]:
        own = [bot for goal in kept for bot in goal.team]
        if not self._is_resident:
            return own
        alive = [goal for goal in active if self._stores.loop_states.is_alive(goal.keeper)]
        elsewhere = {bot for goal in alive for bot in goal.team} - set(own)
        return [bot.name for bot in self._stores.roster.bots() if bot.name not in elsewhere]

    def _watch_clock(self, goal: Goal) -> None:
        if pause := self._context.pause:
            goal = goal.but(paused_seconds=pause.seconds)
        if (most := goal.limits.max_seconds) and goal.seconds >= most:
            ending = Ending(outcome=GoalOutcome.TIME_LIMIT, message=f"Its {most:g} s are over.")
            self._stores.goals.end(goal.id, ending)

    def _pursue(self, bot: str, goal: Goal) -> None:
        agent = GoalAgent(self._context, bot, goal)
        # The goal was read before the thread that last had this bot was seen to end.
        if (latest := self._stores.goals.get(goal.id)) and bot in latest.team:
            loop.run(agent)

    def _start(self, bot: str, work: Callable[[], None]) -> None:
        def run() -> None:
            # Whatever was not finished is stored, and a later tick starts it again.
            try:
                with suppress(GoalHandedOver):
                    work()
            except (RedisError, FleetUnavailable) as error:
                if self._troubles.get(bot) != str(error):
                    self._troubles[bot] = str(error)
                    log.warning("%s cannot think, and tries again: %s", bot, error)
            else:
                self._troubles.pop(bot, None)

        if bot not in self._threads and self._stores.loop_states.hold(bot, self.token):
            self._threads[bot] = threading.Thread(target=run, name=f"{bot} thinks", daemon=True)
            self._threads[bot].start()

    def _renew(self) -> None:
        if time.monotonic() - self._renewed > LEASE_SECONDS / 8:
            self._stores.loop_states.beat(self.token)
            self._stores.loop_states.hold_all(list(self._threads), self.token)
            self._renewed = time.monotonic()

    def _join(self) -> None:
        give_up = time.monotonic() + _PARTING_SECONDS
        for thread in self._threads.values():
            thread.join(max(0, give_up - time.monotonic()))
