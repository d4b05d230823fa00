"""What the dashboard and the MCP server both take from their callers."""

from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field

from minefleet.actions.base import Action
from minefleet.actions.building import Build
from minefleet.actions.registry import is_built_in, parse_action
from minefleet.errors import BadInput
from minefleet.fleet import Fleet
from minefleet.game.action_names import require_known_names
from minefleet.jobfile import MAX_JOBS
from minefleet.models.goals import Goal
from minefleet.models.results import Result, Status
from minefleet.models.schedules import Schedule, ScheduleSettings
from minefleet.models.settings import MAX_BOTS
from minefleet.models.state import Record
from minefleet.models.thinking_settings import GoalText, ModelName
from minefleet.models.validation import (
    AnyCase,
    Input,
    Name,
    NoBoolean,
    NumberAsText,
    Seconds,
    is_stream_id,
    shorten,
)
from minefleet.store.blueprints import BlueprintStore
from minefleet.store.logs import LogLine
from minefleet.store.memory import Entry, Kind

MAX_ENTRIES = 1000


def as_list(given: object) -> object:
    """Splits a text, or each text in a list, at its commas, as in a query."""
    if isinstance(given, list) and all(isinstance(one, str) for one in given):
        given = ",".join(given)
    return [word for word in given.split(",") if word.strip()] if isinstance(given, str) else given


def _entry_id(given: str) -> str:
    if not is_stream_id(given):
        raise ValueError(f"should be an entry's id, such as 1700000000000-0, not {shorten(given)}")
    return given


Bots = Annotated[
    tuple[Name, ...], Field(min_length=1, max_length=MAX_BOTS), BeforeValidator(as_list)
]
Limit = Annotated[int, Field(ge=1, le=MAX_ENTRIES), NoBoolean]


class ApiRequest(Input):
    model_config = ConfigDict(use_attribute_docstrings=True, defer_build=False)


class BotRequest(ApiRequest):
    bot: Name
    """The bot's name."""


class MemoryPage(Record):
    entries: list[Entry]
    """Oldest first."""
    before: str | None
    """Pass it back to get older entries. Null when the search has reached the first entry."""


class MemoryQuery(ApiRequest):
    search: Annotated[str, Field(max_length=200), NumberAsText] = ""
    """Words that must all be in an entry's text, or a result's data or intention, in any case."""
    kinds: Annotated[tuple[Annotated[Kind, AnyCase], ...], BeforeValidator(as_list)] = ()
    """Default: every kind."""
    limit: Limit = 50
    """How many entries, counted from the newest."""
    before: Annotated[str, AfterValidator(_entry_id)] | None = None
    """Only entries older than the one with this id."""

    def run(self, fleet: Fleet, bot: str) -> MemoryPage:
        stores = fleet.stores
        with stores.database.explained():
            name = stores.roster.find(bot).name
            found = stores.memory.search(name, self.search, self.kinds, self.limit, self.before)
        return MemoryPage(entries=found[0], before=found[1])


class GoalRequest(ApiRequest):
    # No policy, template folder, base URL or key variable: with those a caller could run code on
    # the fleet's machine, or send its keys elsewhere.
    bots: Bots
    """They share the goal, which replaces their current goals."""
    goal: GoalText
    """Without a model: "obtain 3 iron_ingot", or "store 16 coal in the chest at X Y Z"."""
    model: ModelName | None = None
    """A model of the fleet file, or PROVIDER:MODEL. Default: what the fleet file says."""
    max_turns: Annotated[int, NoBoolean] | None = None
    """Decisions of each bot."""
    max_cost: Annotated[float, NoBoolean] | None = None
    """US dollars."""
    max_seconds: Seconds | None = None

    def run(self, fleet: Fleet) -> Goal:
        options = self.model_dump(exclude={"bots", "goal"}, exclude_none=True)
        return fleet.think(self.bots, self.goal, **options)


