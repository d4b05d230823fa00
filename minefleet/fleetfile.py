"""Gathers a fleet's settings: flags over `MINEFLEET_*` variables over the fleet file."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from pydantic_settings import BaseSettings, SettingsConfigDict

from minefleet.actions.registry import PluginLookup, PluginSet, action_check, parse_action
from minefleet.errors import BadInput
from minefleet.files import read_toml
from minefleet.models.settings import FleetSettings, WorldSettings, terrain_keys
from minefleet.models.validation import expand_home, fold
from minefleet.thinking.goal_builder import with_paths_from

_SHORTHANDS = {"server": "address", "rcon": "address", "world": "generator", "web": "listen"}
SECTIONS = frozenset(_SHORTHANDS)
"""The tables whose keys are overridden one by one. Any other value is replaced whole."""
_TERRAIN_KEYS = ("generator", "save")


class _Environment(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="MINEFLEET_", env_ignore_empty=True)

    name: str | None = None
    redis_url: str | None = None
    server: str | None = None
    server_version: str | None = None
    rcon: str | None = None
    rcon_password: str | None = None
    web_password: str | None = None
    allow_code: str | None = None

    def as_layer(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "allow_code": self.allow_code,
            "redis_url": self.redis_url,
            "server": {"address": self.server, "version": self.server_version},
            "rcon": {"address": self.rcon, "password": self.rcon_password},
            "web": {"password": self.web_password},
        }


def load_settings(file: str | os.PathLike[str] | None = None, **given: Any) -> FleetSettings:
    """`given` takes the keys of a fleet file; a value of None leaves the key as it was."""
    merged: dict[str, Any] = dict(read_toml(file)) if file else {}
    if file and not merged:
        raise BadInput(f'{file} has no settings. Write some, such as bots = ["alice"].')
    for layer in (_Environment().as_layer(), given):
        lay_over(merged, layer)
    source = str(file) if file else "The fleet's settings"
    settings = FleetSettings.read(merged, source)
    base = Path(file).parent if file else Path()
    plugins = plugin_paths(Path() if given.get("plugins") else base, settings.plugins)
    if settings.thinking.blocked_actions:
        settings = FleetSettings.read(merged, source, action_check(from_files(plugins)))
    _check_schedules(settings, from_files(plugins), source)
    files = tuple((base / expand_home(path)).absolute() for path in settings.language_files)
    if files:
        from minefleet.game.language_file import load_language_file

        for path in files:
            load_language_file(path)
    # A save that the caller names is relative to the working folder, not to the file.
    world = settings.world.located(Path() if names_terrain(given) else base)
    return with_paths_from(base, settings).but(language_files=files, world=world, plugins=plugins)


def _check_schedules(settings: FleetSettings, plugins: PluginLookup, source: str) -> None:
    for number, schedule in enumerate(settings.schedules, 1):
        try:
            parse_action(schedule.action, plugins)
        except BadInput as error:
            raise BadInput(f"{source}: schedules[{number}].action: {error}") from None


def plugin_paths(folder: Path, files: Iterable[Path]) -> tuple[Path, ...]:
    return tuple(Path(os.path.normpath((folder / expand_home(file)).absolute())) for file in files)


def from_files(plugins: Sequence[Path]) -> PluginLookup:
    """Imports the plugins into this process, once one of them is asked for."""

    def load() -> PluginSet:
        from minefleet.plugin_loading import PluginLoader

        return PluginLoader().load(plugins).plugins

    return cache(load)


def worker_variables(settings: FleetSettings) -> dict[str, str]:
    """The settings that let a worker run code. It takes them from its environment alone."""
    return {
        "MINEFLEET_ALLOW_CODE": str(int(settings.allow_code)),
        "MINEFLEET_WORKER_PLUGINS": json.dumps([str(path) for path in settings.plugins]),
    }


def environment_layer() -> dict[str, Any]:
    """What the `MINEFLEET_*` variables set, as keys of a fleet file."""
    layer: dict[str, Any] = {}
    lay_over(layer, _Environment().as_layer())
    return layer


def names_terrain(layer: Mapping[str, Any]) -> bool:
    world = _as_section("world", layer.get("world"))
    keys = dict(world) if isinstance(world, Mapping | WorldSettings) else {}
    return any(fold(key) in _TERRAIN_KEYS and value is not None for key, value in keys.items())


def lay_over(below: dict[str, Any], above: Mapping[str, Any]) -> None:
    for key, value in above.items():
        if value is None:
            continue
        spelled = next((known for known in below if fold(known) == fold(key)), key)
        if key in _SHORTHANDS and isinstance(value, str | os.PathLike | Mapping):
            section = _as_section(key, below.get(spelled, {}))
            if not isinstance(section, dict):
                continue
            if key == "world" and names_terrain(above):
                section = _without_terrain(section, _as_section(key, value))
            lay_over(section, _as_section(key, value))
            value = section
        below[spelled] = value


def _without_terrain(below: dict[str, Any], above: Mapping[str, Any]) -> dict[str, Any]:
    """A generator replaces a save, and a save replaces a generator with its seed."""
    replaced = (*_TERRAIN_KEYS, "seed") if above.get("save") else _TERRAIN_KEYS
    return {key: value for key, value in below.items() if fold(key) not in replaced}


def _as_section(key: str, value: Any) -> Any:
    if key == "world" and isinstance(value, str | os.PathLike):
        return terrain_keys(value)
    return {_SHORTHANDS[key]: value} if isinstance(value, str) else value
