"""What the page shows, read from the fleet."""

from contextlib import suppress
from datetime import UTC, datetime

from minefleet.actions.registry import all_definitions, is_built_in
from minefleet.errors import BadInput, MinefleetError
from minefleet.fleet import Fleet
from minefleet.models.geometry import Point
from minefleet.models.goals import Goal
from minefleet.models.results import Result, Status
from minefleet.models.state import BotStatus, GameState, Location, Record
from minefleet.store.knowledge import Container
from minefleet.store.map_tiles import MapStore

from ..experiments.progress import Progress
from ..experiments.results_reader import ResultsReader
from ..views import obstacle, task_of

SHOWN_JOBS = 20

_COUNTED = ("advanced", "mined", "made", "given", "tossed")
"""The keys of `data` that count towards an action's `count`. The first that it has is the one."""


class JobView(Record):
    id: str
    task: str
    intention: str
    status: Status
    message: str
    progress: float | None
    """From 0 to 1, once some of the work is done and where it can be counted."""
    started_at: datetime | None


class Vitals(Record):
    health: float
    food: int
    position: Point
    dimension: str


class BotCard(BotStatus):
    vitals: Vitals | None
    """Null until the bot has been in the game."""
    job: JobView | None
    obstacle: str | None
    """Why its jobs cannot start now."""


class FleetFacts(Record):
    name: str
    bot_names: list[str]
    urls: dict[str, str | None]
    server: str | None
    models: list[str]
    """The names under `[models]`."""
    has_map: bool
    map_revision: int


class Overview(FleetFacts):
    bots: list[BotCard]


class PlaceList(Record):
    locations: list[Location]
    containers: list[Container]


class BotDetail(Record):
    name: str
    state: GameState | None
    goal: Goal | None
    queue: list[JobView]
    """The first 20 of the jobs that wait."""


class ExperimentList(Record):
    experiments: list[Progress] = []
    flower: str | None = None
    """The Flower that shows the trials, while some are under way."""
    problem: str | None = None
    """Why they cannot be read."""


def experiments(reader: ResultsReader) -> ExperimentList:
    try:
        found, flower = reader.experiments(), reader.daemon_home.flower_url()
        return ExperimentList(experiments=found, flower=flower)
    except MinefleetError as error:
        return ExperimentList(problem=str(error))


def map_store_of(fleet: Fleet) -> MapStore:
    stores = fleet.stores
    return MapStore(stores.database, stores.roster.settings().world_key)


def overview(fleet: Fleet) -> Overview:
    status, stores = fleet.status(), fleet.stores
    with stores.database.explained():
        settings = stores.roster.settings()
        return Overview(
            name=status.name,
            bot_names=[bot.name for bot in status.bots],
            urls=status.urls,
            server=status.server,
            models=list(settings.models),
            has_map=settings.map,
            map_revision=map_store_of(fleet).revision(),
            bots=[_card(fleet, bot) for bot in status.bots],
        )


def places(fleet: Fleet) -> PlaceList:
    return PlaceList(locations=fleet.locations(), containers=fleet.containers())


def detail(fleet: Fleet, bot: str) -> BotDetail:
    stores = fleet.stores
    with stores.database.explained():
        name = stores.roster.find(bot).name
        records = filter(None, map(stores.jobs.get, stores.jobs.queued(name, SHOWN_JOBS)))
        return BotDetail(
            name=name,
            state=stores.memory.state(name),
            goal=stores.goals.of(name),
            queue=[_job_view(record.result) for record in records],
        )


def _card(fleet: Fleet, bot: BotStatus) -> BotCard:
    state, job = fleet.stores.memory.state(bot.name), None
    if bot.running:
        with suppress(BadInput):
            # Only asking the job itself ends one whose worker has died.
            job = _job_view(fleet.job(bot.running).result())
    vitals = state and Vitals.model_validate(state, from_attributes=True)
    return BotCard(**dict(bot), vitals=vitals, job=job, obstacle=obstacle(bot))


def _job_view(result: Result) -> JobView:
    return JobView(
        id=result.job_id,
        task=task_of(result),
        intention=result.parameters.get("intention", ""),
        status=result.status,
        message=result.message,
        progress=_progress(result),
        started_at=result.started_at,
    )


def _progress(result: Result) -> float | None:
    done: float | None
    if not is_built_in(result.action):
        return None
    if result.action == "wait" and result.started_at:
        done = (datetime.now(UTC) - result.started_at).total_seconds()
        whole = result.parameters.get("seconds", 1)
    elif "remaining" in result.data:
        # Of shared work, this is the bot's own part and all that is left.
        done = result.data.get("placed", 0) + result.data.get("mined", 0)
        whole = done + result.data["remaining"]
    else:
        done = next((result.data[key] for key in _COUNTED if key in result.data), None)
        count = all_definitions()[result.action].model_fields.get("count")
        whole = count and result.parameters.get("count", count.default)
    return round(max(0, min(1, done / whole)), 2) if done and whole else None
