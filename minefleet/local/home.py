"""The folder in which a local fleet keeps its Redis data, world, logs and ports."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic import ValidationError

from minefleet.errors import BadInput, FleetUnavailable, NewerFormat, SetupError
from minefleet.files import read_json, write_private
from minefleet.models.settings import DEFAULT_FLEET
from minefleet.models.state import Record

FORMAT = 1
WEB_PAGES = ("dashboard", "flower")
"""The parts that a browser visits."""

_CONTENTS = (
    ".gitignore",
    "bridge/",
    "fleet.json",
    "lock",
    "logs/",
    "redis/",
    "standalone/",
    "start.lock",
    "start.ticket",
    "world/",
)


class ProcessId(Record):
    pid: int
    started: float
    """Tells our process from a later one that got the same number."""
    boot: str = ""


class StartRecord(Record):
    """What a fleet was last started with, so that a plain `up` can do the same."""

    file: str | None = None
    """The fleet file. A relative path starts at the home."""
    overrides: dict[str, Any] = {}
    """What flags, variables and arguments laid over it, as keys of a fleet file."""
    server: str | None = None
    """None for the practice world."""
    bots: tuple[str, ...] = ()
    """Those that the settings named."""


class FolderIdentity(Record):
    """Tells a home from a copy of it. A moved one keeps its inode, and a remounted one its path."""

    path: str
    inode: tuple[int, int]


class HomeRecord(Record):
    format: int = FORMAT
    name: str = DEFAULT_FLEET
    redis_url: str = ""
    bots: tuple[str, ...] = ()
    ports: dict[str, int] = {}
    """Used again when they are free, so that bookmarks and saved servers stay valid."""
    passwords: dict[str, str] = {}
    processes: dict[str, ProcessId] = {}
    failing: dict[str, str] = {}
    """The parts that keep dying, each with the last line of its log."""
    start: StartRecord | None = None
    folder: FolderIdentity | None = None
    """Where the record was written."""


class Home:
    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self.path = Path(path or os.environ.get("MINEFLEET_HOME") or ".minefleet").absolute()
        self._file = self.path / "fleet.json"
        self.ticket = self.path / "start.ticket"
        """Exists while a start may continue. `down` removes it."""

    def create(self) -> None:
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            (self.path / "logs").mkdir(exist_ok=True)
            # It holds passwords, and often lies inside the user's own repository.
            if not (self.path / ".gitignore").exists() and not self._file.exists():
                (self.path / ".gitignore").write_text("".join(f"{name}\n" for name in _CONTENTS))
        except OSError as error:
            raise SetupError(
                f"Cannot write to {self.path}: {error.strerror}. "
                "Set MINEFLEET_HOME to a writable folder."
            ) from None

    def log(self, name: str) -> Path:
        return self.path / "logs" / f"{name}.log"

    def lock(self) -> FileLock:
        """Held by the supervisor for as long as it lives."""
        return FileLock(self.path / "lock", blocking=False)

    def start_lock(self) -> FileLock:
        """Held by a launcher until its fleet is up."""
        return FileLock(self.path / "start.lock", blocking=False)

    def is_running(self) -> bool:
        return self.path.is_dir() and _is_held(self.lock())

    def is_starting(self) -> bool:
        return self.ticket.exists() and _is_held(self.start_lock())

    def refuse_if_running(self) -> None:
        if self.is_running():
            with self.claimed(self.lock()):
                pass

    @contextmanager
    def claimed(self, lock: FileLock) -> Iterator[None]:
        try:
            # Whoever asks `is_running` holds the lock for a moment too.
            lock.acquire(1, blocking=True)
        except Timeout:
            raise BadInput(
                f"A fleet is already running in {self.path}. Stop it first with `minefleet down`."
            ) from None
        try:
            yield
        finally:
            lock.release()

    def read(self) -> HomeRecord:
        if not self._file.exists():
            return HomeRecord()
        try:
            fields = read_json(self._file)
            NewerFormat.check(self._file, isinstance(fields, dict) and fields.get("format"), FORMAT)
            record = HomeRecord.model_validate(fields)
        except (BadInput, ValidationError):
            raise SetupError(
                f"{self._file} is damaged. Delete that one file, and name your fleet file at the "
                "next `up`. The memory and the world are kept."
            ) from None
        if not self._is_copy(record):
            return record
        # The processes are the original's, and so is the token that takes over their leases.
        passwords = {name: value for name, value in record.passwords.items() if name != "lease"}
        return record.but(processes={}, failing={}, passwords=passwords)

    def write(self, record: HomeRecord) -> None:
        record = record.but(folder=self._folder())
        write_private(self._file, record.model_dump_json(indent=2))

    def failures(self) -> list[str]:
        """A sentence for each part of the running fleet that keeps dying."""
        record = self.read()
        names = [name for name in record.failing if name in record.processes]
        return [self.describe_failure(record, name) for name in names]

    def describe_failure(self, record: HomeRecord, name: str) -> str:
        return f"{name} keeps dying: {record.failing[name]}. The log is {self.log(name)}."

    def running_fleet(self) -> HomeRecord:
        record = self.read()
        if not record.processes or not record.redis_url:
            raise FleetUnavailable(
                f"No fleet is running in {self.path}. Start one with `minefleet up`, "
                "or name a remote one in MINEFLEET_REDIS_URL."
            )
        return record

    def _folder(self) -> FolderIdentity:
        found = self.path.stat()
        return FolderIdentity(path=str(self.path.resolve()), inode=(found.st_dev, found.st_ino))

    def _is_copy(self, record: HomeRecord) -> bool:
        if record.folder:
            own = self._folder()
            return record.folder.path != own.path and record.folder.inode != own.inode
        if "supervisor" not in record.processes:
            return False
        # An older record does not name its folder, but its supervisor has that folder's lock open.
        import psutil

        with suppress(psutil.Error):
            files = psutil.Process(record.processes["supervisor"].pid).open_files()
            locks = [Path(file.path) for file in files if Path(file.path).name == "lock"]
            return bool(locks) and (self.path / "lock").resolve() not in locks
        return False


def _is_held(lock: FileLock) -> bool:
    try:
        with lock:
            return False
    except Timeout:
        return True
