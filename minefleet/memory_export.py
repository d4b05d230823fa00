"""The memory as a file: JSON Lines, with a heading and then one record a line."""

import json
import os
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, TextIO, get_args

from pydantic import AwareDatetime, Field, ValidationError, field_validator
from pydantic_core import PydanticSerializationError

from minefleet.errors import BadInput, NewerFormat
from minefleet.files import parse_json, read_lines
from minefleet.models.geometry import Position
from minefleet.models.limits import MAX_ENTRIES
from minefleet.models.settings import MAX_BOTS, PlayerName
from minefleet.models.state import GameState, Location, Record
from minefleet.models.validation import AnyCase, explain, fold
from minefleet.store.knowledge import Container, Knowledge
from minefleet.store.memory import Entry, Kind, MemoryStore
from minefleet.store.notes import MAX_NOTES_LENGTH, NoteStore, length_of

FORMAT = 1
_KIND = "minefleet memory"


class _EntryLine(Entry):
    record: Literal["entry"] = "entry"
    bot: PlayerName
    kind: Annotated[Kind, AnyCase]
    id: Annotated[str, Field(pattern=r"^[1-9]\d{0,14}-\d{1,15}$")]

    @field_validator("id")
    @classmethod
    def _is_past(cls, entry_id: str) -> str:
        """Every later entry of the stream would take on its time."""
        if int(entry_id.partition("-")[0]) / 1000 > time.time() + 24 * 3600:
            raise ValueError("is in the future. Check the file, and this machine's clock")
        return entry_id


class _StateLine(Record):
    record: Literal["state"] = "state"
    bot: PlayerName
    state: GameState
    notes: dict[str, str] = {}
    """Not a record of their own, which earlier releases would refuse."""

    @field_validator("notes")
    @classmethod
    def _fit_a_prompt(cls, notes: dict[str, str]) -> dict[str, str]:
        if length_of(notes) > MAX_NOTES_LENGTH:
            raise ValueError(f"have over {MAX_NOTES_LENGTH} characters. Shorten them")
        return notes


class _LocationLine(Location):
    record: Literal["location"] = "location"


class _ContainerLine(Container):
    record: Literal["container"] = "container"
    seen_at: AwareDatetime


class _SeenLine(Record):
    record: Literal["seen"] = "seen"
    dimension: str
    block: str
    positions: Annotated[tuple[Position, ...], Field(max_length=MAX_ENTRIES)]


class _EndLine(Record):
    """Tells a whole file from one that was cut short."""

    record: Literal["end"] = "end"


_Line = _EntryLine | _StateLine | _LocationLine | _ContainerLine | _SeenLine | _EndLine
_RECORDS: dict[str, type[_Line]] = {
    kind.model_fields["record"].default: kind for kind in get_args(_Line)
}


def export(
    memory: MemoryStore,
    knowledge: Knowledge,
    bots: Sequence[str],
    file: TextIO,
    notes: NoteStore | None = None,
) -> int:
    """Returns how many entries were written."""
    print(json.dumps({"format": FORMAT, "kind": _KIND}), file=file)
    entries = 0
    for line in _lines_of(memory, knowledge, bots, notes):
        print(line.model_dump_json(), file=file)
        entries += isinstance(line, _EntryLine)
    return entries


