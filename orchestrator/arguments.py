"""Reads an action from the words of a command line."""

import re
from collections.abc import Sequence
from contextlib import suppress
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from minefleet.actions.base import Action
from minefleet.actions.registry import PluginLookup, PluginSet, definition_of, parse_action
from minefleet.errors import BadInput
from minefleet.files import parse_json
from minefleet.models.validation import fold, shorten


def read_action(action: str, pairs: Sequence[str], plugins: PluginLookup = PluginSet) -> Action:
    """`action` is a type or a JSON object, and each of `pairs` is `key=value`."""
    is_json = action.lstrip().startswith(("{", "["))
    given = parse_json(action, "The action") if is_json else {"action_type": action}
    if not pairs or not isinstance(given, dict):
        return parse_action(given, plugins)
    types = [value for key, value in given.items() if fold(key) == "actiontype"]
    fields = definition_of(types[0], plugins).model_fields if types else {}
    text_keys = {fold(name) for name, field in fields.items() if _is_text(field.annotation)}
    for pair in pairs:
        if not (found := re.fullmatch(r"([\w-]+)[=＝](.*)", pair, re.DOTALL)):
            raise BadInput(
                f"{shorten(pair)} is not key=value. Write count=5, and quote what has spaces: "
                'message="good morning".'
            )
        key, text = found.groups()
        value = _value(key, text, is_text=fold(key) in text_keys)
        if key in given:
            raise BadInput(f"{key} is given twice. Keep one.")
        given[key] = value
    return parse_action(given, plugins)


def _value(key: str, text: str, *, is_text: bool) -> Any:
    """What is meant as text stays as it was typed, even `007`, `null` or `[afk]`."""
    if not is_text and text.lstrip().startswith(("{", "[")):
        return parse_json(text, key)
    with suppress(BadInput):
        value = parse_json(text, key)
        if not is_text or isinstance(value, str):
            return value
    return text


def _is_text(annotation: Any) -> bool:
    if get_origin(annotation) in (Union, UnionType, Annotated):
        return any(map(_is_text, get_args(annotation)))
    return annotation is str
