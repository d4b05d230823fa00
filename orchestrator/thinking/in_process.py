"""Pursues one goal in this process."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Any

from minefleet.fleet import Fleet
from minefleet.models.goals import Goal
from minefleet.thinking.goal_builder import check_usable
from minefleet.thinking.policy import Policy

from .agent import POLL_SECONDS
from .host import GoalHost
from .pause import ThinkingPause


def pursue(
    fleet: Fleet,
    bots: str | Sequence[str],
    goal: str,
    *,
    policy: str | Callable[[], Policy] | None = None,
    stillness: ThinkingPause | None = None,
    until: Callable[[], object] = bool,
    **options: Any,
) -> Goal:
    """Returns the goal once it has ended and its bots have stopped. `Goal.ending` says how.

    `options` are those of `Fleet.think`. Here `policy` may also be a class, or anything else
    that makes a Policy. `until` is asked ten times a second, and ends the goal as `stopped`.
    """
    maker = policy if callable(policy) else None
    name = f"{maker.__module__}:{getattr(maker, '__qualname__', 'policy')}" if maker else policy
    draft = fleet.draft_goal(bots, goal, policy=name, **options)
    for policy_config in () if maker else draft.brains.values():
        check_usable(policy_config)
    with closing(GoalHost(fleet, pause=stillness, policy=maker)) as host:
        given = fleet.give_goal(draft, keeper=host.token)
        try:
            host.run(until)
            # After a long stall of this process, another orchestrator has taken the goal over.
            while not fleet.goal(given.id).ending and not until():
                time.sleep(POLL_SECONDS)
                host.run(until)
        finally:
            host.stop_goals("It was cancelled.")
    return fleet.goal(given.id)
