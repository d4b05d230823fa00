"""The part of `Fleet` that looks back: past jobs, their retries, and the workers' logs."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache, partial

from minefleet.actions.registry import definitions
from minefleet.dispatch import Dispatcher
from minefleet.errors import BadInput, hint
from minefleet.job import Job, endless, find_record, no_such_job
from minefleet.job_retry import FAILURES, Workers, repeated, worth_retrying
from minefleet.models.periods import Since, start_of
from minefleet.models.results import Result, Status
from minefleet.models.validation import check_limit, fold, is_stream_id, plain_id, shorten
from minefleet.store.database import Database, explained
from minefleet.store.history import History
from minefleet.store.jobs import AlreadyRetried, JobRecord, JobStore
from minefleet.store.logs import LogLine, LogStore
from minefleet.store.plugins import PluginStore
from minefleet.store.roster import Roster


class HistoryClient:
    _database: Database
    _dispatcher: Dispatcher
    _jobs: JobStore
    _roster: Roster

    @explained
    def jobs(
        self,
        bot: str | None = None,
        status: str | Collection[str] | None = (),
        since: Since | None = None,
        *,
        limit: int | None = 50,
        before: str | None = None,
    ) -> list[Result]:
        """Jobs, the latest submitted first.

        `since`, such as "8h" or a datetime, leaves out those that ended earlier. For the next page,
        pass the last one's `job_id` as `before`.
        """
        check_limit(limit)
        found = self._listed(bot, _statuses(status or ()), since, limit, before)
        return [record.result for record in found]

    @explained
    def results(self, jobs: Sequence[Job | str]) -> list[Result]:
        """Like `result()` on each, and much faster for many."""
        return [record.result for record in self._records(jobs)]

    @explained
    def retry(self, jobs: Job | str | Sequence[Job | str]) -> list[Job]:
        """Queues new jobs with the parameters of these ended ones: all of them, or none."""
        self._caught_up()
        records = self._records([jobs] if isinstance(jobs, Job | str) else jobs)
        distinct = list({record.order.id: record for record in records}.values())
        return self._dispatcher.queue(repeated(self._jobs, distinct, self._workers()))

    @explained
    def retry_failed(self, bot: str | None = None, since: Since | None = None) -> list[Job]:
        """Retries each job that failed, and each that was skipped for it, unless it has been."""
        while True:
            bots = self._workers()
            ended = self._listed(bot, (*FAILURES, Status.CANCELLED), since, None, None)
            orders = repeated(self._jobs, worth_retrying(self._jobs, ended, bots), bots)
            with suppress(AlreadyRetried):
                return self._dispatcher.queue(orders, retry_once=True)

    @explained
    def logs(self, bot: str, limit: int | None = 100, *, after: str | None = None) -> list[LogLine]:
        """The last lines of the bot's worker, oldest first; or the first after the id `after`."""
        check_limit(limit)
        logs, name = LogStore(self._database), self._past_or_present(bot)
        if after is None:
            return logs.latest(name, limit)
        return logs.after(name, _line_id(after), wait=False)[:limit]

    @explained
    def follow_logs(self, bot: str, after: str = "0") -> Iterator[LogLine]:
        """The lines after the one with this id, then each new one as it is written."""
        read = partial(LogStore(self._database).after, self._past_or_present(bot), wait=True)
        return endless(self._database, read, _line_id(after))

    def _listed(
        self,
        bot: str | None,
        statuses: Collection[Status],
        since: Since | None,
        limit: int | None,
        before: str | None,
    ) -> list[JobRecord]:
        start = None
        if since is not None:
            # Jobs are timed by Redis's clock, which may differ from this machine's.
            seconds, micros = self._database.redis.time()
            start = start_of(since, datetime.fromtimestamp(seconds + micros / 1e6, UTC))
        history = self._caught_up()
        name = None if bot is None else self._past_or_present(bot)
        last = find_record(self._jobs, plain_id(before)) if before else None
        return history.newest(name, statuses, start, limit, last)

    def _caught_up(self) -> History:
        history = History(self._database, self._jobs)
        history.catch_up()
        return history

    def _records(self, jobs: Sequence[Job | str]) -> list[JobRecord]:
        ids = [job.id if isinstance(job, Job) else plain_id(job) for job in jobs]
        found = self._jobs.settled(ids)
        if missing := [job_id for job_id, record in zip(ids, found, strict=True) if not record]:
            raise no_such_job(missing[0])
        return list(filter(None, found))

    def _workers(self) -> Workers:
        plugins = PluginStore(self._database)
        return {
            bot.name: cache(partial(definitions, partial(plugins.actions, bot.name)))
            for bot in self._roster.bots()
        }

    def _past_or_present(self, bot: str) -> str:
        """A bot of the fleet, or one that has left and whose jobs or log remain."""
        try:
            return self._roster.find(bot).name
        except BadInput:
            keys = self._database.keys
            traces = [keys.log(bot), *(keys.history(status, bot) for status in Status)]
            if bot and str(bot).isascii() and self._database.redis.exists(*traces):
                return bot
            raise


def _statuses(given: str | Collection[str]) -> set[Status]:
    """All of them when none is given. Commas part several in one text."""
    texts = [given] if isinstance(given, str) else given
    words = [word for text in texts for word in str(text).replace("，", ",").split(",")]
    known = {fold(status): status for status in Status}
    if unknown := [word for word in words if fold(word) and fold(word) not in known]:
        choices = [status.value for status in Status]
        raise BadInput(f"Unknown status {shorten(unknown[0])}. {hint(unknown[0], choices)}")
    return {known[fold(word)] for word in words if fold(word)} or set(Status)


def _line_id(given: str) -> str:
    if given != "0" and not is_stream_id(given):
        raise BadInput(
            f"after should be a line's id, such as 1700000000000-0, not {shorten(given)}."
        )
    return given
