"""The base class of whatever decides for a bot, and what it is shown."""

import hashlib
import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from minefleet.actions.base import Action
from minefleet.actions.containers import Operation
from minefleet.errors import BadInput
from minefleet.game.names import Names
from minefleet.game.registry import Registry
from minefleet.models.geometry import Position
from minefleet.models.goals import Goal, Task
from minefleet.models.state import GameState, Location
from minefleet.models.trackers import Evidence
from minefleet.store.experiences import Experience
from minefleet.store.knowledge import Container
from minefleet.store.memory import Entry


@dataclass(frozen=True)
class Teammate:
    name: str
    state: GameState | None
    """None while it is out of the game."""
    shares_goal: bool
    doing: str
    """Its task or goal and its running job, in words. Empty when it is idle."""


@dataclass(frozen=True)
class Situation:
    """All that one bot knows at one moment."""

    bot: str
    state: GameState
    goal: Goal | None
    """None only in `Policy.converse`."""
    task: Task | None
    """The task that the bot has claimed. None when it works on the goal directly."""
    evidence: Evidence
    """For the task's tracker, or without a task for the goal's."""
    actions: Sequence[type[Action]]
    """Those that `should_activate` now, and are not blocked."""
    memory: Sequence[Entry]
    """The latest entries, oldest first."""
    experiences: Sequence[Experience]
    teammates: Sequence[Teammate]
    locations: Sequence[Location]
    containers: Sequence[Container]
    registry: Registry
    names: Names
    surroundings: str = ""
    """The ground and the blocks within eight blocks, in a few lines."""
    notes: Mapping[str, str] = field(default_factory=dict)
    """By title."""
    blueprints: Sequence[str] = ()
    """The names of the stored ones."""
    skills: Mapping[str, str] = field(default_factory=dict)
    """How each kept program is called, to its description. Oldest first."""


@dataclass(frozen=True)
class Visit:
    """A chest or furnace, as the bot has just seen it."""

    position: Position
    contents: Mapping[str, int]
    data: Mapping[str, Any]
    """All that `use_chest` or `use_furnace` reported, such as a furnace's three slots."""


@dataclass(frozen=True)
class Decision:
    thinking: str = ""
    """Stored in the memory before any action runs."""
    actions: Sequence[Action | Operation | Mapping[str, Any]] = ()
    """They run in order, up to the first failure. At a container: `put_items` and `take_items`."""
    done: bool = False
    """The task, or without one the goal, is done after these actions. A tracker overrules this."""
    replan: bool = False
    """The plan cannot work."""
    give_up: bool = False
    call_id: str | None = None
    """The model call behind the decision."""
    notes: Mapping[str, str | None] = field(default_factory=dict)
    """Notes to write, by title. None removes one."""


class Policy(ABC):
    """Each bot gets an instance of its own for each goal, made without arguments.

    After a restart it is created again, so what must last belongs in the memory or the plan.
    """

    @abstractmethod
    def main(self, situation: Situation) -> Decision:
        """What to do next. A `use_chest` or `use_furnace` ends the list and hands over."""

    def chest(self, situation: Situation, visit: Visit) -> Decision:
        return Decision()

    def furnace(self, situation: Situation, visit: Visit) -> Decision:
        return Decision()

    def plan(self, situation: Situation) -> Sequence[Task | Mapping[str, Any]]:
        """Asked of one bot for the whole team. Without tasks, all work on the goal directly."""
        return ()

    def converse(self, situation: Situation) -> Decision:
        """A player has addressed the idle bot. Only `chat` actions are run."""
        return Decision()

    def close(self) -> None:  # noqa: B027
        """Called once, when the bot's pursuit ends in this process."""


def load_policy(name: str) -> type[Policy]:
    """The class that `FILE.py:Class` or `MODULE:Class` names."""
    source, _, attribute = name.rpartition(":")
    try:
        module = _from_file(source) if source.endswith(".py") else import_module(source)
        found: Any = reduce(getattr, attribute.split("."), module)
    except Exception as error:
        raise BadInput(
            f"Cannot load the policy {name}: {type(error).__name__}: {error}. "
            "Name it as FILE.py:Class or MODULE:Class."
        ) from None
    if not (isinstance(found, type) and issubclass(found, Policy)) or found.__abstractmethods__:
        raise BadInput(f"{name} should be a subclass of minefleet.Policy that defines `main`.")
    return found


def _from_file(path: str) -> ModuleType:
    # Named after its content, so that a long-lived orchestrator sees an edit.
    name = f"minefleet_policy_{hashlib.sha256(Path(path).read_bytes()).hexdigest()[:16]}"
    spec = spec_from_file_location(name, path)
    assert spec and spec.loader
    module = sys.modules[name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
