"""All that the commands print. Text from players, files and servers only ever shows as text."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from typing import Annotated, Any

import typer
from pydantic_core import to_jsonable_python
from rich.console import Console
from rich.text import Text

FAILED, BAD_INPUT = 1, 2

SpeedOption = Annotated[
    str | None,
    typer.Option(
        "--speed", metavar="N|max", help="Run the practice world N times as fast, or in lockstep."
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else, on stdout.")]

Part = str | Text | tuple[str, str]
"""Plain text, finished text, or text with its style."""

stdout = Console(markup=False, emoji=False, highlight=False)
stderr = Console(markup=False, emoji=False, highlight=False, stderr=True)

# Control characters drive the terminal, and the others break lines or turn text around.
_BEYOND_JSON = r"\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff"
_UNSAFE = re.compile(rf"[\x00-\x1f{_BEYOND_JSON}]")
_UNSAFE_IN_JSON = re.compile(f"[{_BEYOND_JSON}]")


def line(*parts: Part) -> Text:
    """One line, whatever the parts hold: a line break in them shows as \\n."""
    text = Text()
    for part in parts:
        if isinstance(part, Text):
            text.append_text(part)
        else:
            words, style = (part, "") if isinstance(part, str) else part
            text.append(_UNSAFE.sub(lambda found: ascii(found[0])[1:-1], words), style)
    return text


def say(*parts: Part) -> None:
    stdout.print(line(*parts), soft_wrap=True)


def note(*parts: Part) -> None:
    """For the person who watches, apart from the command's data."""
    stderr.print(line(*parts), soft_wrap=True)


def print_error(error: Exception) -> None:
    first, *others = str(error).split("\n")
    note(("Error: ", "bold red"), first)
    for other in others:
        note(other)


def columns(rows: Iterable[Sequence[Part]], indent: str = "") -> None:
    """Aligned, but never cut or wrapped, so that an address can be copied and a line searched."""
    cells = [[line(part) for part in row] for row in rows]
    widths = [max(cell.cell_len for cell in column) for column in zip(*cells, strict=True)]
    for row in cells:
        for cell, width in zip(row, widths, strict=True):
            cell.pad_right(width - cell.cell_len)
        joined = Text("  ").join(row)
        joined.rstrip()
        say(indent, joined)


def table(titles: Sequence[str], rows: Iterable[Sequence[Part]]) -> None:
    columns([[(title, "dim") for title in titles], *rows])


def print_outcome(as_json: bool, value: Any, *parts: Part) -> None:
    """The value as JSON, or else the line."""
    if as_json:
        print_json(value)
    else:
        say(*parts)


def print_json(value: Any, *, one_line: bool = False) -> None:
    text = json.dumps(
        value,
        default=to_jsonable_python,
        ensure_ascii=stdout.encoding != "utf-8",
        indent=None if one_line else 2,
    )
    print(_UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", text))
    sys.stdout.flush()
