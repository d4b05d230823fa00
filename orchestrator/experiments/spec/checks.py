"""Finds what would spoil an experiment now, rather than in the night."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from minefleet import tracing
from minefleet.errors import BadInput
from minefleet.fleetfile import from_files
from minefleet.game.names import Names
from minefleet.local.home import Home
from minefleet.local.saves import check_outside, check_playable
from minefleet.models.settings import BotSettings, SharedSettings
from minefleet.models.trackers import StructureTracker, require_kinds
from minefleet.thinking.goal_builder import check_usable, draft_goal
from minefleet.thinking.goal_patterns import settled
from minefleet.thinking.providers import Provider

from ..records import Slot
from .conditions import Condition
from .experiment import Experiment
from .practice_game import practice_registry
from .tasks import ExperimentTask

SETUP_ALLOWANCE = 15
"""Seconds that an estimate allows for starting and stopping a trial's fleet."""
RCON_PASSWORD = "MINEFLEET_RCON_PASSWORD"


def check(experiment: Experiment, *, runs_here: bool) -> None:
    """Keys and passwords are only asked for on a machine that is to run trials."""
    # An outside server has the names of its own version.
    names = None if experiment.servers else Names(practice_registry())
    for task in experiment.tasks:
        with _about(f"The task {task.name}"):
            _check_task(task, experiment.all_conditions, names)
    for save in {task.save for task in experiment.tasks if task.save and not experiment.servers}:
        check_outside(save, Home().path)
        check_playable(save)
    plugins = from_files(experiment.plugins)
    if experiment.plugins and plugins().errors:
        raise BadInput(plugins().errors[0])
    is_limited = experiment.max_cost or any(task.max_cost for task in experiment.tasks)
    for condition in experiment.all_conditions:
        with _about(f"The condition {condition.label}"):
            options = condition.options(condition.model_among(experiment.models))
            options |= {"max_cost": 1 if is_limited else None, "plugins": plugins}
            bots = [BotSettings(name="alice")]
            goal = draft_goal(bots, "obtain dirt", SharedSettings(), **options)
            policy_config = goal.brains["alice"]
            if (runs_here and not experiment.offline) or not policy_config.model:
                check_usable(policy_config)
    if runs_here and experiment.servers and not os.environ.get(RCON_PASSWORD):
        raise BadInput(f"An external server is reset and judged over RCON. Set {RCON_PASSWORD}.")


def variables_for(experiment: Experiment) -> dict[str, str]:
    """What its trials need from this shell. It goes to this machine's runners, never to Redis."""
    models = (one.model_among(experiment.models) for one in experiment.all_conditions)
    keys = [Provider.of(model).key_variable for model in models if model]
    wanted = (*keys, RCON_PASSWORD, "PYTHONPATH")
    return {name: os.environ[name] for name in wanted if name in os.environ} | tracing.variables()


def longest_times(experiment: Experiment) -> dict[Slot, float]:
    """The most that one attempt at each trial can take, in the order of running."""
    limits = {task.name: task.max_seconds + SETUP_ALLOWANCE for task in experiment.tasks}
    pause = 0 if experiment.pause == "never" else experiment.max_pause_seconds
    pauses = {one.label: 0 if one.built_in else pause for one in experiment.all_conditions}
    slots = experiment.outline().slots()
    return {slot: limits[slot.task] + pauses[slot.condition] for slot in slots}


def _check_task(task: ExperimentTask, conditions: list[Condition], names: Names | None) -> None:
    require_kinds(task.success, "An experiment", "structure", "cleared")
    known = {name.casefold() for name in task.blueprints}
    for leaf in task.success.leaves():
        if isinstance(leaf, StructureTracker) and leaf.blueprint.casefold() not in known:
            raise BadInput(f"It has no blueprint {leaf.blueprint!r}. Add it to its `blueprints`.")
    settled(task.goal, task.success, names, any(one.built_in == "baseline" for one in conditions))
    if names:
        for start in (task, *task.starts):
            for item in (*start.inventory, *start.equipment.values(), *start.unknown_recipes):
                names.items(item)
    named = {str(bot).lower() for leaf in task.success.leaves() if (bot := getattr(leaf, "bot", 0))}
    for size in {condition.bots for condition in conditions}:
        if absent := named - (team := task.team(size)).keys():
            raise BadInput(f"Its tracker names {min(absent)}, but the bots are {', '.join(team)}.")


@contextmanager
def _about(subject: str) -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        raise BadInput(f"{subject}: {error}") from None
