"""One bot in an orchestrator: its goal, its stored loop state, and the checks between steps."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from minefleet.fleet import Fleet
from minefleet.models.goals import Goal, PolicyConfig
from minefleet.models.state import GameState
from minefleet.store.memory import Kind
from minefleet.store.stores import FleetStores
from minefleet.thinking.policy import Policy

from .exits import GoalCancelled, GoalHandedOver
from .pause import ThinkingPause

POLL_SECONDS = 0.1
_MOST_POLLS = 160
"""In a second, of all an orchestrator's bots together. More would fill its one core."""


@dataclass(frozen=True)
class LoopContext:
    """What the bots of one orchestrator share."""

    fleet: Fleet
    stores: FleetStores
    token: str
    pause: ThinkingPause | None = None
    policy: Callable[[], Policy] | None = None
    """Takes the place of the policies that goals name, for a class that cannot be imported."""
    stopping: threading.Event = field(default_factory=threading.Event)
    threads: dict[str, threading.Thread] = field(default_factory=dict)
    """By bot."""

    @property
    def poll_seconds(self) -> float:
        return max(POLL_SECONDS, len(self.threads) / _MOST_POLLS)


class Agent:
    """A bot without a goal, which only talks."""

    def __init__(self, context: LoopContext, bot: str, policy_config: PolicyConfig) -> None:
        self.context = context
        self.stores = context.stores
        self.bot = bot
        self.policy_config = policy_config
        self.last_call: str | None = None
        self.last_traceparent: str | None = None

    @property
    def current_goal(self) -> Goal | None:
        return None

    @property
    def state(self) -> GameState:
        state = self.stores.memory.state(self.bot)
        assert state, "the bot has been in the game"
        return state

    def check(self) -> None:
        """Raises LoopExit if the bot should not go on with what it is doing."""
        if self.context.stopping.is_set():
            raise GoalHandedOver
        self._check_goal()

    def rest(self, seconds: float | None = None, unless: Callable[[], object] = bool) -> None:
        """For wall seconds. It counts as thinking, so a world in lockstep stands still."""
        end = time.monotonic() + (self.context.poll_seconds if seconds is None else seconds)
        while (left := end - time.monotonic()) > 0 and not unless():
            self.context.stopping.wait(min(left, self.context.poll_seconds))
            self.check()

    def wait(self, seconds: float = 0, unless: Callable[[], object] = bool) -> None:
        """Lets game seconds pass, and at least one poll."""
        clock, lockstep = self.stores.clock, self.stores.lockstep
        end, is_lockstep = clock.now() + seconds, clock.is_lockstep()
        try:
            while not unless():
                if is_lockstep:
                    lockstep.set_resting(self.bot, True)
                self.rest()
                if clock.now() >= end:
                    return
        finally:
            if is_lockstep:
                lockstep.set_resting(self.bot, False)

    def remember(self, kind: Kind, text: str, **data: Any) -> None:
        goal = self.current_goal
        # A model can write half of a surrogate pair, which UTF-8 cannot hold.
        text = text.encode(errors="replace").decode()
        self.stores.memory.add(self.bot, kind, text, {"goal_id": goal and goal.id, **data})

    def note(self, event: str, text: str) -> None:
        self.remember(Kind.EVENT, text, event=event)

    @contextmanager
    def thinking(self) -> Iterator[None]:
        yield

    def _check_goal(self) -> None:
        goal = self.stores.goals.of(self.bot)
        if goal and self.bot in goal.team:
            raise GoalCancelled


class GoalAgent(Agent):
    """A bot with a goal."""

    def __init__(self, context: LoopContext, bot: str, goal: Goal) -> None:
        super().__init__(context, bot, goal.brains[bot])
        self.goal = goal
        self.loop_state = self.stores.loop_states.get(bot)

    @property
    def current_goal(self) -> Goal:
        return self.goal

    def keep(self, **changes: Any) -> None:
        """Changes the loop state, in Redis first."""
        loop_state = self.loop_state.but(**changes)
        if not self.stores.loop_states.save(self.bot, self.context.token, loop_state):
            raise GoalHandedOver
        self.loop_state = loop_state

    def change(self, edit: Callable[[Goal], Goal]) -> None:
        self._adopt(self.stores.goals.change(self.goal.id, edit))

    @contextmanager
    def thinking(self) -> Iterator[None]:
        if not (pause := self.context.pause):
            yield
            return
        with pause.held():
            yield
        self.change(lambda goal: goal.but(paused_seconds=pause.seconds))

    def _check_goal(self) -> None:
        self._adopt(self.stores.goals.get(self.goal.id))

    def _adopt(self, goal: Goal | None) -> None:
        self.goal = goal or self.goal
        if not goal or self.bot not in goal.team:
            raise GoalCancelled
        if goal.keeper != self.context.token:
            raise GoalHandedOver
