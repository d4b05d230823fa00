import pytest

from minefleet.errors import SetupError
from minefleet.local import toolchain


@pytest.fixture(autouse=True)
def bare_machine(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("MINEFLEET_CACHE", str(tmp_path / "cache"))


def put_node(folder, version):
    node = folder / "bin" / "node"
    node.parent.mkdir(parents=True, exist_ok=True)
    node.write_text(f"#!/bin/sh\necho v{version}\n")
    node.chmod(0o755)
    return node


def test_a_node_on_the_path_is_used_only_when_it_is_new_enough(tmp_path):
    put_node(tmp_path, "20.20.2")
    assert toolchain.find(toolchain.NODE) is None
    node = put_node(tmp_path, "24.1.0")
    assert toolchain.find(toolchain.NODE) == node


def test_an_installation_that_was_cut_short_is_not_used(tmp_path):
    prefix = tmp_path / "cache" / "node"
    node = put_node(prefix, "22.1.0")
    assert toolchain.find(toolchain.NODE) is None
    (prefix / ".complete").touch()
    assert toolchain.find(toolchain.NODE) == node


def test_a_cache_that_cannot_be_written_is_named_with_the_fix(tmp_path):
    (tmp_path / "cache").touch()
    with pytest.raises(SetupError, match="Set MINEFLEET_CACHE"):
        toolchain.require(toolchain.Program("absent", 1, "absent"))
