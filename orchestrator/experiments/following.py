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


def follow(reader: ResultsReader, state: ExperimentState, folder: ResultsFolder) -> ExperimentState:
    """Returns when the experiment is over and its folder is written."""
    name, told = state.outline.name, len(state.attempts)
    outage, was_resting = Outage(), False
    with Live(console=stderr, transient=True) if stderr.is_interactive else nullcontext() as live:
        while True:
            is_attended = reader.daemon_home.is_running()
            try:
                state = reader.standing(name)
                outage.end()
            except (FleetUnavailable, UnknownExperiment):
                if not (is_attended and outage.can_be_waited_out()):
                    raise
            for attempt in state.attempts[told:]:
                note(attempt_line(attempt))
            told, progress = max(told, len(state.attempts)), state.progress()
            if not state.is_open and folder.is_level_with(state):
                return state
            if not is_attended:
                trouble = "was stopped" if state.is_open else f"could not write {folder.path}"
                raise MinefleetError(
                    f"The experiment daemon {trouble}; see {reader.daemon_home.log('lab')}. "
                    "Run the same command to continue."
                )
            if live:
                live.update(board([progress]))
            elif state.rest and not was_resting:
                note(progress.note)
            was_resting = bool(state.rest)
            time.sleep(_POLL_SECONDS)


def watch(look: Callable[[], list[Progress]]) -> None:
    """Redraws until none of them is moving."""
    with Live(console=stderr, transient=True) as live:
        while moving := [one for one in look() if one.is_moving]:
            live.update(board(moving))
            time.sleep(_POLL_SECONDS)
