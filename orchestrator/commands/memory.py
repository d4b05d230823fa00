"""`memory`."""

from collections.abc import Iterable
from itertools import chain, groupby
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from minefleet.errors import BadInput
from minefleet.fleet import Fleet
from minefleet.store.memory import Entry, Kind

from ..output import AsJson, note, print_json, say
from ..views import entry_line
from .memory_transfer import export_memory, import_memory

_LIMIT = 50


def memory(
    bot: Annotated[str, Argument(metavar="BOT")],
    more: Annotated[list[str] | None, Argument(hidden=True)] = None,
    follow: Annotated[bool, Option("--follow", "-f", help="Keep printing entries.")] = False,
    limit: Annotated[
        int | None,
        Option("--limit", "-n", metavar="N", help=f"The last N: {_LIMIT}, or all as JSON."),
    ] = None,
    kind: Annotated[
        list[str] | None, Option(metavar="KINDS", help=f"Only these of: {', '.join(Kind)}.")
    ] = None,
    as_json: AsJson = False,
    as_lines: Annotated[
        bool, Option("--jsonl", help="Print JSON Lines, as --follow --json does.")
    ] = False,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Export to this file.")
    ] = None,
) -> None:
    """Show a bot's memory. It holds results, events, chat and thoughts, oldest first.

    `memory export [BOT]...` writes the memories and what the fleet knows as JSON Lines, and
    `memory import FILE` adds such a file to a fleet.
    """
    if bot == "export":
        export_memory(more or [], output)
    elif bot == "import":
        import_memory(more or [], as_json)
    elif more or output:
        raise BadInput("Name one bot. For several, or for a file, use `minefleet memory export`.")
    else:
        _read(bot, follow, limit, kind, as_json, as_lines)


def _read(
    bot: str, follow: bool, limit: int | None, kind: list[str] | None, as_json: bool, as_lines: bool
) -> None:
    kinds = [word.strip().lower() for words in kind or [] for word in words.split(",")]
    is_cut = limit is None and not (as_json or as_lines)
    with Fleet.connect() as fleet:
        # Read first, so that nothing written in between is missed.
        newest = fleet.memory(bot, 1)
        past = fleet.memory(bot, _LIMIT + 1 if is_cut else limit, kinds)
        if is_cut and len(past) > _LIMIT:
            del past[0]
            note(("Earlier entries are not shown. See more with --limit.", "dim"))
        entries: Iterable[Entry] = past
        if follow:
            known = past or newest
            entries = chain(past, fleet.follow(bot, known[-1].id if known else "0", kinds))
        if as_lines or (as_json and follow):
            for entry in entries:
                print_json(entry, one_line=True)
        elif as_json:
            print_json(past)
        else:
            _show(entries)


def _show(entries: Iterable[Entry]) -> None:
    for day, of_day in groupby(entries, lambda entry: entry.time.astimezone().date()):
        say((f"{day:%A %Y-%m-%d}", "bold"))
        for entry in of_day:
            say(entry_line(entry))
