"""Actions as a provider's own tools, and its tool calls as a decision."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, TypedDict

from pydantic.alias_generators import to_snake

from minefleet.actions.base import Action
from minefleet.actions.schema import portable, schema_of

from ..modes.registry import mode_opened_by


class ModelTool(TypedDict):
    name: str
    description: str
    parameters_json_schema: dict[str, Any]


def _tool(name: str, description: str, required: list[str], /, **properties: Any) -> ModelTool:
    schema = {"type": "object", "properties": properties, "required": required}
    return ModelTool(name=name, description=description, parameters_json_schema=portable(schema))


_TEXT = {"type": "string"}
_FLAGS = ["done", "replan", "give_up"]
_OWN = (
    _tool(
        "declare",
        "done: the other calls finish your task, or without one the goal. replan: the plan "
        "cannot work. give_up: the goal is impossible.",
        ["outcome"],
        outcome=_TEXT | {"enum": _FLAGS},
    ),
    _tool(
        "write_note",
        "Keep a note in every prompt from now on. Without text, it is removed.",
        ["title"],
        title=_TEXT,
        text=_TEXT,
    ),
)


def tools_for(actions: Iterable[type[Action]]) -> list[ModelTool]:
    tools = []
    for action in actions:
        schema = schema_of(action)
        properties = {to_snake(name): one for name, one in schema["properties"].items()}
        if mode_opened_by(action.action_type):
            properties = {name: properties[name] for name in ("position", "intention")}
        required = [name for name in map(to_snake, schema["required"]) if name in properties]
        tools.append(_tool(action.action_type, action.description(), required, **properties))
    return [*tools, *_OWN]


def as_decision(thinking: str, calls: Iterable[tuple[str, Mapping[str, Any]]]) -> str:
    decision: dict[str, Any] = {"thinking": thinking, "actions": [], "notes": {}}
    for name, arguments in calls:
        if name == "declare" and arguments.get("outcome") in _FLAGS:
            decision[arguments["outcome"]] = True
        elif name == "write_note":
            decision["notes"][str(arguments.get("title"))] = arguments.get("text")
        else:
            decision["actions"].append({**arguments, "action_type": name})
    return json.dumps(decision)
