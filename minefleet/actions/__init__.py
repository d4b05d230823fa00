"""The definition of every action: `from minefleet.actions import MineByType`."""

from typing import Any

from minefleet.actions.base import Action
from minefleet.actions.registry import definitions, parse_action

__all__ = ["Action", "definitions", "parse_action"]


def __getattr__(name: str) -> Any:
    # Found by name, so that a new action needs no line here.
    if name[:1].isupper():
        for definition in definitions().values():
            if definition.__name__ == name:
                return definition
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
