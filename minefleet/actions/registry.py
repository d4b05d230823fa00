"""Knows the built-in actions and every handler, and reads an action from JSON."""

import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any

from minefleet.actions.base import Action
from minefleet.errors import BadInput, hint
from minefleet.models.validation import fold, shorten

Handler = Callable[[Any, Any], str]

handlers: dict[type[Action], Handler] = {}
"""Filled by `minefleet.plugins.handler`."""


@dataclass(frozen=True)
class PluginSet:
    """The actions that plugins add. Each fleet, and even each worker, may have other ones."""

    actions: Mapping[str, type[Action]] = field(default_factory=dict)
    errors: tuple[str, ...] = ()
    """Why plugins were not loaded."""
    missing: Mapping[str, str] = field(default_factory=dict)
    """The actions that only other workers have, each with a sentence that says so."""


PluginLookup = Callable[[], PluginSet]
"""Called only for a name that is not built in, since it may read Redis or import code."""


@cache
def all_definitions() -> dict[str, type[Action]]:
    """Every public subclass of Action in this package, by its type."""
    found = {}
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        for name, value in vars(import_module(f"{__package__}.{module.name}")).items():
            is_action = isinstance(value, type) and issubclass(value, Action)
            if is_action and value is not Action and not name.startswith("_"):
                found[value.action_type] = value
    return dict(sorted(found.items()))


def definitions(plugins: PluginLookup = PluginSet) -> dict[str, type[Action]]:
    """The actions that people and models may send, by their type. The built-in ones come first."""
    built_in = {name: found for name, found in all_definitions().items() if found.listed}
    return built_in | dict(plugins().actions)


def is_built_in(action_type: str) -> bool:
    return action_type in all_definitions()


@cache
def _by_folded_type() -> dict[str, type[Action]]:
    return {fold(name): definition for name, definition in definitions().items()}


def definition_of(action_type: object, plugins: PluginLookup = PluginSet) -> type[Action]:
    if definition := _by_folded_type().get(wanted := fold(action_type)):
        return definition
    added = plugins()
    for name, definition in added.actions.items():
        if fold(name) == wanted:
            return definition
    problem = next((why for name, why in added.missing.items() if fold(name) == wanted), None)
    choices = hint(str(action_type), [*definitions(), *added.actions])
    problem = problem or f"Unknown action {shorten(action_type)}. {choices}"
    errors = sorted(added.errors, key=lambda error: wanted not in fold(error))
    more = [f"`minefleet doctor` lists {len(errors) - 1} more."] if errors[1:] else []
    raise BadInput(" ".join([problem, *errors[:1], *more]))


def action_check(plugins: PluginLookup) -> dict[str, Any]:
    """The context for `Input.read` under which the names in `blocked_actions` are checked."""
    find = partial(definition_of, plugins=cache(plugins))
    return {"action_type": lambda name: find(name).action_type}


def parse_action(given: Action | Mapping[str, Any], plugins: PluginLookup = PluginSet) -> Action:
    if isinstance(given, Action):
        return given
    example = '{"action_type": "move", "x": 0, "y": 64, "z": 0}'
    if not isinstance(given, Mapping):
        raise BadInput(f"An action is an object such as {example}, not {shorten(given)}.")
    types = [value for key, value in given.items() if fold(key) == "actiontype"]
    if not types:
        raise BadInput(f"action_type is missing. Add it, as in {example}.")
    definition = definition_of(types[0], plugins)
    return definition.read(given, definition.action_type)


def parse_recorded(
    action_type: str, parameters: Mapping[str, Any], plugins: PluginLookup = PluginSet
) -> Action:
    """The action of a job that was queued, which may be an unlisted one."""
    definition = all_definitions().get(action_type) or definition_of(action_type, plugins)
    return definition.read(parameters, action_type)


def text_lines(action_type: str, data: Mapping[str, Any]) -> list[str]:
    """What a result has to say as text, as those of `look` and `recipe` do."""
    lines = data.get("lines")
    return lines if is_built_in(action_type) and isinstance(lines, list) else []
