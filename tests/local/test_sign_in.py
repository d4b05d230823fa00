"""The Microsoft sign-in, against a mock."""

import pytest

from minefleet import Fleet, MinecraftEnv
from minefleet.local import toolchain
from support.shell import ROOT, Shell

CODE = "signing in. Open https://sign-in.example/link and enter the code MOCK1234."
pytestmark = [pytest.mark.practice_world, pytest.mark.long]


@pytest.fixture
def tokens(tmp_path, monkeypatch):
    """A cache of the test's own, with the real one's programs."""
    (cache := tmp_path / "cache").mkdir()
    toolchain.node_command()
    for tool in toolchain.cache_directory().iterdir():
        if tool.is_dir() and tool.name != "sign-ins":
            (cache / tool.name).symlink_to(tool)
    monkeypatch.setenv("MINEFLEET_CACHE", str(cache))
    monkeypatch.setenv("NODE_OPTIONS", f'--require="{ROOT}/tests/support/microsoft-mock.js"')
    return cache / "sign-ins"


def modes(folder):
    return {path.stat().st_mode & 0o777 for path in folder.iterdir()}


def test_launch_and_add_show_the_code_and_the_tokens_are_private(tmp_path, tokens, capsys):
    tokens.mkdir(mode=0o755)
    (tokens / "older_live-cache.json").touch(mode=0o644)
    shell = Shell(tmp_path)
    assert "chmod -R go=" in shell("doctor", status=1).out
    settings = {"server": {"auth": "microsoft"}, "flower": False, "orchestrator": False}
    with Fleet.launch(home=shell.home.path, **settings) as fleet:
        assert capsys.readouterr().err.count(f"alice: {CODE}") == 1
        assert shell("add", "bob").err.count(f"bob: {CODE}") == 1
        assert "bob" in fleet.console("list")
    assert sum("refresh" in path.read_text() for path in tokens.iterdir()) == 2
    assert (tokens.stat().st_mode & 0o777, modes(tokens)) == (0o700, {0o600})


def test_an_environment_shows_the_code(tmp_path, tokens, capsys):
    (file := tmp_path / "fleet.toml").write_text('server.auth = "microsoft"\nflower = false')
    with MinecraftEnv(fleet_file=file) as env:
        env.reset()
    assert f"bot: {CODE}" in capsys.readouterr().err
    assert (tokens.stat().st_mode & 0o777, modes(tokens)) == (0o700, {0o600})
