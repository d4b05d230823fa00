"""Requests about past jobs and logs, for the dashboard and the MCP server."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from minefleet.errors import BadInput
from minefleet.fleet import Fleet
from minefleet.jobfile import MAX_JOBS
from minefleet.models.results import Result, Status
from minefleet.models.state import Record
from minefleet.models.validation import AnyCase, Name, NoBoolean
from minefleet.store.logs import LogLine

from .requests import MAX_ENTRIES, ApiRequest, as_list

Limit = Annotated[int, Field(ge=1, le=MAX_ENTRIES), NoBoolean]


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
