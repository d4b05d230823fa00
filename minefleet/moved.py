"""Keeps the imports of earlier releases working: one table of the names that have moved."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

# Old module: new module. Both are below `minefleet`.
MODULES = {
    "actions.catalogue": "actions.registry",
    "actions.making": "actions.crafting",
    "actions.presence": "actions.general",
    "archive": "memory_export",
    "control.crew": "control.fleet_driver",
    "control.own_crew": "control.local_driver",
    "control.rounds": "control.batch",
    "env.checkpoint": "checkpoint",
    "geometry": "models.geometry",
    "orchestrator.experiments.design": "orchestrator.experiments.spec.experiment",
    "orchestrator.experiments.shelf": "orchestrator.experiments.results_reader",
    "orchestrator.experiments.standing": "orchestrator.experiments.progress",
    "orchestrator.mcp.acting": "orchestrator.mcp.action_tools",
    "orchestrator.mcp.steering": "orchestrator.mcp.fleet_tools",
    "orchestrator.old_wire": "orchestrator.voyager.server",
    "orchestrator.thinking.pursuit": "orchestrator.thinking.in_process",
    "orchestrator.thinking.stillness": "orchestrator.thinking.pause",
    "results": "models.results",
    "settings": "models.settings",
    "state": "models.state",
    "store.thinking": "store.stores",
    "thinking.goals": "models.goals",
    "thinking.settings": "models.thinking_settings",
    "trackers": "models.trackers",
    "validation": "models.validation",
    "workers.work": "workers.context",
}
# Old module: {old name: new name}. A new name without `module:` is in the same module, as moved.
NAMES = {
    "control.crew": {"Crew": "FleetDriver"},
    "control.own_crew": {"OwnCrew": "LocalFleetDriver"},
    "game.planner": {
        "Craft": "game.planner.types:CraftStep",
        "Hunt": "game.planner.types:HuntStep",
        "Means": "game.planner.types:StepKind",
        "Mine": "game.planner.types:MineStep",
        "Plan": "game.planner.types:ItemPlan",
        "Situation": "game.planner.types:PlannerInput",
        "Smelt": "game.planner.types:SmeltStep",
        "NoRecipe": "game.planner.types:NoRecipe",
        "Step": "game.planner.types:Step",
        "exchange": "game.planner.types:exchange",
        "plan": "game.planner.planning:plan",
        "ore_depth": "game.sources:ore_depth",
    },
    "orchestrator.experiments.shelf": {"Shelf": "ResultsReader"},
    "orchestrator.old_wire": {"OldWire": "VoyagerApi"},
    "orchestrator.thinking.pursuit": {"Stillness": "ThinkingPause"},
    "orchestrator.thinking.stillness": {"Stillness": "ThinkingPause"},
    "store.calls": {"Calls": "CallStore"},
    "store.experiences": {"Experiences": "ExperienceStore"},
    "store.goals": {"Goals": "GoalStore"},
    "store.jobs": {"Jobs": "JobStore", "Order": "JobSpec"},
    "store.memory": {"Memory": "MemoryStore"},
    "store.pauses": {"Pauses": "PauseStore", "Standing": "PauseState"},
    "store.thinking": {"ThinkingStores": "FleetStores"},
    "thinking.goals": {"Brain": "PolicyConfig", "Outcome": "GoalOutcome"},
    "trackers": {"Stock": "ContainerContents"},
    "workers.work": {"Work": "JobContext"},
}


class MovedNames(SourceFileLoader):
    """Finds and loads each module of the tables, with its old names added."""

    @classmethod
    def find_spec(cls, name: str, path: Sequence[str] | None, _: Any = None) -> ModuleSpec | None:
        package, _, old = name.partition(".")
        if package != "minefleet":
            return None
        if old in MODULES:
            return ModuleSpec(name, cls(name, ""))
        if old in NAMES and (spec := PathFinder.find_spec(name, path)) and spec.origin:
            spec.loader = cls(name, spec.origin)
            return spec
        return None

    def exec_module(self, module: ModuleType) -> None:
        old, names = self.name.partition(".")[2], vars(module)
        if old in MODULES:
            new = vars(import_module(f"minefleet.{MODULES[old]}"))
            names |= {name: value for name, value in new.items() if not name.startswith("__")}
        else:
            super().exec_module(module)
        for old_name, new_name in NAMES.get(old, {}).items():
            home, _, name = new_name.rpartition(":")
            source = import_module(f"minefleet.{home}") if home else module
            names[old_name] = getattr(source, name)


sys.meta_path.insert(0, MovedNames)
