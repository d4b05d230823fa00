"""Decides a start's settings from what is given now and what the home's last start had.

A restart must not lose a guard, such as a protected region, without a word. So a start that names
no fleet file goes on with the last one, and any other start says what it leaves out.
"""

import os
import sys
from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any

from minefleet.errors import BadInput
from minefleet.fleetfile import SECTIONS, environment_layer, lay_over, load_settings, names_terrain
from minefleet.local.home import Home, HomeRecord, StartRecord
from minefleet.local.stored_settings import stored_start
from minefleet.models.settings import BotSettings, FleetSettings
from minefleet.models.validation import fold

_NEVER_KEPT = {"allow_code"}
"""Running code with full trust must be asked for each time, or in the fleet file."""


def plan_start(
    home: Home,
    file: str | os.PathLike[str] | None,
    given: Mapping[str, Any],
    *,
    resume: bool = True,
) -> tuple[FleetSettings, StartRecord]:
    """The settings, and what to remember of them. `given` takes the keys of a fleet file."""
    home.refuse_if_running()
    record, layer = home.read(), environment_layer()
    lay_over(layer, given)
    last = record.start
    if resume and not file:
        last = last or _recovered(home, layer.get("redis_url"))
        if last and not _plays_elsewhere(last, layer):
            return _resumed(home, record, last, layer)
    settings = load_settings(file, **given)
    start = _start_of(home, file, layer, settings)
    last = last or _recovered(home, settings.redis_url)
    if last and (lost := _lost(home, last, start, settings)):
        print(f"Unlike the last start, this one runs without {lost}.", file=sys.stderr)
    return settings, start


def file_of(home: Home, start: StartRecord) -> Path | None:
    return Path(os.path.normpath(home.path / start.file)) if start.file else None


def missing_file(home: Home, start: StartRecord) -> str | None:
    """Why a plain `up` cannot go on with this start."""
    if not (file := file_of(home, start)) or file.is_file():
        return None
    return (
        f"The last start here read {file}, which is missing. Without it the fleet would lose its "
        "settings, such as protected regions. Name the file's new place, as in "
        "`minefleet up FLEET.toml`, or start without it: `minefleet up --reset`."
    )


def describe(home: Home, start: StartRecord) -> str:
    """Names only, since the values include passwords."""
    file = file_of(home, start)
    return ", ".join([*([str(file)] if file else []), *_names(start.overrides)])


def _recovered(home: Home, outside_url: str | None) -> StartRecord | None:
    """Recorded at once, since even a start that fails overwrites the settings in Redis."""
    if last := stored_start(home, outside_url):
        home.write(home.read().but(start=last))
    return last


def _resumed(
    home: Home, record: HomeRecord, last: StartRecord, layer: dict[str, Any]
) -> tuple[FleetSettings, StartRecord]:
    if problem := missing_file(home, last):
        raise BadInput(problem)
    if kept := describe(home, last):
        print(f"Reusing the last settings: {kept}. `up --reset` ignores them.", file=sys.stderr)
    file, merged = file_of(home, last), deepcopy(last.overrides)
    lay_over(merged, {key: value for key, value in layer.items() if key != "bots"})
    settings = load_settings(file, **merged)
    start = _start_of(home, file, merged, settings)
    own = {bot.name.lower(): bot for bot in settings.bots}
    if "bots" in layer:
        names = [bot.name for bot in load_settings(file, **merged | {"bots": layer["bots"]}).bots]
    else:
        names = _bots_after_changes(start.bots, last.bots, record.bots)
    bots = tuple(own.get(name.lower()) or BotSettings(name=name) for name in names)
    return settings.but(bots=bots), start


def _bots_after_changes(
    named: tuple[str, ...], named_before: tuple[str, ...], running_before: tuple[str, ...]
) -> list[str]:
    """Keeps both an edit of the fleet file and what `add` and `remove` have done."""
    now, before, ran = (
        {name.lower(): name for name in names} for names in (named, named_before, running_before)
    )
    if not ran:
        return list(named)
    kept = [name for key, name in now.items() if key in ran or key not in before]
    return kept + [name for key, name in ran.items() if key not in before and key not in now]


def _plays_elsewhere(last: StartRecord, layer: Mapping[str, Any]) -> bool:
    """Regions and join commands belong to one server, and a login must not be sent to another."""
    if server := layer["server"].get("address"):
        return bool(server.strip() != last.server)
    return bool(last.server) and (names_terrain(layer) or "seed" in layer.get("world", {}))


def _start_of(
    home: Home,
    file: str | os.PathLike[str] | None,
    layer: Mapping[str, Any],
    settings: FleetSettings,
) -> StartRecord:
    """The values come from `settings`, where they are checked and their paths are absolute."""
    values = settings.model_dump(mode="json", exclude_unset=True, exclude=_NEVER_KEPT)
    given = {fold(key): value for key, value in layer.items()}
    overrides = {key: value for key, value in values.items() if fold(key) in given}
    for key in SECTIONS & overrides.keys():
        if isinstance(given[key], Mapping):
            named = set(map(fold, given[key]))
            overrides[key] = {k: value for k, value in overrides[key].items() if fold(k) in named}
    path = Path(os.path.normpath(Path(file).absolute())) if file else None
    # Relative within a project, so that one that is moved or copied reads its own file.
    is_beside = path and path.is_relative_to(home.path.parent)
    return StartRecord(
        file=path and (os.path.relpath(path, home.path) if is_beside else str(path)),
        overrides={key: value for key, value in overrides.items() if value != {}},
        server=settings.server.address,
        bots=tuple(bot.name for bot in settings.bots),
    )


def _lost(home: Home, last: StartRecord, start: StartRecord, settings: FleetSettings) -> str:
    still_set = {*_names(settings.model_dump(exclude_defaults=True)), *_names(start.overrides)}
    lost = [name for name in _names(last.overrides) if name not in still_set]
    if last.file and last.file != start.file:
        lost.insert(0, str(file_of(home, last)))
    return ", ".join(lost)


def _names(keys: Mapping[str, Any]) -> list[str]:
    """Without what the home keeps by itself: its bots, and its world's terrain."""
    names = [
        name
        for key, value in keys.items()
        for name in ([f"{key}.{inner}" for inner in value] if key in SECTIONS else [key])
    ]
    own = ("bots", "world.generator", "world.seed", "world.save")
    return [name for name in names if name not in own]
