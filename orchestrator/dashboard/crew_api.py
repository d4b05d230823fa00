"""The HTTP API for teams, storage, blueprints and schedules."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from fastapi import APIRouter, Body, Query

from minefleet.blueprints.model import Blueprint, BlueprintReport, BlueprintSummary
from minefleet.errors import BadInput
from minefleet.models.results import Result
from minefleet.models.schedules import Schedule
from minefleet.models.state import Record
from minefleet.models.validation import Name
from minefleet.store.blueprints import BlueprintStore
from minefleet.store.knowledge import Container
from minefleet.store.sites import BuildProgress, builds_in

from .. import requests
from . import api
from .api import TheFleet

router = APIRouter(responses=api.router.responses)


class ScheduleView(Schedule):
    last_results: list[Result]


class Removed(Record):
    removed: str


class BlueprintRequest(requests.ApiRequest):
    name: Name


class UploadQuery(requests.ApiRequest):
    file_name: Name
    """A name that ends in `.json` is read as rows of characters."""
    name: Name | None = None
    """Default: the file's."""
    replace: bool = False


@router.post("/api/jobs", status_code=202)
def submit_team(fleet: TheFleet, request: requests.TeamRequest) -> list[Result]:
    """Queues the same action for several bots, and returns at once."""
    return request.run(fleet)


@router.get("/api/storage")
def storage(fleet: TheFleet) -> list[Container]:
    """The containers that have been given to the fleet, with what they last held."""
    return fleet.storage()


@router.get("/api/builds")
def builds(fleet: TheFleet) -> list[BuildProgress]:
    """The last eight building sites, the latest first."""
    with fleet.database.explained():
        return builds_in(fleet.database, fleet.stores.roster.settings().world_key)


@router.get("/api/blueprints")
def blueprints(fleet: TheFleet) -> list[BlueprintSummary]:
    """The fleet's blueprints."""
    return fleet.blueprints()


@router.post("/api/blueprints")
def add_blueprint(
    fleet: TheFleet,
    query: Annotated[UploadQuery, Query()],
    content: Annotated[bytes, Body(media_type="application/octet-stream")] = b"",
) -> BlueprintSummary:
    """Stores the file that is the request's body."""
    given = Path(query.file_name)
    with TemporaryDirectory() as folder:
        file = Path(folder, "upload.json" if given.suffix.lower() == ".json" else "upload")
        file.write_bytes(content)
        try:
            return fleet.add_blueprint(file, query.name or given.stem, replace=query.replace)
        except BadInput as error:
            raise BadInput(str(error).replace(str(file), query.file_name)) from None


@router.get("/api/blueprints/report")
def blueprint_report(fleet: TheFleet, name: str) -> BlueprintReport:
    """A blueprint's materials against storage."""
    return fleet.blueprint(name)


@router.get("/api/blueprints/blocks")
def blueprint_blocks(fleet: TheFleet, name: str) -> Blueprint:
    """A blueprint's blocks."""
    with fleet.database.explained():
        return BlueprintStore(fleet.database).get(name)


@router.post("/api/blueprints/remove")
def remove_blueprint(fleet: TheFleet, which: BlueprintRequest) -> Removed:
    """Removes a blueprint. A build that is running goes on."""
    fleet.remove_blueprint(which.name)
    return Removed(removed=which.name)


@router.get("/api/schedules")
def schedules(fleet: TheFleet) -> list[ScheduleView]:
    """The schedules, each with the results of its last run."""
    return [
        ScheduleView(**dict(one), last_results=fleet.last_run(one)) for one in fleet.schedules()
    ]


@router.post("/api/schedules")
def add_schedule(fleet: TheFleet, request: requests.ScheduleRequest) -> Schedule:
    """Has an action sent again and again. The same schedule is never added twice."""
    return request.run(fleet)


@router.post("/api/schedules/{schedule_id}/remove")
def remove_schedule(fleet: TheFleet, schedule_id: str) -> Removed:
    """Jobs that it has queued go on."""
    return Removed(removed=fleet.remove_schedule(schedule_id).id)
