"""Reads the files that people write, however their editor saved them."""

import codecs
import json
import os
import re
import tomllib
import unicodedata
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from minefleet.errors import BadInput
from minefleet.models.limits import check_json_size, check_toml_size

MAX_FILE_BYTES = 16 * 1024 * 1024

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    try:
        with Path(path).open("rb") as file:
            raw = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if len(raw) > MAX_FILE_BYTES:
        raise BadInput(f"{path} is over the limit of {MAX_FILE_BYTES >> 20} MB. Split it.")
    return raw


def read_text(path: str | os.PathLike[str]) -> str:
    """The text of a UTF-8 or UTF-16 file, without a byte order mark and with \\n line ends."""
    raw = read_bytes(path)
    try:
        text = raw.decode(_encoding_of(raw))
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{path}, line {line}: this is not UTF-8 text. Save it as UTF-8.") from None
    if "\0" in text:
        raise BadInput(f"{path} is not UTF-8 text. Save it as UTF-8.")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_lines(path: str | os.PathLike[str]) -> Iterator[str]:
    """Like `read_text`, a line at a time, for a file of any size."""
    try:
        with Path(path).open("rb") as file:
            encoding = _encoding_of(file.read(4))
        with Path(path).open(encoding=encoding) as lines:
            for number, line in enumerate(iter(partial(lines.readline, MAX_FILE_BYTES + 1), ""), 1):
                if len(line) > MAX_FILE_BYTES:
                    raise BadInput(
                        f"{path}, line {number}: a line is over the limit of "
                        f"{MAX_FILE_BYTES >> 20} MB. Check the path."
                    )
                yield line.lstrip("\ufeff")
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except UnicodeDecodeError:
        raise BadInput(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def _encoding_of(start: bytes) -> str:
    return next((name for mark, name in _MARKS if start.startswith(mark)), "utf-8")


def parse_json(text: str, source: str, *, line: int | None = None, limited: bool = True) -> Any:
    """JSON in which no key is given twice, since one of the two values would be lost.

    `line` is where `text` stands in its source, when it is one line of many. Only what
    minefleet wrote itself is read without a limit on its size.
    """
    where = f"{source}, line {line}" if line else source
    if limited:
        check_json_size(text, where)

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found and found[key] != value:
                raise BadInput(f"{where}: the key {key[:60]!r} is given twice. Keep one.")
            found[key] = value
        return found

    try:
        return json.loads(text, object_pairs_hook=unique)
    except json.JSONDecodeError as error:
        place = f"line {line or error.lineno}, column {error.colno}"
        fix = syntax_fix(text[: error.pos], text[error.pos :])
        raise BadInput(f"{source}, {place}: invalid JSON ({error.msg}). {fix}") from None
    except BadInput:
        raise
    except (RecursionError, ValueError):
        raise BadInput(f"{where}: the JSON nests too deeply or has too long a number.") from None


def read_json(path: str | os.PathLike[str]) -> Any:
    return parse_json(read_text(path), str(path))


def read_toml(path: str | os.PathLike[str]) -> dict[str, Any]:
    text = read_text(path)
    check_toml_size(text, str(path))
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        fix = "Fix that line."
        # Before Python 3.14 the place is only in the message.
        if place := re.search(r"line (\d+), column (\d+)", str(error)):
            broken, column = text.split("\n")[int(place[1]) - 1], int(place[2]) - 1
            fix = syntax_fix("", broken[column:])
        raise BadInput(f"{path}: invalid TOML: {error}. {fix}") from None


def syntax_fix(before: str, after: str) -> str:
    """Names the usual slips at the place of a syntax error. The text may hold a password, so no
    more than one character of it is repeated."""
    if after.startswith("```"):
        return "Delete the ``` lines."
    if after.startswith("\t"):
        return "Replace the tab with spaces."
    if after.startswith(("//", "/*", "#")):
        return "A comment is not allowed there."
    if re.search(r",\s*[]}]$", before + after[:1]) or re.match(r",\s*[]}]", after):
        return "Delete the comma before the closing bracket."
    if not after[:1].isascii() and not after[0].isalnum():
        return f"Replace the {unicodedata.name(after[0], 'character').lower()} with plain ASCII."
    return "Fix that line."


def write_whole(path: Path, text: str, mode: int = 0o666) -> None:
    """Replaces a file in one step, so that a reader or a crash never meets half of it."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.draft")
    descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, mode)
    with os.fdopen(descriptor, "w", encoding="utf-8", newline="") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def write_private(path: Path, text: str) -> None:
    write_whole(path, text, 0o600)