class TeamRequest(ApiRequest):
    bots: Bots
    """Each gets one job. `all` means every bot."""
    action: dict[str, Any]
    """`action_type` and the parameters. Bots share `build`, `clear_area` and the like."""
    urgent: bool = False
    """Run next, ahead of the bots' queued jobs."""
    timeout: Seconds | None = None
    """Replaces the action's own deadline."""
    key: Name | None = None
    """Your own key makes the request safe to repeat: a known one queues nothing."""

    def run(self, fleet: Fleet) -> list[Result]:
        action, options = (
            checked_action(fleet, self.action),
            self.model_dump(exclude={"bots", "action"}),
        )
        return fleet.results(fleet.submit_team(self.bots, action, **options))


class ScheduleRequest(ScheduleSettings, ApiRequest):
    def run(self, fleet: Fleet) -> Schedule:
        action = checked_action(fleet, self.action)
        return fleet.add_schedule(self.bots, action, every=self.every, cron=self.cron)


def checked_action(fleet: Fleet, given: dict[str, Any], bot: str | None = None) -> Action:
    """It refuses a block, an item or a blueprint that the job would not find."""
    action = parse_action(given, lambda: fleet.plugins(bot).stand_ins())
    if is_built_in(action.action_type):
        with fleet.database.explained():
            if game := fleet.stores.any_game():
                require_known_names(action, game[1])
            if isinstance(action, Build) and isinstance(action.blueprint, str):
                BlueprintStore(fleet.database).get(action.blueprint)
    return action


class StopRequest(ApiRequest):
    bots: Bots | None = None
    """Default: every bot."""

    def run(self, fleet: Fleet) -> list[str]:
        """The ids of the jobs that were cancelled."""
        return [job.id for job in fleet.stop_bots(self.bots)]


class JobsPage(Record):
    jobs: list[Result]
    """The most recently submitted comes first."""
    before: str | None
    """Pass it back to get earlier jobs. Null on the last page."""


class JobsQuery(ApiRequest):
    bot: Name | None = None
    """Default: every bot."""
    status: Annotated[tuple[Annotated[Status, AnyCase], ...], BeforeValidator(as_list)] = ()
    """Default: every status."""
    since: Name | None = None
    """Leaves out jobs that ended earlier: 30m, 8h, 2d, or an ISO date and time."""
    limit: Limit = 50
    """How many jobs, counted from the latest."""
    before: Name | None = None
    """Only jobs submitted before the one with this id."""

    def run(self, fleet: Fleet) -> JobsPage:
        found = fleet.jobs(
            self.bot, self.status, self.since, limit=self.limit + 1, before=self.before
        )
        page = found[: self.limit]
        return JobsPage(jobs=page, before=page[-1].job_id if len(found) > self.limit else None)


class Retried(Record):
    jobs: list[Result]
    """The new jobs. Each names the old one in `retry_of`."""


class RetryRequest(ApiRequest):
    ids: Annotated[tuple[Name, ...], Field(max_length=MAX_JOBS), BeforeValidator(as_list)] = ()
    """Jobs that have ended."""
    failed: bool = False
    """In place of ids: every job that failed or was skipped for one, and has not been retried."""
    bot: Name | None = None
    """With `failed`, only this bot's."""
    since: Name | None = None
    """With `failed`, only those that ended since: 30m, 8h, 2d, or an ISO date and time."""

    def run(self, fleet: Fleet) -> Retried:
        if bool(self.ids) == self.failed:
            raise BadInput("Either give the jobs' ids, or set failed.")
        if self.ids and (self.bot or self.since):
            raise BadInput("bot and since only apply to failed. Remove them, or the ids.")
        jobs = fleet.retry(self.ids) if self.ids else fleet.retry_failed(self.bot, self.since)
        return Retried(jobs=fleet.results(jobs))


class LogPage(Record):
    lines: list[LogLine]
    """Oldest first."""


class LogsQuery(ApiRequest):
    limit: Limit = 100
    """How many lines: the last ones, or the first after `after`."""
    after: Name | None = None
    """Only lines newer than the one with this id."""

    def run(self, fleet: Fleet, bot: str) -> LogPage:
        return LogPage(lines=fleet.logs(bot, self.limit, after=self.after))
