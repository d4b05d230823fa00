"""Reads a language file of the user's own game, such as de_de.json."""

import os
import re
from pathlib import Path

from minefleet.errors import BadInput
from minefleet.files import read_json

_NAME_KEY = re.compile(r"(block|item|entity)\.minecraft\.(\w+)(\.new)?")


def load_language_file(path: str | os.PathLike[str]) -> dict[tuple[str, str], str]:
    """The names in the file, by kind (`block`, `item` or `entity`) and id."""
    if Path(path).suffix.lower() == ".lang":
        raise BadInput(f"{path} is in the old .lang format. Use the .json file of 1.13 or later.")
    entries = read_json(path)
    example = 'A language file looks like {"block.minecraft.stone": "Stein"}.'
    if not isinstance(entries, dict):
        raise BadInput(f"{path} is not a JSON object. {example}")
    names: dict[tuple[str, str], str] = {}
    for key, text in entries.items():
        if not (found := _NAME_KEY.fullmatch(key.strip().lower())):
            continue
        if not isinstance(text, str):
            raise BadInput(f"{path}: the value of {key!r} is not text. Put it in quotes.")
        kind, name, is_renamed = found.groups()
        # When the game renames something it keeps the old key, and shows the one ending in .new.
        if text.strip() and (is_renamed or (kind, name) not in names):
            names[kind, name] = text.strip()
    if not names:
        raise BadInput(f"{path} names no block, item or entity. {example}")
    return names
