"""Shows an experiment as it runs."""

import time
from collections.abc import Callable
from contextlib import nullcontext

from rich.live import Live

from minefleet.errors import FleetUnavailable, MinefleetError
from minefleet.store.retry import Outage

from ..output import note, stderr
from .progress import ExperimentState, Progress
from .results_folder import ResultsFolder
from .results_reader import ResultsReader
from .store import UnknownExperiment
from .views import attempt_line, board

_POLL_SECONDS = 0.5


def follow(
    reader: ResultsReader, standing: ExperimentState, folder: ResultsFolder
) -> ExperimentState:
    """Returns when the experiment is over and its folder is written."""
    name, told = standing.outline.name, len(standing.attempts)
    outage, was_resting = Outage(), False
    with Live(console=stderr, transient=True) if stderr.is_interactive else nullcontext() as live:
        while True:
            is_attended = reader.daemon_home.is_running()
            try:
                standing = reader.standing(name)
                outage.end()
            except (FleetUnavailable, UnknownExperiment):
                if not (is_attended and outage.can_be_waited_out()):
                    raise
            for attempt in standing.attempts[told:]:
                note(attempt_line(attempt))
            told, progress = max(told, len(standing.attempts)), standing.progress()
            if not standing.is_open and folder.is_level_with(standing):
                return standing
            if not is_attended:
                trouble = "was stopped" if standing.is_open else f"could not write {folder.path}"
                raise MinefleetError(
                    f"The experiment daemon {trouble}; see {reader.daemon_home.log('lab')}. "
                    "Run the same command to continue."
                )
            if live:
                live.update(board([progress]))
            elif standing.rest and not was_resting:
                note(progress.note)
            was_resting = bool(standing.rest)
            time.sleep(_POLL_SECONDS)


def watch(look: Callable[[], list[Progress]]) -> None:
    """Redraws until none of them is moving."""
    with Live(console=stderr, transient=True) as live:
        while moving := [one for one in look() if one.state in ("waiting", "running")]:
            live.update(board(moving))
            time.sleep(_POLL_SECONDS)
