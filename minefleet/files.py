"""Reads the files that people write, however their editor saved them."""

import codecs
import json
import os
import tomllib
from pathlib import Path
from typing import Any

from minefleet.errors import BadInput

MAX_FILE_BYTES = 16 * 1024 * 1024

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_text(path: str | os.PathLike[str]) -> str:
    """The text of a UTF-8 or UTF-16 file, without a byte order mark and with \\n line ends."""
    try:
        with Path(path).open("rb") as file:
            raw = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if len(raw) > MAX_FILE_BYTES:
        raise BadInput(f"{path} is over the limit of {MAX_FILE_BYTES >> 20} MB. Split it.")
    encoding = next((name for mark, name in _MARKS if raw.startswith(mark)), "utf-8")
    try:
        text = raw.decode(encoding)
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{path}, line {line}: this is not UTF-8 text. Save it as UTF-8.") from None
    if "\0" in text:
        raise BadInput(f"{path} is not UTF-8 text. Save it as UTF-8.")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def parse_json(text: str, source: str, *, first_line: int = 1) -> Any:
    """JSON in which no key is given twice, since one of the two values would be lost."""

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if found.setdefault(key, value) != value:
                raise BadInput(f"{source}: the key {key!r} is given twice. Keep one.")
        return found

    try:
        return json.loads(text, object_pairs_hook=unique)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno + first_line - 1}, column {error.colno}"
        raise BadInput(f"{source}, {place}: broken JSON ({error.msg}). Mend it there.") from None
    except BadInput:
        raise
    except (RecursionError, ValueError):
        raise BadInput(f"{source}: the JSON nests too deeply or has an endless number.") from None


def read_json(path: str | os.PathLike[str]) -> Any:
    return parse_json(read_text(path), str(path))


def read_toml(path: str | os.PathLike[str]) -> dict[str, Any]:
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path}: broken TOML: {error}. Mend it there.") from None


def write_private(path: Path, text: str) -> None:
    """Replaces a file in one step, readable by its owner alone."""
    draft = path.with_name(f"{path.name}.{os.getpid()}.draft")
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
