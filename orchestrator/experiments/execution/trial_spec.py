"""What one trial of an experiment consists of."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from minefleet.models.goals import CacheSettings
from minefleet.plugin_loading import installed_plugins

from ..records import Slot
from ..spec.conditions import Condition
from ..spec.experiment import Experiment
from ..spec.tasks import BotStart, ExperimentTask


@dataclass(frozen=True)
class TrialSpec:
    experiment: Experiment
    task: ExperimentTask
    condition: Condition
    team: Mapping[str, BotStart]
    money_left: float | None = None
    cache: CacheSettings | None = None

    @classmethod
    def of(cls, settings: Mapping[str, Any], slot: Slot, money_left: float | None) -> Self:
        experiment = Experiment.model_validate(settings)
        task = next(task for task in experiment.tasks if task.name == slot.task)
        condition = next(one for one in experiment.all_conditions if one.label == slot.condition)
        cache = None
        if folder := experiment.cache:
            trial = {"seed": slot.seed, "repeat": slot.repeat}
            cache = CacheSettings(folder=folder, offline=experiment.offline, **trial)
        return cls(experiment, task, condition, task.team(condition.bots), money_left, cache)

    @property
    def fleet_needs(self) -> Hashable | None:
        """Trials with the same can share a fleet's processes. None if this one must not.

        A plugin could carry something from one trial to the next in its worker.
        """
        experiment = self.experiment
        if experiment.servers or experiment.plugins or installed_plugins():
            return None
        return experiment.name, experiment.speed, self.task.save, tuple(self.team)
