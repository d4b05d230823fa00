"""Finds Node, its packages and Redis, and installs what is missing into the user's cache."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from minefleet.errors import SetupError
from minefleet.local.processes import module_command


@dataclass(frozen=True)
class Program:
    name: str
    oldest: int
    """The lowest major version that works."""
    conda_spec: str


NODE = Program("node", 22, "nodejs 22.*")
REDIS = Program("redis-server", 7, "redis-server >=7")

_PACKAGE_FILES = ("package.json", "package-lock.json")


def cache_directory() -> Path:
    return Path(os.environ.get("MINEFLEET_CACHE") or user_cache_path("minefleet")).absolute()


def bridge_directory() -> Path:
    spec = find_spec("minefleet.bridge")
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).parent


def version_of(executable: str | Path) -> tuple[int, ...] | None:
    try:
        answer = subprocess.run(
            [executable, "--version"], capture_output=True, text=True, timeout=30, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return None
    found = re.search(r"(\d+)\.(\d+)\.(\d+)", answer.stdout)
    return tuple(map(int, found.groups())) if found else None


def find(program: Program) -> Path | None:
    """A version that is new enough, from PATH or else from the cache."""
    prefix = cache_directory() / program.name
    cached = prefix / "bin" / program.name if _is_complete(prefix) else None
    for candidate in (shutil.which(program.name), cached):
        if candidate and (version_of(candidate) or (0,))[0] >= program.oldest:
            return Path(candidate)
    return None


@cache
def require(program: Program) -> Path:
    if found := find(program):
        return found
    prefix = cache_directory() / program.name
    _install_once(prefix, lambda: _install_from_conda_forge(program, prefix))
    if found := find(program):
        return found
    raise SetupError(f"The {program.name} in {prefix} does not run. Delete that folder and retry.")


def packages_directory() -> Path:
    """Where the Node packages belong: one folder for each lock file, shared by all fleets."""
    lock = (bridge_directory() / "package-lock.json").read_bytes()
    return cache_directory() / f"packages-{hashlib.sha256(lock).hexdigest()[:12]}"


def packages_installed() -> bool:
    return _is_complete(packages_directory())


def node_command() -> tuple[str, dict[str, str]]:
    """The Node executable, and an environment in which it finds the bridge's packages."""
    node = require(NODE)
    packages = packages_directory()
    # The fleet's secrets are handed over on stdin, to the one process that needs each.
    env = {name: value for name, value in os.environ.items() if not name.startswith("MINEFLEET_")}
    env["MINEFLEET_TUNING"] = os.environ.get("MINEFLEET_TUNING", "on")
    env["PATH"] = os.pathsep.join([str(node.parent), env.get("PATH", "")])
    env["NODE_PATH"] = str(packages / "node_modules")
    env.setdefault("NODE_COMPILE_CACHE", str(cache_directory() / "compiled"))
    _install_once(packages, lambda: _install_packages(packages, env))
    return str(node), env


def _is_complete(directory: Path) -> bool:
    return (directory / ".complete").exists()


def _install_once(directory: Path, install: Callable[[], None]) -> None:
    if _is_complete(directory):
        return
    try:
        directory.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{directory}.lock"):
            if _is_complete(directory):
                return
            shutil.rmtree(directory, ignore_errors=True)
            directory.mkdir()
            install()
            (directory / ".complete").touch()
    except OSError as error:
        raise SetupError(
            f"Cannot install into {directory}: {error}. Set MINEFLEET_CACHE to a writable folder."
        ) from None


def _install_from_conda_forge(program: Program, prefix: Path) -> None:
    print(f"Installing {program.conda_spec} from conda-forge into {prefix}", file=sys.stderr)
    command = module_command("minefleet.local.conda", program.conda_spec, str(prefix))
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True)
    if done.returncode != 0:
        reason = done.stdout.strip() or f"the installer ended with status {done.returncode}."
        raise SetupError(
            f"Could not install {program.name} from conda-forge: {reason}\n"
            f"Check the network, or put {program.name} {program.oldest} or later on PATH."
        )


def _install_packages(directory: Path, env: dict[str, str]) -> None:
    from rich.console import Console

    npm = shutil.which("npm", path=env["PATH"])
    if npm is None:
        raise SetupError("Node is installed without npm. Install npm, then try again.")
    for name in _PACKAGE_FILES:
        shutil.copyfile(bridge_directory() / name, directory / name)
    print(f"Installing mineflayer and the game data (500 MB) into {directory}", file=sys.stderr)
    with Console(stderr=True).status("npm ci"):
        done = subprocess.run(
            [npm, "ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund"],
            cwd=directory,
            env=env,
            capture_output=True,
            text=True,
        )
    if done.returncode != 0:
        raise SetupError(
            f"npm could not install the Node packages:\n{done.stderr.strip()[-1500:]}\n"
            "Check the network and the free disk space, then try again."
        )


def main() -> None:
    """Runs the command in the arguments with Node and its packages at hand, for the Makefile."""
    try:
        require(REDIS)
        _, env = node_command()
    except SetupError as error:
        sys.exit(str(error))
    if command := sys.argv[1:]:
        os.execvpe(command[0], command, env)


if __name__ == "__main__":
    main()
