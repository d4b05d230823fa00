"""`memory export` and `memory import`."""

import sys
from pathlib import Path

from minefleet.errors import BadInput
from minefleet.fleet import Fleet

from ..output import note, print_outcome


def export_memory(bots: list[str], output: Path | None) -> None:
    with Fleet.connect() as fleet:
        if output is None:
            sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
            fleet.export_memory(sys.stdout, bots)
            return
        # A failure half-way must not cost the last good export.
        draft = output.with_name(f"{output.name}.draft")
        try:
            with draft.open("w", encoding="utf-8") as file:
                entries = fleet.export_memory(file, bots)
            draft.replace(output)
        except OSError as error:
            raise BadInput(f"Cannot write {output}: {error.strerror}. Choose another.") from None
        finally:
            if draft.exists():
                draft.unlink()
    note(f"Wrote {entries} entries to {output}.")


def import_memory(files: list[str], as_json: bool) -> None:
    if len(files) != 1:
        raise BadInput("Name one file, as in `minefleet memory import memory.jsonl`.")
    with Fleet.connect() as fleet:
        added = fleet.import_memory(files[0])
    counts = ", ".join(f"{bot} {count}" for bot, count in added.items()) or "none"
    print_outcome(as_json, {"added": added}, f"Imported. New entries: {counts}.")
