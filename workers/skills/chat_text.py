"""Turns any text into lines that a server takes as plain chat."""

import unicodedata
from collections.abc import Iterator

MAX_LINE = 256
"""In UTF-16 units, as the game counts."""


def chat_lines(message: str) -> list[str]:
    return [piece for line in message.splitlines() for piece in _pieces(_printable(line))]


def _printable(line: str) -> str:
    """A server kicks for control characters and for the section sign, and joins up spaces."""
    plain = (" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in line.replace("§", "&"))
    return " ".join("".join(plain).split())


def _pieces(line: str) -> Iterator[str]:
    while line:
        if line.startswith("/"):
            line = f".{line}"
        end = min(len(line), MAX_LINE)
        while len(line[:end].encode("utf-16-le")) > 2 * MAX_LINE:
            end -= 1
        if end < len(line) and (space := line.rfind(" ", end // 2, end + 1)) > 0:
            end = space
        yield line[:end].strip()
        line = line[end:].strip()
