"""An action's definition as JSON Schema, for tools and forms."""

from typing import Any

from pydantic import BaseModel
from pydantic.alias_generators import to_camel

from minefleet.actions.base import Action

_UNPORTABLE = {
    "const",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "additionalProperties",
    "propertyNames",
}


def schema_of(definition: type[Action]) -> dict[str, Any]:
    """With the parameters named and ordered as in the reference."""
    whole = inlined(definition)
    names = [*definition.parameter_names(), "intention"]
    return {
        "type": "object",
        "description": definition.description(),
        "properties": {to_camel(name): whole["properties"][name] for name in names},
        "required": [to_camel(name) for name in whole.get("required", ())],
        "additionalProperties": False,
    }


def inlined(model: type[BaseModel]) -> dict[str, Any]:
    """Without references and null types, which many readers of schemas cannot follow."""
    whole = model.model_json_schema()
    return _plain(whole, whole.pop("$defs", {}))


def portable(schema: dict[str, Any]) -> dict[str, Any]:
    """Without the keywords that Gemini refuses. The input is still checked in full."""
    own = {key: value for key, value in schema.items() if key not in _UNPORTABLE}
    if "const" in schema:
        own["enum"] = [schema["const"]]
    for bound in ("Minimum", "Maximum"):
        if f"exclusive{bound}" in schema:
            own[bound.lower()] = schema[f"exclusive{bound}"]
    if "items" in own:
        own["items"] = portable(own["items"])
    for key in own.keys() & {"anyOf", "oneOf", "prefixItems"}:
        own[key] = list(map(portable, own[key]))
    if "properties" in own:
        own["properties"] = {name: portable(one) for name, one in own["properties"].items()}
    return own


def _plain(schema: dict[str, Any], shared: dict[str, Any]) -> dict[str, Any]:
    own = {key: value for key, value in schema.items() if key != "title" and value is not None}
    if reference := own.pop("$ref", None):
        return _plain(shared[reference.rpartition("/")[2]], shared) | own
    if choices := own.pop("anyOf", None):
        options = [_plain(choice, shared) for choice in choices if choice != {"type": "null"}]
        return (options[0] if len(options) == 1 else {"anyOf": options}) | own
    own.pop("discriminator", None)
    for key in ("items", "additionalProperties", "propertyNames"):
        if isinstance(own.get(key), dict):
            own[key] = _plain(own[key], shared)
    for key in own.keys() & {"prefixItems", "oneOf"}:
        own[key] = [_plain(one, shared) for one in own[key]]
    if "properties" in own:
        own["properties"] = {name: _plain(one, shared) for name, one in own["properties"].items()}
    return own
