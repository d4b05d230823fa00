"""Finds the plugins' actions for a command, whether or not a fleet runs."""

import os
from contextlib import suppress
from pathlib import Path

from minefleet.actions.registry import PluginSet
from minefleet.errors import MinefleetError
from minefleet.local.home import Home


def available_plugins() -> PluginSet:
    """What the running fleet has published. With none, what a plain `up` here would load."""
    home = Home()
    files: tuple[Path, ...] = ()
    with suppress(MinefleetError):
        if os.environ.get("MINEFLEET_REDIS_URL") or home.is_running():
            from minefleet.fleet import Fleet

            with Fleet.connect() as fleet:
                return fleet.plugins().stand_ins()
        if last := home.read().start:
            from minefleet.fleetfile import load_settings
            from minefleet.local.last_start import file_of

            files = load_settings(file_of(home, last), **last.overrides).plugins
    from minefleet.plugin_loading import PluginLoader

    return PluginLoader().load(files).plugins
