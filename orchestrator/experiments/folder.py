"""An experiment's results folder. It holds all that is needed to report on it, or to go on."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from minefleet.errors import BadInput, NewerFormat, SetupError
from minefleet.files import parse_json, read_json
from minefleet.state import Record

from .records import FORMAT, Attempt, Control, Detail, Outline
from .spreadsheet import as_csv
from .standing import Progress, Standing

_T = TypeVar("_T")


class _Heading(Record):
    format: int = FORMAT
    progress: Progress
    control: Control
    outline: Outline


class Folder:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).absolute()
        self.heading = self.path / "experiment.json"
        self.scored = self.path / "trials.jsonl"
        self.unscored = self.path / "unscored.jsonl"
        self.table = self.path / "trials.csv"
        self.report = self.path / "report.html"
        self._written: set[int] | None = None

    def exists(self) -> bool:
        return self.heading.exists()

    def progress(self) -> Progress:
        """As it was last written, without reading the trials."""
        return self._read_heading().progress

    def standing(self) -> Standing:
        heading = self._read_heading()
        by_number = {attempt.number: attempt for attempt, _ in self._lines()}
        if gaps := set(range(len(by_number))) - by_number.keys():
            raise BadInput(
                f"Attempt {min(gaps)} is missing from the .jsonl files in {self.path}. "
                "Put it back, or start anew with --name."
            )
        attempts = [by_number[number] for number in range(len(by_number))]
        return Standing(
            heading.outline, heading.control.model_copy(update={"claims": ()}), attempts
        )

    def details(self) -> Iterator[tuple[Attempt, Detail]]:
        return ((attempt, Detail.model_validate(fields)) for attempt, fields in self._lines())

    def check_owner(self, standing: Standing) -> None:
        if self.exists() and self._read_heading().control.created_at != standing.control.created_at:
            raise BadInput(
                f"{self.path} holds the results of another experiment. Choose another --output."
            )

    def write(self, standing: Standing, detail: Callable[[Attempt], Detail]) -> None:
        """Adds the attempts that it lacks, and brings the other files up to date."""
        with self._explained():
            self.path.mkdir(parents=True, exist_ok=True)
            if self._written is None or not (self.exists() and self.scored.exists()):
                self.check_owner(standing)
                for path in (self.scored, self.unscored):
                    _drop_torn_line(path)
                self._written = {attempt.number for attempt, _ in self._lines()}
            # Forgotten meanwhile, so that the files are read again after a write that failed.
            written, self._written = self._written, None
            for attempt in standing.attempts:
                if attempt.number not in written:
                    self._append(attempt, detail(attempt))
                    written.add(attempt.number)
            at_rest = Standing(standing.outline, standing.control, standing.attempts)
            heading = _Heading(
                progress=at_rest.progress(), control=standing.control, outline=standing.outline
            )
            replace(self.heading, heading.model_dump_json(indent=2))
            replace(self.table, as_csv(standing))
            self._written = written

    def write_report(self, html: str) -> None:
        with self._explained():
            replace(self.report, html)

    def _append(self, attempt: Attempt, detail: Detail) -> None:
        fields = attempt.model_dump(mode="json") | detail.model_dump(mode="json")
        first = {name: fields[name] for name in ("format", "experiment", *attempt.slot._fields)}
        with (self.scored if attempt.is_scored else self.unscored).open("a") as file:
            file.write(json.dumps(first | fields) + "\n")
            file.flush()
            os.fsync(file.fileno())

    def _read_heading(self) -> _Heading:
        return _checked(_Heading.model_validate, read_json(self.heading), str(self.heading))

    def _lines(self) -> Iterator[tuple[Attempt, dict[str, Any]]]:
        for path in filter(Path.exists, (self.scored, self.unscored)):
            with path.open(encoding="utf-8-sig", errors="replace") as lines:
                for number, line in enumerate(lines, 1):
                    if line.strip() and not _is_torn(line):
                        fields = parse_json(line, str(path), line=number)
                        where = f"{path}, line {number}"
                        yield _checked(Attempt.model_validate, fields, where), fields

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise SetupError(
                f"Cannot write to {self.path}: {error.strerror}. Make room, or choose another "
                "folder with --output."
            ) from None


def replace(path: Path, text: str) -> None:
    """In one step, so that a reader or a crash never meets half a file."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.draft")
    with draft.open("w", encoding="utf-8", newline="") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def _checked(validate: Callable[[Any], _T], fields: Any, where: str) -> _T:
    found = fields.get("format") if isinstance(fields, dict) else None
    if isinstance(found, int) and found > FORMAT:
        raise NewerFormat(where, found, FORMAT)
    try:
        return validate(fields)
    except ValidationError:
        raise BadInput(f"{where} is damaged, or is not minefleet's. Restore it.") from None


def _is_torn(line: str) -> bool:
    """A crash, or a writer at work, leaves a last line without its end."""
    if line.endswith("\n"):
        return False
    try:
        json.loads(line)
    except ValueError:
        return True
    return False


def _drop_torn_line(path: Path) -> None:
    """Redis still has that attempt, and it is written again."""
    path.touch()
    with path.open("r+b") as file:
        file.truncate(sum(len(line) for line in file if line.endswith(b"\n")))
