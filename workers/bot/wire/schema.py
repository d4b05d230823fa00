"""Prints the wire's JSON schema, from which `make lint` generates bridge/protocol/index.d.ts."""

import json
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from minefleet.server_check import CheckFindings, CheckOrder

from . import requests
from .envelope import Envelope, Reply


class _SchemaForTypeScript(GenerateJsonSchema):
    """What Node reads is described in "validation" mode, and what it writes in "serialization"."""

    def field_is_required(self, field: Any, total: bool) -> bool:
        # Node writes even the fields that have a default, or a renamed one would go unnoticed.
        is_tag = field.get("name") == "kind"
        return self.mode == "serialization" or is_tag or super().field_is_required(field, total)

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties)}


def wire_schema() -> dict[str, Any]:
    calls = {request.call_name(): request for request in requests.ALL}
    read = {"envelope": Envelope, "check": CheckOrder, **calls}
    written = {name: request.answer_type() for name, request in calls.items()}
    written |= {"reply": TypeAdapter(Reply), "check": TypeAdapter(CheckFindings)}
    schemas, definitions = TypeAdapter.json_schemas(
        [
            *((name, "validation", TypeAdapter(model)) for name, model in read.items()),
            *((name, "serialization", adapter) for name, adapter in written.items()),
        ],
        schema_generator=_SchemaForTypeScript,
    )
    table = {
        name: _object(
            {"request": schemas[name, "validation"], "answer": schemas[name, "serialization"]}
        )
        for name in calls
    }
    return {"title": "Calls", **_object(table), **definitions}


if __name__ == "__main__":
    print(json.dumps(wire_schema()))
