"""Reads what a model wrote: forgiving about its form, never guessing at what was cut off."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

import json_repair

from minefleet.models.validation import fold
from minefleet.thinking.policy import Decision

MAX_REPLY = 200_000
"""Characters, apart from reasoning in tags."""
_MOST_OBJECTS = 200
_TAG = r"(?:think|thinking|reasoning)"
_OBJECT_START = re.compile(r"""\{\s*(?:["'“]|//|\w+\s*:)""")
_TOKEN = re.compile(r"""("(?:[^"\\]|\\.)*+"|(?<=[\s{\[:,])'(?:[^'\\\n]|\\.)*+')|["{}]""", re.S)
_ALIASES = {
    "thinking": ("thinking", "thought", "thoughts", "reasoning"),
    "actions": ("actions", "operations", "action"),
    "tasks": ("tasks", "plan"),
    "action_type": ("actiontype", "action", "type", "name"),
    "parameters": ("parameters", "params", "arguments", "args"),
    "after": ("after", "dependson", "dependencies"),
    "description": ("description", "title", "task", "name"),
}
_FLAGS = ("done", "replan", "giveup")


class UnusableReply(Exception):
    """Its message is told to the model."""


def read_decision(reply: str) -> Decision:
    objects = list(_objects_in(reply))
    bare = [one for one in objects if "actiontype" in map(fold, one)]
    keys = {*_ALIASES["thinking"], *_ALIASES["actions"], *_FLAGS}
    # A model that drafts an answer and then corrects it means the last.
    whole = [one for one in objects if keys & set(map(fold, one)) and one not in bare]
    if not whole and not bare:
        raise UnusableReply('It held no JSON object with "thinking" and "actions".')
    found = whole[-1] if whole else {"actions": bare}
    actions = _value(found, "actions") or []
    if isinstance(actions, Mapping):
        actions = [actions]
    if not isinstance(actions, list):
        raise UnusableReply('"actions" should be a list of objects.')
    done, replan, give_up = (str(_value(found, flag)).lower() == "true" for flag in _FLAGS)
    steps = [*map(_action, actions)]
    return Decision(_thinking(found), steps, done, replan, give_up, notes=_notes(found))


def read_plan(reply: str) -> tuple[str, list[Any]]:
    """The thinking, and the tasks."""
    for found in reversed(list(_objects_in(reply))):
        tasks = _value(found, "tasks")
        tasks = _value(tasks, "tasks") if isinstance(tasks, Mapping) else tasks
        if isinstance(tasks, list):
            return _thinking(found), [_task(number, one) for number, one in enumerate(tasks, 1)]
    raise UnusableReply('It held no JSON object with "tasks".')


def _objects_in(reply: str) -> Iterator[dict[str, Any]]:
    text = _without_reasoning(reply)
    if not text.strip():
        raise UnusableReply("It was empty.")
    if len(text) > MAX_REPLY:
        raise UnusableReply(f"It was over {MAX_REPLY} characters long.")
    end = 0
    for _ in range(_MOST_OBJECTS):
        if not (start := _OBJECT_START.search(text, end)):
            return
        try:
            found, end = _parse_at(text, start.start())
        except (RecursionError, ValueError):
            raise UnusableReply("Its JSON could not be read.") from None
        if isinstance(found, dict):
            # Half of a surrogate pair can be written in JSON, but not stored or sent on.
            yield json.loads(json.dumps(found, ensure_ascii=False).encode(errors="replace"))
    raise UnusableReply("It held too many JSON objects.")


def _without_reasoning(reply: str) -> str:
    """Some servers leave out the opening tag, since it is part of their chat template."""
    if reply.lstrip().startswith("{"):
        try:
            json.loads(reply, strict=False)
            return reply
        except (ValueError, RecursionError):
            pass
    kept: list[str] = []
    is_inside = False
    for piece in re.split(rf"(</?{_TAG}>)", reply, flags=re.I):
        if not re.fullmatch(rf"</?{_TAG}>", piece, re.I):
            kept += [] if is_inside else [piece]
        elif piece.startswith("</"):
            kept, is_inside = kept if is_inside else [], False
        else:
            is_inside = True
    if is_inside and "{" not in "".join(kept):
        raise UnusableReply("It was cut off in the middle of its reasoning.")
    return "".join(kept)


def _parse_at(text: str, start: int) -> tuple[Any, int]:
    try:
        return json.JSONDecoder(strict=False).raw_decode(text, start)
    except ValueError:
        depth = 0
    for token in _TOKEN.finditer(text, start):
        if token[0] == '"':
            break
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if depth == 0:
            return json_repair.loads(text[start : token.end()]), token.end()
    # Closing the brackets would turn a count of 16 that was cut off into a count of 1.
    raise UnusableReply("It was cut off before its JSON ended. Be briefer.")


def _value(found: Mapping[str, Any], name: str) -> Any:
    folded = {fold(key): value for key, value in found.items()}
    return next((folded[key] for key in _ALIASES.get(name, (name,)) if key in folded), None)


def _thinking(found: Mapping[str, Any]) -> str:
    thinking = _value(found, "thinking") or ""
    return thinking if isinstance(thinking, str) else json.dumps(thinking, ensure_ascii=False)


def _notes(found: Mapping[str, Any]) -> dict[str, str | None]:
    given = _value(found, "notes") or {}
    notes = given if isinstance(given, Mapping) else {"note": given}

    def one_line(text: Any) -> str:
        whole = text if isinstance(text, str) else json.dumps(text, ensure_ascii=False)
        return " ".join(whole.split())

    return {one_line(title): one_line(text) if text else None for title, text in notes.items()}


def _action(given: Any) -> Any:
    """Models that were trained on tool calls write {"name": ..., "arguments": {...}}."""
    if not isinstance(given, Mapping):
        return given
    keys = {fold(key): key for key in given}
    action = dict(given)
    if kind := next((keys[alias] for alias in _ALIASES["action_type"] if alias in keys), None):
        action["action_type"] = action.pop(kind)
    for alias in _ALIASES["parameters"]:
        if isinstance(action.get(keys.get(alias)), Mapping):
            action = dict(action.pop(keys[alias])) | action
    return action


def _task(number: int, given: Any) -> Any:
    given = {"description": given} if isinstance(given, str) else given
    if not isinstance(given, Mapping):
        return given
    task = {
        name: _value(given, name) or None for name in ("description", "tracker", "after", "bot")
    }
    return task | {"id": number if _value(given, "id") is None else _value(given, "id")}
