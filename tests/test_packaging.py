import ast
import shutil
import subprocess
import sys
import tomllib
from collections import defaultdict
from importlib.metadata import packages_distributions, version
from pathlib import Path
from zipfile import ZipFile

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from support.shell import ROOT

MAPPED = ("orchestrator", "workers", "bridge")
FOR_DEVELOPMENT = {
    "bridge/.npmrc",
    "bridge/tsconfig.json",
    "bridge/world/tsconfig.json",
    "orchestrator/dashboard/tsconfig.json",
}


def tracked(*paths):
    listing = subprocess.check_output(["git", "ls-files", "-z", *paths], cwd=ROOT, text=True)
    return [name for name in listing.split("\0") if name]


@pytest.mark.slow
def test_the_wheel_holds_every_tracked_file_of_the_package(tmp_path):
    sources = tracked("minefleet", *MAPPED)
    # A copy, because a stale build/ or egg-info in the checkout can supply what is not listed.
    for name in [*sources, "pyproject.toml", "README.md", "LICENSE"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    subprocess.run([sys.executable, "-m", "build", "--no-isolation"], cwd=tmp_path, check=True)
    with ZipFile(next(tmp_path.glob("dist/*.whl"))) as wheel:
        packed = {name for name in wheel.namelist() if ".dist-info/" not in name}
    assert packed == {
        f"minefleet/{name}" if name.startswith(MAPPED) else name
        for name in sources
        if name not in FOR_DEVELOPMENT and not name.endswith(".d.ts")
    }


def test_nothing_imports_a_program_from_outside_it():
    for name in tracked("minefleet/*.py", "orchestrator/*.py", "workers/*.py"):
        for node in ast.walk(ast.parse(Path(ROOT, name).read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                for imported in (f"{prefix}{alias.name}" for alias in node.names):
                    assert not imported.startswith(
                        ("minefleet.orchestrator", "minefleet.workers")
                    ), name


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for name in tracked("minefleet/*.py", "orchestrator/*.py", "workers/*.py"):
        for node in ast.walk(ast.parse(Path(ROOT, name).read_bytes())):
            if isinstance(node, ast.ClassDef):
                homes[node.name.lstrip("_")].append(name)
    assert {name: files for name, files in homes.items() if len(files) > 1} == {}


def requirements():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    listed = project["dependencies"] + project["optional-dependencies"]["testing"]
    return {canonicalize_name(one.name): one.specifier for one in map(Requirement, listed)}


def test_every_package_that_is_imported_is_declared():
    sources = tracked("minefleet/*.py", "orchestrator/*.py", "workers/*.py")
    imported = set()
    for node in (
        node for name in sources for node in ast.walk(ast.parse(Path(ROOT, name).read_bytes()))
    ):
        if isinstance(node, ast.Import):
            imported |= {alias.name.partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            imported.add(node.module.partition(".")[0])
    # Each pydantic requires exactly one pydantic-core.
    outside = imported - sys.stdlib_module_names - {"minefleet", "pydantic_core"}
    providers, declared = packages_distributions(), requirements()
    missing = [n for n in outside if not declared.keys() & map(canonicalize_name, providers[n])]
    assert missing == []


def test_packages_whose_insides_are_used_are_held_to_one_minor_version():
    for name in ("celery", "kombu", "flower"):
        major, minor = map(int, version(name).split(".")[:2])
        allowed = requirements()[name]
        assert version(name) in allowed and f"{major}.{minor + 1}" not in allowed
