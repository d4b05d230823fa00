"""The HTTP API. Each docstring is its operation's description in /openapi.json."""

from collections.abc import AsyncIterable
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import HTMLResponse, PlainTextResponse
from fastapi.sse import EventSourceResponse, ServerSentEvent
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from pydantic import Field, WithJsonSchema

from minefleet.actions.registry import definitions
from minefleet.actions.schema import schema_of
from minefleet.fleet import Fleet
from minefleet.models.goals import Goal
from minefleet.models.results import Result
from minefleet.models.state import Record
from minefleet.models.validation import Seconds
from minefleet.stock import Holding
from minefleet.store.calls import Call
from minefleet.store.map_tiles import Footprint, Tile

from .. import requests
from ..experiments.progress import Progress
from ..metrics import FleetCollector
from . import views

MAX_TILES_A_PAGE = 1024

# A report has its styles inline, and no script.
_REPORT_POLICY = (
    "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
)


class Problem(Record):
    detail: str
    """The cause and the fix."""


class TilePage(Record):
    tiles: list[Tile]
    revision: int
    """Pass it as `after` until no tiles come."""


class Stopped(Record):
    cancelled: list[str]
    experiments: list[str]
    """Those that keep running. Their trials have their own fleets."""


def _any_action() -> dict[str, Any]:
    choices = []
    for name, definition in definitions().items():
        schema = schema_of(definition)
        schema["title"] = name
        schema["properties"] = {"action_type": {"const": name}} | schema["properties"]
        schema["required"].insert(0, "action_type")
        choices.append(schema)
    other = {"type": "string", "not": {"enum": list(definitions())}}
    plugin = {"title": "plugin", "description": "See /api/actions.", "type": "object"}
    choices.append(plugin | {"properties": {"action_type": other}, "required": ["action_type"]})
    return {"oneOf": choices}


class JobRequest(requests.ApiRequest):
    action: Annotated[dict[str, Any], WithJsonSchema(_any_action())]
    urgent: bool = False
    """Run next, ahead of the bot's queued jobs."""
    timeout: Seconds | None = None
    """Replaces the action's own deadline."""
    job_id: str | None = None
    """Your own id makes the request safe to repeat: a known id queues nothing."""


async def _fleet(request: Request) -> Fleet:
    fleet: Fleet = request.app.state.fleet
    return fleet


TheFleet = Annotated[Fleet, Depends(_fleet)]

router = APIRouter(
    responses={
        "4XX": {"model": Problem, "description": "Refused. Nothing was queued or changed."},
        503: {"model": Problem, "description": "The fleet's Redis does not answer."},
    }
)


@router.get("/api/fleet")
def overview(fleet: TheFleet) -> views.Overview:
    """Every bot with its health, goal, running job and spend."""
    return views.overview(fleet)


@router.get("/api/events", response_class=EventSourceResponse)
async def events(
    request: Request, bot: str = "", experiments: bool = False
) -> AsyncIterable[ServerSentEvent]:
    """The events `fleet`, `places`, `bot`, `memory`, `beat` and `trouble`. With `bot`, only that
    one's `memory`, and its `detail`. With `experiments`, the event of that name."""
    async for event in request.app.state.feed.events(bot, experiments):
        yield event


@router.get("/api/bots/{bot}")
def bot_detail(fleet: TheFleet, bot: str) -> views.BotDetail:
    """A bot's game state, its goal with the plan, and its queue."""
    return views.detail(fleet, bot)


@router.get("/api/bots/{bot}/memory")
def memory(
    fleet: TheFleet, bot: str, query: Annotated[requests.MemoryQuery, Query()]
) -> requests.MemoryPage:
    """Reads or searches a bot's memory, a page at a time."""
    return query.run(fleet, bot)


@router.get("/api/calls/{call_id}")
def model_call(fleet: TheFleet, call_id: str) -> Call:
    """The exact prompt and reply behind a decision, whose `data` has the `call_id`."""
    return fleet.call(call_id)


@router.get("/api/actions")
def actions(fleet: TheFleet) -> dict[str, dict[str, Any]]:
    """Each action's parameters, as JSON Schema."""
    return {name: schema_of(definition) for name, definition in fleet.actions().items()}


