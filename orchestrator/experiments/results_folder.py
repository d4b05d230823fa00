"""An experiment's results folder. It holds all that is needed to report on it, or to go on."""

import itertools
import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from filelock import FileLock
from pydantic import ValidationError

from minefleet.errors import BadInput, NewerFormat, SetupError
from minefleet.files import parse_json, read_json, write_whole
from minefleet.models.state import Record

from .analysis.csv_export import as_csv
from .progress import ExperimentState, Progress
from .records import FORMAT, Attempt, Control, Detail, Outline

_T = TypeVar("_T")


class _FolderHeader(Record):
    format: int = FORMAT
    progress: Progress
    attempts: int
    has_report: bool
    control: Control
    outline: Outline


class _FileOffset(NamedTuple):
    attempt: Attempt
    path: Path
    offset: int


class ResultsFolder:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).absolute()
        self.heading = self.path / "experiment.json"
        self.scored = self.path / "trials.jsonl"
        self.unscored = self.path / "unscored.jsonl"
        self.table = self.path / "trials.csv"
        self.report = self.path / "report.html"
        self._lock = self.path / ".lock"
        self._at: dict[int, _FileOffset] = {}
        self._ends: dict[Path, int] = {}

    def exists(self) -> bool:
        return self.heading.exists()

    def progress(self) -> Progress:
        """As it was last written, without reading the trials."""
        return self._read_heading().progress

    def state(self) -> ExperimentState:
        heading = self._read_heading()
        self._index()
        count = max(heading.attempts, next(n for n in itertools.count() if n not in self._at))
        if gaps := set(range(count)) - self._at.keys():
            raise BadInput(
                f"Attempt {min(gaps)} is missing from the .jsonl files in {self.path}. "
                "Restore it, or run the experiment again under another --name."
            )
        attempts = [self._at[number].attempt for number in range(count)]
        return ExperimentState(heading.outline, heading.control.but(claims=()), attempts)

    def details(self) -> Iterator[tuple[Attempt, Detail]]:
        return ((attempt, self.detail(attempt)) for attempt in self.state().attempts)

    def detail(self, attempt: Attempt) -> Detail:
        place = self._at[attempt.number]
        with place.path.open("rb") as file:
            file.seek(place.offset)
            return Detail.model_validate(json.loads(file.readline()))

    def check_owner(self, state: ExperimentState) -> None:
        if self.exists() and self._read_heading().control.created_at != state.control.created_at:
            raise BadInput(
                f"{self.path} holds the results of another experiment. Choose another --output."
            )

    def is_level_with(self, state: ExperimentState) -> bool:
        if not self.exists() or not (heading := self._read_heading()).has_report:
            return False
        is_same_run = heading.control.queued_at == state.control.queued_at
        return is_same_run and heading.attempts == len(state.attempts)

    def prepare(self) -> None:
        with self._explained():
            self.path.mkdir(parents=True, exist_ok=True)
            self._lock.touch()

    def write(
        self,
        state: ExperimentState,
        detail: Callable[[Attempt], Detail],
        *,
        with_report: bool = False,
    ) -> None:
        """Adds the attempts that it lacks, and brings the other files up to date."""
        self.prepare()
        # The daemon and `report` may both be at it.
        with self._explained(), FileLock(self._lock):
            self.check_owner(state)
            for path in (self.scored, self.unscored):
                path.touch()
            self._index()
            shared = [attempt for attempt in state.attempts if attempt.number in self._at]
            if any(one.finished_at != self._at[one.number].attempt.finished_at for one in shared):
                raise BadInput(
                    f"{self.path} and Redis hold different trials. Choose another --output."
                )
            if len(self._at) > len(shared):
                return
            for path, end in self._ends.items():
                # What follows was torn by a crash, and is written again.
                os.truncate(path, end)
            for attempt in state.attempts:
                if attempt.number not in self._at:
                    self._append(attempt, detail(attempt))
            write_whole(self.table, as_csv(state))
            if with_report:
                from .analysis.report import render

                details = ((one, detail(one)) for one in state.current)
                write_whole(self.report, render(state, details))
            heading = _FolderHeader(
                progress=ExperimentState(state.outline, state.control, state.attempts).progress(),
                attempts=len(state.attempts),
                has_report=with_report,
                control=state.control,
                outline=state.outline,
            )
            write_whole(self.heading, heading.model_dump_json(indent=2))

    def _append(self, attempt: Attempt, detail: Detail) -> None:
        fields = attempt.model_dump(mode="json") | detail.model_dump(mode="json")
        first = {name: fields[name] for name in ("format", "experiment", *attempt.slot._fields)}
        with (self.scored if attempt.is_scored else self.unscored).open("a") as file:
            file.write(json.dumps(first | fields) + "\n")
            file.flush()
            os.fsync(file.fileno())

    def _read_heading(self) -> _FolderHeader:
        return _checked(_FolderHeader.model_validate, read_json(self.heading), str(self.heading))

    def _index(self) -> None:
        """Reads the lines that are new since the last time."""
        paths = list(filter(Path.exists, (self.scored, self.unscored)))
        if any(path not in paths or path.stat().st_size < end for path, end in self._ends.items()):
            self._at, self._ends = {}, {}
        for path in paths:
            with path.open("rb") as file:
                file.seek(self._ends.setdefault(path, 0))
                for line in file:
                    if not line.endswith(b"\n"):
                        break
                    if line.strip():
                        where = f"{path}, from byte {self._ends[path]}"
                        text = line.decode("utf-8-sig", "replace")
                        fields = parse_json(text, where, limited=False)
                        attempt = _checked(Attempt.model_validate, fields, where)
                        self._at[attempt.number] = _FileOffset(attempt, path, self._ends[path])
                    self._ends[path] += len(line)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise SetupError(
                f"Cannot write to {self.path}: {error.strerror}. Check its permissions and "
                "the free space, or choose another folder with --output."
            ) from None


def _checked(validate: Callable[[Any], _T], fields: Any, where: str) -> _T:
    NewerFormat.check(where, isinstance(fields, dict) and fields.get("format"), FORMAT)
    try:
        return validate(fields)
    except ValidationError:
        raise BadInput(f"{where} is damaged, or is not a minefleet file. Restore it.") from None
