"""Prints the JSON schema of the API's replies, from which `make lint` generates api.d.ts."""

import json
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from minefleet.blueprints.model import BlueprintReport, BlueprintSummary
from minefleet.store.sites import BuildProgress

from ..requests import JobsPage, LogPage, MemoryPage
from . import api, crew_api, views

_FLEET = views.FleetFacts, views.BotCard, views.BotDetail, views.PlaceList, views.ExperimentList
_CREW = crew_api.ScheduleView, BlueprintReport, BlueprintSummary, BuildProgress
_REPLIES = *_FLEET, *_CREW, api.Stopped, api.TilePage, JobsPage, LogPage, MemoryPage


class _ReplySchema(GenerateJsonSchema):
    def field_is_required(self, field: Any, total: bool) -> bool:
        # A reply holds even the fields that have a default.
        return True

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


if __name__ == "__main__":
    replies = [(reply, "serialization") for reply in _REPLIES]
    _, schema = models_json_schema(replies, schema_generator=_ReplySchema)  # type: ignore[arg-type]
    print(json.dumps({"type": "object", **schema}))
