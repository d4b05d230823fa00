"""The goal that a trial's bots are given."""

from minefleet.fleet import Fleet
from minefleet.models.goals import Goal, Privacy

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
        start = spec.team[bot]
        privacy = Privacy(goal=start.goal, unknown_recipes=start.unknown_recipes)
        brains[bot] = policy_config.but(
            blocked_actions=tuple(
                dict.fromkeys(policy_config.blocked_actions + start.blocked_actions)
            ),
            cache=spec.cache,
            exact_settings=True,
            privacy=privacy if spec.condition.private else None,
        )
    return goal.but(brains=brains)
