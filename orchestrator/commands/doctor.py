"""`doctor`."""

import os
import platform
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from typer import Exit

from minefleet.errors import MinefleetError
from minefleet.fleet import Fleet
from minefleet.local import toolchain
from minefleet.local.home import Home

from ..output import FAILED, AsJson, columns, print_json
from ..views import obstacle

_INSTALL_MB = 1200
_STYLES = {"ok": "green", "note": "yellow", "problem": "red"}


class Check(NamedTuple):
    name: str
    state: Literal["ok", "note", "problem"]
    """A note needs nothing from the user."""
    detail: str


def doctor(as_json: AsJson = False) -> None:
    """Say what was found on this machine, and what to mend. It changes nothing."""
    checks = [*_tools(), _folder("home", Home().path, "MINEFLEET_HOME", 50), *_fleet()]
    healthy = all(check.state != "problem" for check in checks)
    if as_json:
        print_json({"ok": healthy, "checks": [check._asdict() for check in checks]})
    else:
        columns(((c.state, _STYLES[c.state]), (c.name, "bold"), c.detail) for c in checks)
    if not healthy:
        raise Exit(FAILED)


def _tools() -> Iterator[Check]:
    yield Check("python", "ok", f"{platform.python_version()} at {sys.executable}")
    needed = [_program(toolchain.NODE), _program(toolchain.REDIS), _packages()]
    yield from needed
    if any(check.state != "ok" for check in needed):
        yield _folder("cache", toolchain.cache_directory(), "MINEFLEET_CACHE", _INSTALL_MB)


def _program(program: toolchain.Program) -> Check:
    if found := toolchain.find(program):
        return Check(program.name, "ok", _version_at(found))
    old = shutil.which(program.name)
    seen = f"{_version_at(old)} is not {program.oldest} or later" if old else "Not on PATH"
    return Check(program.name, "note", f"{seen}. `minefleet up` installs it from conda-forge.")


def _version_at(executable: str | Path) -> str:
    version = ".".join(map(str, toolchain.version_of(executable) or ["?"]))
    return f"{version} at {executable}"


def _packages() -> Check:
    if toolchain.packages_installed():
        return Check("node packages", "ok", str(toolchain.packages_directory()))
    node = toolchain.find(toolchain.NODE)
    if node and not (shutil.which("npm", path=node.parent) or shutil.which("npm")):
        return Check("node packages", "problem", "Node is installed without npm. Install npm.")
    return Check("node packages", "note", "Not installed yet. `minefleet up` installs them.")


def _folder(name: str, path: Path, variable: str, megabytes: int) -> Check:
    nearest = next(folder for folder in (path, *path.parents) if os.path.lexists(folder))
    mend = f"Set {variable} to another folder."
    if not (os.access(nearest, os.W_OK | os.X_OK) and nearest.is_dir()):
        return Check(name, "problem", f"Cannot write to {path}. {mend}")
    if (free := shutil.disk_usage(nearest).free >> 20) < megabytes:
        return Check(name, "problem", f"{path} has {free} MB free, and needs {megabytes}. {mend}")
    return Check(name, "ok", str(path))


def _fleet() -> Iterator[Check]:
    try:
        home = Home()
        was_started = bool(home.read().processes)
        if was_started and not home.is_running():
            mend = "`minefleet down` ends what is left, and `minefleet up` starts it again."
            yield Check("fleet", "problem", f"It did not stop in order. {mend}")
            return
        if not (was_started or os.environ.get("MINEFLEET_REDIS_URL")):
            yield Check("fleet", "note", "None is running. Start one with `minefleet up`.")
            return
        with Fleet.connect() as fleet:
            status = fleet.status()
            yield Check("fleet", "ok", f"{status.name}, on the server {status.server}")
            for bot in status.bots:
                reason = obstacle(bot)
                yield Check(bot.name, "problem" if reason else "ok", reason or "online")
            if status.rcon:
                yield Check("rcon", "ok", fleet.console("list").strip())
    except MinefleetError as error:
        yield Check("fleet", "problem", str(error))
