"""Reads either format, and writes the experiment file."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from minefleet.errors import BadInput
from minefleet.files import parse_json, read_text
from minefleet.game.names import Names
from minefleet.models.limits import MAX_ENTRIES
from minefleet.models.validation import fold, shorten
from minefleet.plurals import counted

from ..records import FORMAT
from ..spec.experiment import name_after
from ..spec.practice_game import practice_registry
from ..spec.tasks import ExperimentTask
from . import minecollab, mineland
from .entries import Reading


def convert(path: Path, tell: Callable[[str], None], *, supply_missing: bool = False) -> str:
    """The experiment's TOML. `tell` gets a line for all that is changed or left out."""
    text = read_text(path)
    is_json = path.suffix.lower() == ".json" or re.match(r"\s*[\[{]", text)
    source = minecollab if is_json else mineland
    parse = parse_json if is_json else mineland.parse_yaml
    entries = parse(text, str(path)) if text.strip() else None
    if not isinstance(entries, dict) or not any(isinstance(one, dict) for one in entries.values()):
        raise BadInput(
            f"{path} holds no tasks. It should map each task's name to its goal, target and type, "
            "as MineCollab's JSON and MineLand's YAML files do."
        )
    if len(entries) > MAX_ENTRIES:
        raise BadInput(f"{path} has over {MAX_ENTRIES:,} tasks. Split it.")
    names = Names(registry := practice_registry())
    tasks: dict[str, dict[str, Any]] = {}
    notes: dict[str, list[str]] = defaultdict(list)
    for key, entry in entries.items():
        name = str(key).strip().replace("/", "-")
        reading = Reading(registry, names, name, supply_missing)
        try:
            _check_kind(entry, source.KINDS, reading)
            task = {"name": name, **source.convert(entry, reading)}
            ExperimentTask.read(task, "It cannot be expressed")
            if name in tasks:
                raise BadInput("Another task has that name.")
        except BadInput as reason:
            tell(f"Skipped: {key}. {reason}")
            continue
        tasks[name] = task
        for note in dict.fromkeys(reading.notes):
            notes[note].append(name)
    if not tasks:
        raise BadInput(f"None of the tasks in {path} could be imported, for the reasons above.")
    for caveat in source.CAVEATS:
        tell(f"Changed: {caveat}")
    for note, affected in notes.items():
        where = "every task" if len(affected) == len(tasks) else ", ".join(affected)
        tell(f"{note} In {where}.")
    tell(f"Imported {len(tasks)} of {counted(len(entries), 'task')} from {source.TITLE}.")
    head = {
        "format": FORMAT,
        "name": name_after(path),
        "description": " ".join((f"Tasks from {source.TITLE}.", *source.CAVEATS)),
        "seeds": [0],
    }
    sections = [("[vary]", source.VARY), ("[defaults]", source.DEFAULTS)]
    sections += [("[[tasks]]", task) for task in tasks.values()]
    return _keys(head) + "".join(f"\n{title}\n{_keys(table)}" for title, table in sections)


def _check_kind(entry: Any, kinds: tuple[str, ...], reading: Reading) -> None:
    if not isinstance(entry, dict):
        raise BadInput("It is not a task.")
    kind = next((value for key, value in entry.items() if fold(key) == "type"), None)
    if kind is None and "target" in map(fold, entry):
        reading.note("There is no type, so holding the target counts as success.")
    elif fold(kind) not in kinds:
        found = f"Its type is {shorten(kind)}" if kind else "It has no type"
        raise BadInput(f"{found}, and only {', '.join(kinds)} tasks can be set up and judged.")


def _keys(table: Mapping[str, Any]) -> str:
    return "".join(f"{key} = {_inline(value)}\n" for key, value in table.items())


def _inline(value: Any) -> str:
    """JSON writes text and numbers as TOML does, bar one character."""
    if isinstance(value, Mapping):
        keys = (key if re.fullmatch(r"\w+", key, re.ASCII) else _inline(key) for key in value)
        pairs = ", ".join(f"{k} = {_inline(v)}" for k, v in zip(keys, value.values(), strict=True))
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    is_whole = isinstance(value, float) and value.is_integer()
    text = json.dumps(int(value) if is_whole else value, ensure_ascii=False)
    return text.replace("\x7f", "\\u007f").encode(errors="replace").decode()
