"""Checks that the Python packages are those that minefleet needs."""

import subprocess
import sys
from importlib import metadata

from packaging.requirements import Requirement

_PARTS = {
    "the workers": "minefleet.workers.runtime.forkserver, minefleet.workers.runtime.tasks",
    "the thinking loop": "minefleet.orchestrator.thinking.host",
    "the dashboard": "minefleet.orchestrator.dashboard.server",
    "Flower": "minefleet.orchestrator.flower.server",
}


def unmet_requirements() -> list[str]:
    """pip lets a later installation replace a package that minefleet needs, with only a warning."""
    unmet = []
    for needed in map(Requirement, metadata.requires("minefleet") or []):
        if needed.marker and not needed.marker.evaluate({"extra": ""}):
            continue
        try:
            found = metadata.version(needed.name)
        except metadata.PackageNotFoundError:
            found = None
        if not found or not needed.specifier.contains(found, prereleases=True):
            seen = f"is {found}" if found else "is missing"
            unmet.append(f"{needed.name} {seen}. Run `pip install '{needed}'`.")
    return unmet


def import_errors() -> list[str]:
    """Imports each part of a fleet in a process of its own, as `up` would."""
    processes = {
        part: subprocess.Popen(
            [sys.executable, "-P", "-c", f"import {modules}"],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
        )
        for part, modules in _PARTS.items()
    }
    errors = []
    for part, process in processes.items():
        said = process.communicate()[1].strip().rpartition("\n")[2].rstrip(".")
        if process.returncode:
            errors.append(
                f"Cannot start {part}: {said}. Install minefleet in a new virtual environment."
            )
    return errors
