import os

import pytest

from minefleet import BadInput, Position
from minefleet.fleetfile import load_settings
from support.shell import ROOT


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch):
    for name in [name for name in os.environ if name.startswith("MINEFLEET_")]:
        monkeypatch.delenv(name)


@pytest.fixture
def load(tmp_path):
    def load(text, **flags):
        path = tmp_path / "fleet.toml"
        path.write_text(text, encoding="utf-16", newline="\r\n")
        return load_settings(path, **flags)

    return load


def names(settings):
    return [bot.name for bot in settings.bots]


def test_keys_and_keywords_are_read_in_any_case_and_width(load):
    settings = load("""
        Bots = ["Alice", { NAME = "bob", Auth = "Ｍicrosoft" }]
        [SERVER]
        Address = "localhost"
        joinInterval = 4
        [[Protected]]
        name = "花园"
        corners = [[0, 0, 0], "9，70，9"]
    """)
    assert names(settings) == ["Alice", "bob"]
    assert settings.bots[1].auth == "microsoft"
    assert settings.server.join_interval == 4
    assert settings.protected[0].name == "花园"
    assert settings.protected[0].holds(Position(x=9, y=70, z=9), "overworld")


def test_flags_win_over_variables_and_variables_over_the_file(load, monkeypatch):
    text = '[Server]\naddress = "localhost:1"\nversion = "1.20.4"'
    monkeypatch.setenv("MINEFLEET_SERVER", "localhost:2")
    assert load(text).server.address == "localhost:2"
    server = load(text, server="localhost:3").server
    assert (server.address, server.version) == ("localhost:3", "1.20.4")


def test_bots_are_given_by_name_or_by_number():
    assert names(load_settings(bots="ann, ben，cy")) == ["ann", "ben", "cy"]
    assert names(load_settings(bots="10"))[::9] == ["alice", "bot10"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# nothing", "has no settings"),
        ('bot = ["alice"]', "Did you mean 'bots'?"),
        ("bots = []", "bots should have at least 1"),
        ('bots = ["爱丽丝"]', "letters, digits or _"),
        ('[server]\nadress = "localhost"', "Did you mean 'address'?"),
        ('[server]\nauth = "mojang"', "'offline' or 'microsoft'"),
        ("server = 25565", "server should be an object"),
        ('rcon = "localhost"', "Set server.address too"),
        ("[[protected]]\ncorners = [[1, 2], [1, 2, 3]]", "three numbers"),
        ('language_files = ["missing.json"]', "missing.json"),
    ],
)
def test_a_wrong_setting_is_named_with_its_fix(load, text, message):
    with pytest.raises(BadInput) as refusal:
        load(text)
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    "text",
    [
        'redis_url = ["redis://:hunter2@localhost"]',
        '[rcon]\npassword = ["hunter2"]',
        "[rcon]\npassword = hunter2",
        '[server]\njoin_commands = "/login hunter2"',
        '[server]\njoin_commands = ["login hunter2"]',
    ],
)
def test_a_refusal_does_not_repeat_a_secret(load, text):
    with pytest.raises(BadInput) as refusal:
        load(text)
    assert "hunter2" not in str(refusal.value)


def test_the_example_for_a_real_server_loads(monkeypatch):
    monkeypatch.setenv("MINEFLEET_RCON_PASSWORD", "hunter2")
    settings = load_settings(ROOT / "config" / "server.toml")
    assert (names(settings), settings.rcon.password) == (["miner", "porter"], "hunter2")
    assert "hunter2" not in repr(settings)
