"""Looks at experiments, running or over, and can cancel one. It starts nothing.

reader = ResultsReader(home=".minefleet", redis_url=fleet.status().redis_url)
for progress in reader.experiments():
    page = reader.report_html(progress.name)
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from minefleet.errors import BadInput, FleetUnavailable
from minefleet.models.settings import DEFAULT_FLEET
from minefleet.store.database import connected

from .execution.daemon_home import DaemonHome
from .progress import ExperimentState, Progress
from .records import Attempt, Detail
from .results_folder import ResultsFolder
from .store import ExperimentStore, UnknownExperiment

_Place = tuple[str, str]
"""A Redis URL and a fleet's name."""


class ResultsReader:
    """The experiments that were run from `home`, and those in the Redis of the fleet `name`."""

    def __init__(
        self,
        home: str | os.PathLike[str] | None = None,
        redis_url: str | None = None,
        name: str = DEFAULT_FLEET,
    ) -> None:
        self.daemon_home = DaemonHome(home)
        self._given = (redis_url, name) if redis_url else None
        self._known: dict[_Place, dict[str, ExperimentState]] = {}

    def experiments(self) -> list[Progress]:
        """The open ones first, and the latest first among equals."""
        found: dict[str, Progress] = {}
        for place in self._places():
            with self._store(place) as store:
                states = [self._truthful(place, one) for one in store.states()]
                found = {one.outline.name: one.progress() for one in states} | found
        for name, folder in self.daemon_home.folders().items():
            # One damaged folder must not hide the others. Asked for by name, it is explained.
            with suppress(BadInput):
                if name not in found and folder.exists():
                    found[name] = folder.progress()
        return sorted(found.values(), key=lambda one: (one.is_open, one.queued_at), reverse=True)

    def standing(self, name: str) -> ExperimentState:
        """Raises UnknownExperiment."""
        for place in self._places():
            with self._store(place) as store:
                if state := store.find(name):
                    return self._truthful(place, state)
        return self._folder(name).state()

    def cancel(self, name: str) -> Progress:
        """Returns at once: running trials stop within seconds. Raises UnknownExperiment."""
        for place in self._places():
            with self._store(place) as store:
                if (state := store.find(name)) and state.is_open:
                    store.cancel(name)
                    break
        return self.standing(name).progress()

    def report_html(self, name: str) -> str:
        """A whole page, with its styles inline and no script. Raises UnknownExperiment."""
        from .analysis.report import render

        for place in self._places():
            with self._store(place) as store:
                if state := store.find(name):
                    return render(self._truthful(place, state), store.details(state))
        folder = self._folder(name)
        return render(folder.state(), folder.details())

    def folder_for(self, name: str) -> ResultsFolder:
        """Where its results have gone so far, or else where they go by default."""
        known = self.daemon_home.folders().get(name)
        return known if known and known.path.is_dir() else ResultsFolder(Path("results", name))

    def export(
        self, source: str | ResultsFolder, output: Path | None
    ) -> tuple[ExperimentState, ResultsFolder]:
        """Writes the records and the report of an experiment, given by its name or its folder."""
        for place in self._places() if isinstance(source, str) else ():
            with self._store(place) as store:
                if state := store.find(str(source)):
                    target = ResultsFolder(output) if output else self.folder_for(str(source))
                    state = self._truthful(place, state)
                    target.write(state, store.detail, with_report=True)
                    return state, target
        origin = source if isinstance(source, ResultsFolder) else self._folder(source)
        state, target = origin.state(), ResultsFolder(output) if output else origin
        target.write(state, origin.detail, with_report=True)
        return state, target

    def record(
        self, source: str | ResultsFolder, choose: Callable[[ExperimentState], Attempt]
    ) -> tuple[ExperimentState, Attempt, Detail]:
        """The attempt that `choose` picks, with its detail. Nothing is written."""
        for place in self._places() if isinstance(source, str) else ():
            with self._store(place) as store:
                if state := store.find(str(source)):
                    return state, (attempt := choose(state)), store.detail(attempt)
        folder = source if isinstance(source, ResultsFolder) else self._folder(source)
        attempt = choose(state := folder.state())
        return state, attempt, folder.detail(attempt)

    def _folder(self, name: str) -> ResultsFolder:
        if (folder := self.daemon_home.folders().get(name)) and folder.exists():
            return folder
        raise UnknownExperiment(name, [one.name for one in self.experiments()])

    def _truthful(self, place: _Place, state: ExperimentState) -> ExperimentState:
        """The Redis of a killed daemon lives on, and takes a while to miss its runners."""
        is_orphan = place != self._given and not self.daemon_home.is_running()
        return replace(state, has_runners=False) if is_orphan else state

    def _places(self) -> list[_Place]:
        record = self.daemon_home.read()
        own = (record.redis_url, record.name) if record.processes and record.redis_url else None
        return list(dict.fromkeys(filter(None, (own, self._given))))

    @contextmanager
    def _store(self, place: _Place) -> Iterator[ExperimentStore]:
        # The home's own Redis runs only while there is work. Then the folders tell.
        excused = () if place == self._given else (FleetUnavailable,)
        with suppress(*excused), connected(*place) as database:
            yield ExperimentStore(database, self._known.setdefault(place, {}))
