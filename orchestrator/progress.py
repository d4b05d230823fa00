"""Follows jobs until they have ended, and shows what their bots are doing meanwhile."""

import time
from collections import Counter, deque
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext, suppress

from rich.console import Group
from rich.live import Live
from rich.spinner import Spinner
from rich.table import Table

from minefleet.errors import FleetUnavailable, MinefleetError, StillRunning
from minefleet.fleet import Fleet
from minefleet.job import Job, Outage
from minefleet.results import Result, Status
from minefleet.state import BotStatus

from .output import line, note, say, stdout
from .views import result_line, task_of

_POLL_SECONDS = 0.2
_QUIET_SECONDS = 2
"""Without a terminal, progress takes a line each time, so one job reports at most this often."""


def watch(fleet: Fleet, jobs: Sequence[Job], *, as_json: bool, each: bool) -> list[Result]:
    """The results, in the order of `jobs`. With `each`, one is printed as soon as it is known."""
    # A bot runs its jobs in order, so only the first open job of each bot has news.
    waiting: dict[str, deque[Job]] = {}
    for job in jobs:
        waiting.setdefault(job.bot, deque()).append(job)
    results: dict[str, Result] = {}
    totals = Counter(job.bot for job in jobs)
    display = _Board(totals) if stdout.is_interactive and not as_json else _Lines()
    outage = Outage()
    with display.shown():
        while True:
            try:
                for bot, open_jobs in waiting.items():
                    while open_jobs and (result := open_jobs[0].result()).status.final:
                        results[open_jobs.popleft().id] = result
                        if each:
                            (note if as_json else say)(result_line(result))
                    display.update(bot, _news(fleet, result) if open_jobs else None, len(open_jobs))
                if len(results) == len(jobs):
                    return [results[job.id] for job in jobs]
                outage.end()
                with suppress(StillRunning):
                    next(filter(None, waiting.values()))[0].wait(_POLL_SECONDS)
            except FleetUnavailable as error:
                if not outage.can_be_waited_out():
                    raise MinefleetError(f"{error} Unfinished jobs stay in the queue.") from None
                for bot, open_jobs in waiting.items():
                    if open_jobs:
                        news = open_jobs[0].id, "Redis does not answer. Trying again."
                        display.update(bot, news, len(open_jobs))
                time.sleep(_POLL_SECONDS)


def obstacle(bot: BotStatus) -> str | None:
    """Why this bot's jobs cannot start now."""
    if bot.online:
        return None
    if bot.phase == "down":
        return (
            f"{bot.name}'s worker is down, so the job waits. "
            f"Start it with `minefleet up` or `minefleet worker {bot.name}`."
        )
    return f"{bot.name} is not in the game ({bot.phase.replace('_', ' ')}). {bot.reason}".strip()


def _news(fleet: Fleet, result: Result) -> tuple[str, str]:
    if result.status is Status.RUNNING:
        return result.job_id, f"{task_of(result)}: {result.message or 'started'}"
    bot = fleet.bot(result.bot)
    return result.job_id, obstacle(bot) or f"{task_of(result)}: queued"


class _Board:
    """A row for each busy bot, redrawn in place."""

    def __init__(self, totals: Counter[str]) -> None:
        self._totals = totals
        self._rows: dict[str, tuple[str, str]] = {}
        self._spinner = Spinner("line", style="cyan")

    def shown(self) -> AbstractContextManager[object]:
        return Live(console=stdout, transient=True, get_renderable=self._draw)

    def update(self, bot: str, news: tuple[str, str] | None, left: int) -> None:
        total = self._totals[bot]
        # Replaced, not changed, because another thread draws it.
        rows = self._rows | {bot: (f"{total - left + 1}/{total}", news[1] if news else "")}
        self._rows = {name: row for name, row in rows.items() if row[1]}

    def _draw(self) -> Group:
        table = Table.grid(padding=(0, 1))
        for bot, (count, text) in self._rows.items():
            table.add_row(self._spinner, line((bot, "bold")), line((count, "dim")), line(text))
        return Group(table)


class _Lines:
    """For logs and pipes: a line on stderr when there is something new."""

    def __init__(self) -> None:
        self._told: dict[str, tuple[tuple[str, str], float]] = {}

    def shown(self) -> AbstractContextManager[object]:
        return nullcontext()

    def update(self, bot: str, news: tuple[str, str] | None, left: int) -> None:
        last, when = self._told.get(bot, (("", ""), 0))
        now = time.monotonic()
        if news and news != last and (news[0] != last[0] or now - when > _QUIET_SECONDS):
            self._told[bot] = news, now
            note((f"{'...':<11} {bot} {news[1]}", "dim"))