def restore(
    memory: MemoryStore,
    knowledge: Knowledge,
    path: str | os.PathLike[str],
    known: Iterable[str] = (),
    notes: NoteStore | None = None,
) -> dict[str, int]:
    """Adds what the fleet lacks, and returns how many entries each bot has gained.

    The whole file is checked first, so a bad one changes nothing. A bot's name is read in any
    letter case, and stored as `known` spells it, or else as the file first does.
    """
    spellings = {bot.lower(): bot for bot in known}

    def bot_of(line: _EntryLine | _StateLine) -> str:
        return spellings.setdefault(line.bot.lower(), line.bot)

    # An export has each bot's entries together, so each bot costs only its own stretch of the file.
    stretches: dict[str, range] = {}
    for number, line in _read(path):
        if isinstance(line, _EntryLine):
            first = stretches.get(bot_of(line), range(number, number)).start
            stretches[bot_of(line)] = range(first, number + 1)
        if len(stretches) > MAX_BOTS:
            raise BadInput(f"{path} has over {MAX_BOTS} bots. Split it. Nothing was imported.")

    def entries(bot: str) -> Iterator[_EntryLine]:
        for number, text in _filled_lines(path):
            if number >= stretches[bot].stop:
                return
            if number in stretches[bot]:
                line = _line_from(_fields_in(text, path, number))
                if isinstance(line, _EntryLine) and bot_of(line) == bot:
                    yield line

    added = {bot: memory.merge(bot, entries(bot)) for bot in stretches}
    containers = {(box.dimension, box.position): box for box in knowledge.containers()}
    for _, line in _read(path):
        match line:
            case _StateLine():
                if not memory.state(bot := bot_of(line)):
                    memory.set_state(bot, line.state)
                if notes and not notes.of(bot):
                    notes.edit(bot, line.notes)
            case _LocationLine() if not knowledge.location(line.name):
                knowledge.set_location(Location(**line.model_dump()))
            case _ContainerLine() if (line.dimension, line.position) not in containers:
                knowledge.note_container(Container(**line.model_dump()))
            case _SeenLine():
                knowledge.note_seen(line.dimension, [(line.block, at) for at in line.positions])
    return added


def _lines_of(
    memory: MemoryStore, knowledge: Knowledge, bots: Sequence[str], notes: NoteStore | None
) -> Iterator[_Line]:
    for bot in bots:
        for entry in memory.everything(bot):
            yield _EntryLine(bot=bot, **dict(entry))
        if state := memory.state(bot):
            yield _StateLine(bot=bot, state=state, notes=notes.of(bot) if notes else {})
    yield from (_LocationLine(**dict(location)) for location in knowledge.locations())
    yield from (_ContainerLine(**dict(container)) for container in knowledge.containers())
    for dimension, block in knowledge.kinds_seen():
        positions = tuple(knowledge.seen(dimension, block))
        yield _SeenLine(dimension=dimension, block=block, positions=positions)
    yield _EndLine()


def _filled_lines(path: str | os.PathLike[str]) -> Iterator[tuple[int, str]]:
    return ((number, text) for number, text in enumerate(read_lines(path), 1) if text.strip())


def _read(path: str | os.PathLike[str]) -> Iterator[tuple[int, _Line]]:
    lines = _filled_lines(path)
    _check_heading(path, *next(lines, (1, "null")))
    line = None
    for number, text in lines:
        fields = _fields_in(text, path, number)
        try:
            line = _line_from(fields)
        except BadInput as error:
            raise BadInput(f"{path}, line {number}: {error} Nothing was imported.") from None
        yield number, line
    if not isinstance(line, _EndLine):
        raise BadInput(f"{path} is incomplete. Export it again. Nothing was imported.")


def _fields_in(text: str, path: str | os.PathLike[str], number: int) -> dict[str, Any]:
    found = parse_json(text, str(path), line=number)
    return {key.lower(): value for key, value in found.items()} if isinstance(found, dict) else {}


def _line_from(fields: dict[str, Any]) -> _Line:
    if fields.get("kind") == _KIND:
        raise BadInput("a second export begins here. Import one file at a time.")
    if (record := fold(fields.get("record"))) not in _RECORDS:
        raise BadInput(f'it should be an object whose "record" is one of {", ".join(_RECORDS)}.')
    try:
        line = _RECORDS[record].model_validate(fields | {"record": record})
        # JSON can carry half of a surrogate pair, which could be neither stored nor exported.
        line.model_dump_json()
    except ValidationError as error:
        raise BadInput(explain(error)) from None
    except PydanticSerializationError:
        raise BadInput("a \\u escape gives only half of a character. Delete it.") from None
    return line


def _check_heading(path: str | os.PathLike[str], number: int, text: str) -> None:
    # Such as what `--json` prints, which is not broken, only not an export.
    is_plain_json = text.strip() == "{" or text.lstrip().startswith("[")
    heading = {} if is_plain_json else _fields_in(text, path, number)
    version = heading.get("format")
    if not isinstance(version, int) or heading.get("kind") != _KIND:
        raise BadInput(
            f"{Path(path)} is not a file from `minefleet memory export`. Check the path."
        )
    NewerFormat.check(path, version, FORMAT)
