"""Records a release's interface and data, by running its own code: `make record-release`."""

import io
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

RELEASES = Path(__file__).with_name("releases")
_ROOT = Path(__file__).parents[2]
# They hold the paths and process ids of the machine, and no release reads them.
_LEFT_OUT = {"logs", "lock", "door", "scratch", "bridge"}


def record(revision):
    name = _git("rev-parse", "--short=7", revision).decode().strip()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        site = _install(name, folder)
        env = {
            variable: value
            for variable, value in os.environ.items()
            if variable == "MINEFLEET_CACHE" or not variable.startswith("MINEFLEET_")
        }
        env["PYTHONPATH"] = os.pathsep.join(map(str, (site, _ROOT / "tests")))
        python = [sys.executable, "-P"]
        used = subprocess.check_output([*python, "-c", "import minefleet as m; print(m)"], env=env)
        assert str(site) in used.decode(), used
        subprocess.run([*python, "-m", "compatibility.project", folder], env=env, check=True)
        (target := RELEASES / name).mkdir(parents=True, exist_ok=True)
        for file in ("interface.json", "output.json"):
            shutil.copyfile(folder / file, target / file)
        _pack(folder / "project", target / "project.tar.xz")
    print(f"Recorded {name} in {target}.")


def _git(*words):
    return subprocess.check_output(["git", *words], cwd=_ROOT)


def _install(revision, folder):
    """Without its dependencies: it runs on those of this Python."""
    source, site = folder / "source", folder / "site"
    with tarfile.open(fileobj=io.BytesIO(_git("archive", revision))) as archive:
        archive.extractall(source, filter="data")
    flags = ["--quiet", "--no-deps", "--no-build-isolation", "--no-index", "--target", site]
    subprocess.run([sys.executable, "-m", "pip", "install", *flags, source], check=True)
    return site


def _pack(project, target):
    def anonymous(member):
        path = project / member.name
        if path.name in _LEFT_OUT:
            return None
        for private in (project.parent, _ROOT, Path.home()):
            assert path.is_dir() or f"{private}/".encode() not in path.read_bytes(), (path, private)
        return member.replace(uid=0, gid=0, uname="", gname="", deep=False)

    with tarfile.open(target, "w:xz") as archive:
        archive.add(project, ".", filter=anonymous)


if __name__ == "__main__":
    record(sys.argv[1])
