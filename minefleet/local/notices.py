"""What the parts of a local fleet have to tell its user. The next command prints each line once."""

import os
import sys
from pathlib import Path

from minefleet.local.home import Home

_NAME = "notices.txt"


def leave_notice(directory: Path, text: str) -> None:
    with (directory / _NAME).open("a", encoding="utf-8") as file:
        print(text, file=file)


def print_notices(home: Home) -> None:
    """What was reported since the last call, such as a repair, or unknown blocks in a save."""
    for directory in (home.path, home.path / "redis", home.path / "world"):
        file = directory / _NAME
        taken = file.with_suffix(f".{os.getpid()}")
        try:
            # After the rename, the part starts a new file and no other command can take this one.
            lines = file.replace(taken).read_text("utf-8", "replace").splitlines()
            taken.unlink()
        except OSError:
            continue
        for line in lines:
            print(line, file=sys.stderr)
