"""The folder in which a home keeps the Redis, the logs and the scratch space of its experiments."""

import json
import os
from pathlib import Path

from filelock import FileLock

from minefleet.errors import NewerFormat
from minefleet.files import read_json, write_private
from minefleet.local.home import Home
from minefleet.local.processes import LOOPBACK, is_alive
from minefleet.models.state import Record

from ..records import FORMAT
from ..results_folder import ResultsFolder


class DaemonSettings(Record):
    """What the daemon is started with."""

    home: Path
    redis_url: str | None
    """Without one, it starts a Redis."""
    name: str
    flower: bool


class DaemonRequest(Record):
    """What a running daemon is asked for."""

    parallel: int
    variables: dict[str, dict[str, str]]


class DaemonHome(Home):
    def __init__(self, home: str | os.PathLike[str] | None = None) -> None:
        self.outer = Home(home)
        super().__init__(self.outer.path / "experiments")
        self.request = self.path / "request.json"
        self._index = self.path / "folders.json"

    def create(self) -> None:
        self.outer.create()
        super().create()
        (self.path / ".gitignore").write_text("*\n")

    def is_running(self) -> bool:
        """Without touching the lock, since onlookers ask all the time."""
        daemon = self.read().processes.get("supervisor")
        return daemon is not None and is_alive(daemon)

    def submit_lock(self) -> FileLock:
        """Held to submit an experiment, and to stop the daemon, so that the two never cross."""
        return FileLock(self.path / "door")

    def flower_url(self) -> str | None:
        record = self.read()
        is_there = "flower" in record.processes and self.is_running()
        return f"http://{LOOPBACK}:{record.ports['flower']}" if is_there else None

    def folders(self) -> dict[str, ResultsFolder]:
        """The results folder of each experiment that was run from this home."""
        if not self._index.exists():
            return {}
        index = read_json(self._index)
        NewerFormat.check(self._index, index["format"], FORMAT)
        # Relative, so that a project can be moved or copied as a whole.
        paths = {name: self.path / path for name, path in index["folders"].items()}
        return {name: ResultsFolder(os.path.normpath(path)) for name, path in paths.items()}

    def note_folder(self, name: str, path: Path | None) -> None:
        paths = {known: folder.path for known, folder in self.folders().items()} | {name: path}
        folders = {known: os.path.relpath(at, self.path) for known, at in paths.items() if at}
        write_private(self._index, json.dumps({"format": FORMAT, "folders": folders}, indent=2))
