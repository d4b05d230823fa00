"""The goal that a trial's bots are given."""

from minefleet.fleet import Fleet
from minefleet.models.goals import Goal

from .trial_spec import TrialSpec


def trial_goal(fleet: Fleet, spec: TrialSpec) -> Goal:
    task = spec.task
    goal = fleet.draft_goal(
        list(spec.team),
        task.goal,
        tracker=task.success,
        max_turns=task.max_turns,
        max_seconds=task.max_seconds,
        max_cost=min(filter(None, (task.max_cost, spec.money_left)), default=None),
        **spec.condition.options(spec.condition.model_among(spec.experiment.models)),
    )
    brains = {}
    for bot, policy_config in goal.brains.items():
        blocked = dict.fromkeys(policy_config.blocked_actions + spec.team[bot].blocked_actions)
        brains[bot] = policy_config.but(
            blocked_actions=tuple(blocked), cache=spec.cache, exact_settings=True
        )
    return goal.but(brains=brains)
