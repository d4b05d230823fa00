"""Follows jobs until they have ended, and shows what their bots are doing meanwhile."""

import time
from collections import Counter, deque
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import NamedTuple

from rich.console import Group
from rich.constrain import Constrain
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.spinner import Spinner
from rich.table import Table

from minefleet.errors import FleetUnavailable, MinefleetError, StillRunning
from minefleet.fleet import Fleet
from minefleet.job import Job
from minefleet.models.results import Result, Status
from minefleet.store.retry import Outage

from .output import line, note, say, stdout
from .team_progress import TeamProgress
from .views import obstacle, result_line, task_of

_POLL_SECONDS = 0.2
_QUIET_SECONDS = 2
"""Without a terminal, progress takes a line each time, so one bot reports at most this often."""


class _BotProgress(NamedTuple):
    text: str
    jobs_left: int
    is_blocked: bool = False


def watch(fleet: Fleet, jobs: Sequence[Job], *, as_json: bool, each: bool) -> list[Result]:
    """The results, in the order of `jobs`. With `each`, one is printed as soon as it is known."""
    # A bot runs its jobs in order, so only the first open job of each bot has news.
    waiting: dict[str, deque[Job]] = {}
    for job in jobs:
        waiting.setdefault(job.bot, deque()).append(job)
    results: dict[str, Result] = {}
    is_live = stdout.is_interactive and not as_json
    display = _LiveTable(Counter(job.bot for job in jobs)) if is_live else _LogLines()
    outage, team = Outage(), TeamProgress()
    with display.shown():
        while waiting:
            try:
                news, running = {}, []
                for bot, left in list(waiting.items()):
                    while left and (result := left[0].result()).status.final:
                        results[left.popleft().id] = result
                        if each:
                            (note if as_json else say)(result_line(result))
                    if left:
                        news[bot] = _progress_of(fleet, result, len(left))
                        running.append(result)
                    else:
                        del waiting[bot]
                team.update(running)
                display.show(news, team if team.total else None)
                outage.end()
                if first := next(iter(waiting.values()), None):
                    with suppress(StillRunning):
                        first[0].wait(_POLL_SECONDS)
            except FleetUnavailable as error:
                if not outage.can_be_waited_out():
                    raise MinefleetError(f"{error} Unfinished jobs stay in the queue.") from None
                text = "Redis does not answer. Trying again."
                news = {bot: _BotProgress(text, len(left), True) for bot, left in waiting.items()}
                display.show(news)
                time.sleep(_POLL_SECONDS)
    return [results[job.id] for job in jobs]


def _progress_of(fleet: Fleet, result: Result, jobs_left: int) -> _BotProgress:
    if result.status is Status.RUNNING:
        text = f"{result.action}: {result.message}" if result.message else task_of(result)
        return _BotProgress(text, jobs_left)
    if reason := obstacle(fleet.bot(result.bot)):
        return _BotProgress(reason, jobs_left, is_blocked=True)
    return _BotProgress(f"{result.action}: Waiting for its turn.", jobs_left)


class _LiveTable:
    """A row for each busy bot, redrawn in place."""

    def __init__(self, totals: Counter[str]) -> None:
        self._totals = totals
        self._news: dict[str, _BotProgress] = {}
        self._team: TeamProgress | None = None
        self._spinner = Spinner("line", style="cyan")

    def shown(self) -> AbstractContextManager[object]:
        return Live(console=stdout, transient=True, get_renderable=self._draw)

    def show(self, news: dict[str, _BotProgress], team: TeamProgress | None = None) -> None:
        self._news, self._team = news, team

    def _draw(self) -> Constrain:
        table = Table.grid(padding=(0, 1))
        for bot, news in self._news.items():
            total = self._totals[bot]
            table.add_row(
                self._spinner,
                line((bot, "bold")),
                line((f"{total - news.jobs_left + 1}/{total}", "dim")),
                line((news.text, "yellow" if news.is_blocked else "")),
            )
        overall = Table.grid(padding=(0, 1))
        if team := self._team:
            overall.add_row(ProgressBar(team.total, team.done, width=30), line(str(team)))
        # Leaves room for the ^C that the terminal echoes, which would otherwise wrap.
        return Constrain(Group(overall, table) if team else table, stdout.width - 3)


class _LogLines:
    """For logs and pipes: a line on stderr now and then, and at once when a bot is blocked."""

    def __init__(self) -> None:
        self._printed: dict[str, tuple[str, float]] = {}

    def shown(self) -> AbstractContextManager[object]:
        return nullcontext()

    def show(self, news: dict[str, _BotProgress], team: TeamProgress | None = None) -> None:
        now = time.monotonic()
        if team:
            blocked = {bot: one for bot, one in news.items() if one.is_blocked}
            news = blocked | {"Done:": _BotProgress(str(team), 0)}
        for bot, (text, _, is_blocked) in news.items():
            last, when = self._printed.setdefault(bot, ("", now))
            if text != last and (is_blocked or now - when > _QUIET_SECONDS):
                self._printed[bot] = text, now
                note((f"{'...':<11} {bot}{':' if is_blocked else ''} {text}", "dim"))
