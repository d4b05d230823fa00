import json
import tarfile

import pytest

from compatibility.record import RELEASES
from support.shell import Shell


@pytest.fixture(params=sorted(RELEASES.iterdir()), ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def shell(release, tmp_path, monkeypatch):
    """A terminal in a project that the release wrote."""
    with tarfile.open(release / "project.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    (tmp_path / ".minefleet").rename(tmp_path / "home")
    monkeypatch.chdir(tmp_path)
    with Shell(tmp_path) as shell:
        yield shell


@pytest.fixture
def expected(shell):
    return json.loads((shell.folder / "expected.json").read_text())
