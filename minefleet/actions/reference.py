"""Describes the actions from their definitions, for the command line and for the docs."""

import json
from typing import Any

from pydantic import BaseModel
from pydantic.alias_generators import to_camel

from minefleet.actions.base import Action
from minefleet.actions.containers import FurnaceOperation
from minefleet.actions.registry import definitions
from minefleet.actions.results import FailureData
from minefleet.actions.schema import inlined
from minefleet.models.state import Record
from minefleet.models.validation import Input

_PREFACE = """\
# Actions

<!-- Written by `make docs` from the definitions in minefleet/actions/. -->

An action is a JSON object with `action_type` and its parameters. The type is read in any letter
case, parameters in camelCase or snake_case, and a position as `x`, `y`, `z` or as `position`. Any
action takes an `intention`, which is kept with its result. "Offered to a model" is the action's
`should_activate`; any action can always be sent. [How bots act](../explanation/behaviour.md) has
the rules that actions follow.

A result's `data` says what was done, whatever its status. A job that ends early lacks the keys that
it did not get to, and may add [those of failures](#data-of-failures). In Python,
`MineByType.result_model.model_validate(result.data)` gives the same data as a typed object.
"""


class Parameter(Record):
    name: str
    values: str
    required: bool
    default: Any
    description: str

    @property
    def default_text(self) -> str:
        if self.required:
            return "required"
        return "" if self.default in (None, []) else json.dumps(self.default)


class ActionEntry(Record):
    action_type: str
    description: str
    shown: str
    parameters: tuple[Parameter, ...]


def entry_for(definition: type[Action]) -> ActionEntry:
    return ActionEntry(
        action_type=definition.action_type,
        description=definition.description(),
        shown=definition.shown,
        parameters=_parameters(definition, definition.parameter_names()),
    )


def markdown() -> str:
    parts = [_PREFACE]
    for entry in map(entry_for, definitions().values()):
        offer = f"Offered to a model: {entry.shown}."
        parts.append(f"## {entry.action_type}\n\n{entry.description} {offer}\n")
        if entry.parameters:
            parts.append(_table(entry.parameters))
        if (model := definitions()[entry.action_type].result_model) and model.model_fields:
            parts.append(_data_table(model))
    parts.append("## Operations\n\nThe entries of `operations`. Only a furnace takes `slot`.\n")
    parts.append(_table(operation_parameters()))
    parts.append("## Data of failures\n\nAny action may add these keys when it does not succeed.\n")
    parts.append(_data_table(FailureData))
    return "\n".join(parts)


def operation_parameters() -> tuple[Parameter, ...]:
    return _parameters(FurnaceOperation, list(FurnaceOperation.model_fields))


def _table(parameters: tuple[Parameter, ...]) -> str:
    rows = [f"| `{p.name}` | {p.values} | {p.default_text} | {p.description} |" for p in parameters]
    return "\n".join(["| parameter | values | default | meaning |", "|---|---|---|---|", *rows, ""])


def _data_table(model: type[BaseModel]) -> str:
    keys = inlined(model)["properties"].items()
    rows = [f"| `{key}` | {_shape(one)} | {one.get('description', '')} |" for key, one in keys]
    return "\n".join(["| key in `data` | type | meaning |", "|---|---|---|", *rows, ""])


def _shape(schema: dict[str, Any]) -> str:
    match schema:
        case {"properties": keys}:
            return f"{{{', '.join(keys)}}}"
        case {"additionalProperties": {"type": values}}:
            return f"{{name: {values}}}"
        case {"items": items}:
            return f"list of {_shape(items)}"
    return ", ".join(schema.get("enum", [schema["type"]]))


def _parameters(model: type[Input], names: list[str]) -> tuple[Parameter, ...]:
    schema = inlined(model)
    return tuple(
        Parameter(
            name=name if name == "action_type" else to_camel(name),
            values=_values(schema["properties"][name]),
            required=name in schema.get("required", ()),
            default=schema["properties"][name].get("default"),
            description=model.model_fields[name].description or "",
        )
        for name in names
    )


def _values(schema: dict[str, Any]) -> str:
    match schema:
        case {"required": ["x", "y", "z"]}:
            return "x, y, z"
        case {"required": ["x", "z"]}:
            return "x, y, z, or x, z"
        case {"anyOf": options}:
            return " or ".join(map(_values, options))
        case {"enum": choices}:
            return ", ".join(map(str, choices))
        case {"const": only}:
            return str(only)
        case {"minimum": lowest, "maximum": highest}:
            return f"{lowest} to {highest}"
        case {"maxItems": most, "items": {"properties": {"action_type": _}}}:
            return f"up to {most} operations"
        case {"minItems": 2, "maxItems": 2, "items": entry}:
            return f"two of {_values(entry)}"
        case {"items": entry}:
            return f"a list of {_values(entry)}"
        case {"type": "string"} if "maxLength" not in schema:
            return "text"
        case {"maxLength": longest}:
            return f"text, up to {longest} characters"
        case {"type": "boolean"}:
            return "true or false"
    return str(schema.get("type", "any JSON"))


if __name__ == "__main__":
    print(markdown(), end="")
