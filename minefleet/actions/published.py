"""A plugin's action as data, so that a client without its code can list, check and send it."""

import json
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, lru_cache, partial
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, TypeAdapter, WithJsonSchema, create_model
from pydantic_core import to_jsonable_python

from minefleet.actions.base import Action
from minefleet.actions.registry import PluginSet
from minefleet.actions.schema import inlined
from minefleet.models.geometry import Direction, Position
from minefleet.models.state import Record
from minefleet.models.validation import fold


class PublishedAction(Record):
    action_type: str
    description: str
    shown: str
    parameters: dict[str, dict[str, Any]]
    """The JSON Schema of each."""
    required: tuple[str, ...]
    source: str
    """The plugin's file or module. For people: nothing is ever loaded from it."""

    @classmethod
    def of(cls, definition: type[Action], source: str) -> Self:
        schema = inlined(definition)
        return cls(
            action_type=definition.action_type,
            description=definition.description(),
            shown=definition.shown,
            parameters={name: schema["properties"][name] for name in definition.parameter_names()},
            required=schema.get("required", ()),
            source=source,
        )


class PluginReport(Record):
    """What a worker says of its plugins."""

    actions: tuple[PublishedAction, ...] = ()
    errors: tuple[str, ...] = ()
    inactive: tuple[str, ...] = ()
    """The actions whose `should_activate` does not hold now."""
    missing: dict[str, str] = {}
    """As in `PluginSet`. The reader adds it."""

    def stand_ins(self) -> PluginSet:
        """Definitions that check what a schema can say. The worker checks the rest."""
        actions = {one.action_type: _stand_in(one.model_dump_json()) for one in self.actions}
        return PluginSet(actions, self.errors, self.missing)


@lru_cache(1024)
def _stand_in(text: str) -> type[Action]:
    published = PublishedAction.model_validate_json(text)
    fields: dict[str, Any] = {}
    for name, schema in published.parameters.items():
        kind: Any = str if schema.get("type") == "string" else Any
        default = ... if name in published.required else schema.get("default")
        fields[name] = (
            Annotated[kind, BeforeValidator(partial(_checked, schema)), WithJsonSchema(schema)],
            Field(default, description=schema.get("description")),
        )
    definition = create_model(
        published.action_type, __base__=Action, __doc__=published.description, **fields
    )
    definition.action_type, definition.shown = published.action_type, published.shown
    return definition


def _checked(schema: dict[str, Any], given: Any) -> Any:
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match
    from referencing import Registry

    value = _as_json(schema, to_jsonable_python(given, fallback=repr))
    # With an empty registry, no `$ref` in a stored schema is fetched.
    if error := best_match(Draft202012Validator(schema, registry=Registry()).iter_errors(value)):
        where = f" at {error.json_path[1:].lstrip('.')}" if error.absolute_path else ""
        message = error.message if len(error.message) < 200 else f"...{error.message[-100:]}"
        raise ValueError(f"{message}{where}")
    return value


def _as_json(schema: dict[str, Any], value: Any) -> Any:
    """Undoes the shorthands that built-in actions allow, such as "1,64,2" for a position."""
    if schema.get("properties") == _position_properties():
        return Position.model_validate(value).model_dump()
    if schema.get("enum") == list(Direction):
        return TypeAdapter(Direction).validate_python(value).value
    kinds = {one.get("type") for one in schema.get("anyOf", [schema])}
    if isinstance(value, str) and not kinds & {"string", None}:
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    match schema, value:
        case {"enum": choices}, str() if value not in choices:
            return next((one for one in choices if fold(one) == fold(value)), value)
        case {"items": dict(inner)}, list():
            return [_as_json(inner, entry) for entry in value]
        case {"properties": known}, Mapping():
            names = {fold(name): name for name in known}
            named = {names.get(fold(key), key): one for key, one in value.items()}
            return {k: _as_json(known.get(k, {}), v) for k, v in named.items() if v is not None}
    return value


@cache
def _position_properties() -> Any:
    return inlined(Position)["properties"]