@router.post("/api/bots/{bot}/jobs", status_code=202)
def submit(fleet: TheFleet, bot: str, job: JobRequest) -> Result:
    """Queues an action, and returns at once. It refuses a name that the bot's game lacks."""
    action = requests.checked_action(fleet, job.action, fleet.bot(bot).name)
    return fleet.submit(bot, action, **job.model_dump(exclude={"action"})).result()


@router.get("/api/where")
def where(fleet: TheFleet, item: str) -> list[Holding]:
    """The containers and the bots that hold an item, with the time when that was seen."""
    return fleet.where(item)


@router.get("/api/bots/{bot}/logs")
def logs(
    fleet: TheFleet, bot: str, query: Annotated[requests.LogsQuery, Query()]
) -> requests.LogPage:
    """The log of a bot's worker, on whichever machine it runs."""
    return query.run(fleet, bot)


@router.get("/api/jobs")
def jobs(fleet: TheFleet, query: Annotated[requests.JobsQuery, Query()]) -> requests.JobsPage:
    """The fleet's jobs, the latest first, a page at a time."""
    return query.run(fleet)


@router.post("/api/jobs/retry", status_code=202)
def retry(fleet: TheFleet, which: requests.RetryRequest) -> requests.Retried:
    """Queues new jobs with the parameters of jobs that have ended."""
    return which.run(fleet)


@router.get("/api/jobs/{job_id}")
def job(fleet: TheFleet, job_id: str) -> Result:
    """A job's result, or its progress so far."""
    return fleet.job(job_id).result()


@router.post("/api/jobs/{job_id}/cancel")
def cancel(fleet: TheFleet, job_id: str) -> Result:
    """Ends a queued job at once. A running job takes a moment to stop."""
    return fleet.cancel(job_id)


@router.post("/api/goals", status_code=202)
def give_goal(fleet: TheFleet, request: requests.GoalRequest) -> Goal:
    """Gives bots a goal that they pursue by themselves."""
    return request.run(fleet)


@router.post("/api/stop")
def stop(request: Request, fleet: TheFleet, which: requests.StopRequest) -> Stopped:
    """Ends the bots' goals and running jobs, and clears their queues."""
    cancelled = which.run(fleet)
    known = views.experiments(request.app.state.reader).experiments
    return Stopped(cancelled=cancelled, experiments=[one.name for one in known if one.is_moving])


@router.get("/api/map/tiles")
def tiles(fleet: TheFleet, after: Annotated[int, Field(ge=0, lt=2**53)] = 0) -> TilePage:
    """The chunks whose surface has changed after a revision, up to 1,024 of them."""
    with fleet.stores.database.explained():
        found, revision = views.map_store_of(fleet).changes(after, MAX_TILES_A_PAGE)
    return TilePage(tiles=found, revision=revision)


@router.get("/api/map/trails")
def trails(fleet: TheFleet) -> dict[str, list[Footprint]]:
    """Where each bot has been, oldest first: the dimension, x and z."""
    with fleet.stores.database.explained():
        map_store = views.map_store_of(fleet)
        return {bot.name: map_store.trail(bot.name) for bot in fleet.stores.roster.bots()}


@router.get("/api/map/places")
def places(fleet: TheFleet) -> views.PlaceList:
    """The named places, and the containers with what they last held."""
    return views.places(fleet)


@router.get("/api/experiments")
def experiments(request: Request) -> views.ExperimentList:
    """The experiments of this folder and of the fleet's Redis, unfinished ones first."""
    return views.experiments(request.app.state.reader)


@router.post("/api/experiments/{name}/cancel")
def cancel_experiment(request: Request, name: str) -> Progress:
    """Stops it within seconds. Finished trials are kept, and running its file again resumes."""
    progress: Progress = request.app.state.reader.cancel(name)
    return progress


@router.get("/api/experiments/{name}/report", response_class=HTMLResponse)
def report(request: Request, name: str) -> Response:
    """The report on the trials so far."""
    page = request.app.state.reader.report_html(name)
    return HTMLResponse(page, headers={"Content-Security-Policy": _REPORT_POLICY})


@router.get("/metrics", response_class=PlainTextResponse)
def metrics(fleet: TheFleet) -> Response:
    """For Prometheus."""
    return Response(generate_latest(FleetCollector(fleet)), media_type=CONTENT_TYPE_PLAIN_0_0_4)
