"""Finds the definitions in this package, and reads an action from JSON."""

import pkgutil
from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from minefleet.actions.base import Action
from minefleet.errors import BadInput, hint
from minefleet.models.validation import fold, shorten

Handler = Callable[[Any, Any], str]

_handlers: dict[type[Action], Handler] = {}


def register_handler(definition: type[Action], function: Handler) -> None:
    _handlers[definition] = function


def handler_of(definition: type[Action]) -> Handler | None:
    return _handlers.get(definition)


@cache
def definitions() -> dict[str, type[Action]]:
    """The actions that people and models may send, by their type."""
    return {name: found for name, found in all_definitions().items() if found.listed}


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


@cache
def _by_folded_type() -> dict[str, type[Action]]:
    return {fold(name): definition for name, definition in definitions().items()}


def definition_of(action_type: object) -> type[Action]:
    if definition := _by_folded_type().get(fold(action_type)):
        return definition
    raise BadInput(
        f"Unknown action {shorten(action_type)}. {hint(str(action_type), definitions())}"
    )


def parse_action(given: Action | Mapping[str, Any]) -> Action:
    if isinstance(given, Action):
        return given
    example = '{"action_type": "move", "x": 0, "y": 64, "z": 0}'
    if not isinstance(given, Mapping):
        raise BadInput(f"An action is an object such as {example}, not {shorten(given)}.")
    types = [value for key, value in given.items() if fold(key) == "actiontype"]
    if not types:
        raise BadInput(f"action_type is missing. Add it, as in {example}.")
    definition = definition_of(types[0])
    return definition.read(given, definition.action_type)


def parse_recorded(action_type: str, parameters: Mapping[str, Any]) -> Action:
    """The action of a job that was queued, which may be an unlisted one."""
    definition = all_definitions().get(action_type) or definition_of(action_type)
    return definition.read(parameters, action_type)
