"""`doctor`."""

import os
import platform
import shlex
import shutil
import sys
from collections.abc import Iterator
from contextlib import closing
from copy import deepcopy
from itertools import groupby
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from typer import Argument, Exit

from minefleet import tracing
from minefleet.actions.published import PluginReport
from minefleet.errors import BadInput, MinefleetError
from minefleet.fleet import Fleet
from minefleet.fleetfile import environment_layer, lay_over, load_settings
from minefleet.local import toolchain
from minefleet.local.append_only_file import damage, zero_tail
from minefleet.local.home import Home
from minefleet.local.installation import import_errors, unmet_requirements
from minefleet.local.last_start import describe, file_of, missing_file
from minefleet.local.sign_in import exposed_tokens, token_directory
from minefleet.plugin_loading import PluginLoader
from minefleet.store.database import Database
from minefleet.store.health import check_redis

from ..output import FAILED, AsJson, columns, print_json
from ..views import obstacle

_INSTALL_MB = 1200
_STYLES = {"ok": "green", "note": "yellow", "problem": "red"}

_State = Literal["ok", "note", "problem"]
_STATES: dict[str, _State] = {"ok": "ok", "warning": "note", "error": "problem"}


class Check(NamedTuple):
    name: str
    state: _State
    """A note does not keep a fleet from running."""
    detail: str


def doctor(
    file: Annotated[
        Path | None,
        Argument(metavar="FLEET.toml", help="Check this file, not that of the last start."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Check this machine's set-up, and say what to fix. It changes nothing."""
    home = Home()
    checks = [*_tools(), _sign_ins(), _folder("home", home.path, "MINEFLEET_HOME", 50)]
    if tracing.is_enabled():
        checks.append(_tracing())
    for name, group in (
        ("settings", _next_start(home, file)),
        ("redis data", _redis_data(home)),
        ("fleet", _fleet(home)),
    ):
        try:
            for check in group:
                checks.append(check)
        except MinefleetError as error:
            checks.append(Check(name, "problem", str(error)))
    # Several groups may meet the same Redis, or the same damaged file.
    checks = list({check[1:] if check.state != "ok" else check: check for check in checks}.values())
    healthy = all(check.state != "problem" for check in checks)
    if as_json:
        print_json({"ok": healthy, "checks": [check._asdict() for check in checks]})
    else:
        columns(((c.state, _STYLES[c.state]), (c.name, "bold"), c.detail) for c in checks)
    if not healthy:
        raise Exit(FAILED)


def _tools() -> Iterator[Check]:
    yield Check("python", "ok", f"{platform.python_version()} at {sys.executable}")
    problems = [*unmet_requirements(), *import_errors()]
    yield from (Check("python packages", "problem", problem) for problem in problems)
    if not problems:
        yield Check("python packages", "ok", "Every module can be imported.")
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
    fix = f"Set {variable} to another folder."
    if not (os.access(nearest, os.W_OK | os.X_OK) and nearest.is_dir()):
        return Check(name, "problem", f"Cannot write to {path}. {fix}")
    if (free := shutil.disk_usage(nearest).free >> 20) < megabytes:
        return Check(name, "problem", f"{path} has {free} MB free, and needs {megabytes}. {fix}")
    return Check(name, "ok", str(path))


def _sign_ins() -> Check:
    if exposed := exposed_tokens():
        fix = shlex.join(["chmod", "-R", "go=", str(token_directory("offline"))])
        detail = f"Other users may read {exposed[-1]}, and so play as you. Run `{fix}`."
        return Check("sign-ins", "problem", detail)
    return Check("sign-ins", "ok", "None is readable by other users.")


def _tracing() -> Check:
    if problem := tracing.misconfiguration():
        return Check("tracing", "note", problem)
    return Check("tracing", "ok", "An endpoint is set. It was not contacted.")


def _next_start(home: Home, file: Path | None) -> Iterator[Check]:
    """The settings that `up` would have, and their Redis if it is an outside one."""
    last = None if file else home.read().start
    if last and (problem := missing_file(home, last)):
        raise BadInput(problem)
    keys = deepcopy(last.overrides) if last else {}
    lay_over(keys, environment_layer())
    settings = load_settings(file_of(home, last) if last else file, **keys)
    if kept := last and describe(home, last):
        yield Check("settings", "ok", f"A plain `up` reuses {kept}.")
    elif file:
        yield Check("settings", "ok", str(file))
    yield from _plugins(PluginLoader().load(settings.plugins).report)
    if settings.redis_url:
        with closing(Database(settings.redis_url, settings.name)) as database:
            yield from _redis(database)


def _plugins(report: PluginReport) -> Iterator[Check]:
    for source, actions in groupby(report.actions, lambda action: action.source):
        yield Check("plugin", "ok", f"{source}: {', '.join(one.action_type for one in actions)}")
    yield from (Check("plugin", "problem", error) for error in report.errors)


def _redis(database: Database) -> Iterator[Check]:
    for found in check_redis(database):
        yield Check(f"redis {found.topic}", _STATES[found.level], found.message)


def _redis_data(home: Home) -> Iterator[Check]:
    directory, program = home.path / "redis", toolchain.find(toolchain.REDIS)
    if not program or not directory.is_dir() or home.is_running():
        return
    if zeros := zero_tail(directory):
        detail = f"It ends in {zeros:,} zero bytes. `minefleet up` backs it up and repairs it."
        yield Check("redis data", "note", detail)
    elif problem := damage(directory, program):
        yield Check("redis data", "problem", problem)
    else:
        yield Check("redis data", "ok", str(directory))


def _fleet(home: Home) -> Iterator[Check]:
    record = home.read()
    if home.is_starting():
        yield Check("fleet", "note", "It is starting.")
        return
    if record.processes and not home.is_running():
        fix = "`minefleet down` stops what is left, and `minefleet up` restarts it."
        yield Check("fleet", "problem", f"It did not stop cleanly. {fix}")
        return
    if not (record.processes or os.environ.get("MINEFLEET_REDIS_URL")):
        detail = "None is running. Start one with `minefleet up`."
        if record.folder and record.folder.path != str(home.path.resolve()):
            detail += f" This folder was copied or moved from {record.folder.path}."
        yield Check("fleet", "note", detail)
        return
    yield from (Check("part", "problem", failure) for failure in home.failures())
    with Fleet.connect() as fleet:
        status = fleet.status()
        yield Check("fleet", "ok", f"{status.name}, on the server {status.server}")
        yield from _redis(fleet.database)
        yield from _plugins(fleet.plugins())
        for bot in status.bots:
            reason = obstacle(bot)
            yield Check(bot.name, "problem" if reason else "ok", reason or "online")
        if status.rcon:
            yield Check("rcon", "ok", fleet.console("list").strip())
