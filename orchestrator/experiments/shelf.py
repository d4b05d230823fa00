"""Looks at experiments, running or over, and starts nothing.

shelf = Shelf(home=".minefleet", redis_url=fleet.status().redis_url)
for progress in shelf.experiments():
    page = shelf.report_html(progress.name)
"""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from minefleet.errors import BadInput, FleetUnavailable
from minefleet.settings import DEFAULT_FLEET
from minefleet.store.database import Database

from .folder import Folder
from .lab_home import LabHome
from .standing import Progress, Standing
from .store import Experiments, UnknownExperiment

__all__ = ["Progress", "Shelf", "UnknownExperiment"]


class Shelf:
    """The experiments that were run from `home`, and those in the Redis of the fleet `name`."""

    def __init__(
        self,
        home: str | os.PathLike[str] | None = None,
        redis_url: str | None = None,
        name: str = DEFAULT_FLEET,
    ) -> None:
        self.lab = LabHome(home)
        self._given = (redis_url, name) if redis_url else None

    def experiments(self) -> list[Progress]:
        """The open ones first, and the latest first among equals."""
        found: dict[str, Progress] = {}
        for url, fleet in self._places():
            with self._store(url, fleet) as store:
                found = {one.outline.name: one.progress() for one in store.standings()} | found
        for name, folder in self.lab.folders().items():
            # One damaged folder must not hide the others. Asked for by name, it is explained.
            with suppress(BadInput):
                if name not in found and folder.exists():
                    found[name] = folder.progress()
        return sorted(found.values(), key=lambda one: (one.is_open, one.queued_at), reverse=True)

    def standing(self, name: str) -> Standing:
        """Raises UnknownExperiment."""
        for url, fleet in self._places():
            with self._store(url, fleet) as store:
                if standing := store.find(name):
                    return standing
        return self._folder(name).standing()

    def report_html(self, name: str) -> str:
        """A whole page, with its styles inline and no script. Raises UnknownExperiment."""
        from .report import render

        for url, fleet in self._places():
            with self._store(url, fleet) as store:
                if standing := store.find(name):
                    return render(standing, store.details(standing))
        folder = self._folder(name)
        return render(folder.standing(), folder.details())

    def _folder(self, name: str) -> Folder:
        if (folder := self.lab.folders().get(name)) and folder.exists():
            return folder
        raise UnknownExperiment(name, [one.name for one in self.experiments()])

    def _places(self) -> list[tuple[str, str]]:
        record = self.lab.read()
        own = (record.redis_url, record.name) if record.processes and record.redis_url else None
        return list(dict.fromkeys(filter(None, (own, self._given))))

    @contextmanager
    def _store(self, url: str, fleet: str) -> Iterator[Experiments]:
        with closing(Database(url, fleet)) as database:
            # The home's own Redis runs only while there is work. Then the folders tell.
            excused = () if (url, fleet) == self._given else (FleetUnavailable,)
            with suppress(*excused), database.explained():
                yield Experiments(database)
