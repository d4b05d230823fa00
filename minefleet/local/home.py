"""The folder in which a local fleet keeps its Redis data, world, logs and ports."""

import os
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import ValidationError

from minefleet.errors import BadInput, FleetUnavailable, NewerFormat, SetupError
from minefleet.files import read_json, write_private
from minefleet.settings import DEFAULT_FLEET
from minefleet.state import Record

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
    "world/",
)


class ProcessId(Record):
    pid: int
    started: float
    """Tells our process from a later one that got the same number."""
    boot: str = ""


class HomeRecord(Record):
    format: int = FORMAT
    name: str = DEFAULT_FLEET
    redis_url: str = ""
    bots: tuple[str, ...] = ()
    ports: dict[str, int] = {}
    """Used again when they are free, so that bookmarks and saved servers stay valid."""
    passwords: dict[str, str] = {}
    processes: dict[str, ProcessId] = {}


class Home:
    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self.path = Path(path or os.environ.get("MINEFLEET_HOME") or ".minefleet").absolute()
        self._file = self.path / "fleet.json"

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

    def is_running(self) -> bool:
        if not self.path.is_dir():
            return False
        try:
            with self.lock():
                return False
        except Timeout:
            return True

    def read(self) -> HomeRecord:
        if not self._file.exists():
            return HomeRecord()
        try:
            fields = read_json(self._file)
            found = fields.get("format") if isinstance(fields, dict) else None
            if isinstance(found, int) and found > FORMAT:
                raise NewerFormat(str(self._file), found, FORMAT)
            return HomeRecord.model_validate(fields)
        except (BadInput, ValidationError):
            raise SetupError(
                f"{self._file} is damaged. Delete that one file: it holds only ports and "
                "passwords, and the memory and the world are kept."
            ) from None

    def write(self, record: HomeRecord) -> None:
        write_private(self._file, record.model_dump_json(indent=2))

    def running_fleet(self) -> HomeRecord:
        record = self.read()
        if not record.processes or not record.redis_url:
            raise FleetUnavailable(
                f"No fleet is running in {self.path}. Start one with `minefleet up`, "
                "or name a remote one in MINEFLEET_REDIS_URL."
            )
        return record
