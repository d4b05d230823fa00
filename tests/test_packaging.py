import ast
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

from support.shell import ROOT

MAPPED = ("orchestrator", "workers", "bridge")
FOR_DEVELOPMENT = {
    "bridge/.npmrc",
    "bridge/tsconfig.json",
    "bridge/world/types.d.ts",
    "orchestrator/dashboard/tsconfig.json",
}


def tracked(*paths):
    listing = subprocess.check_output(["git", "ls-files", "-z", *paths], cwd=ROOT, text=True)
    return [name for name in listing.split("\0") if name]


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
        if name not in FOR_DEVELOPMENT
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
