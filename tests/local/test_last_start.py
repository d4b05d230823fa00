"""Which settings a start has, given the one before it."""

import json
import shutil
from contextlib import closing

import pytest

from minefleet import BadInput
from minefleet.fleetfile import load_settings
from minefleet.local.home import Home
from minefleet.local.last_start import plan_start
from minefleet.store.database import Database
from minefleet.store.roster import Roster
from support.shell import empty_redis

GUARDED = """
bots = ["alice", { name = "bob", join_commands = ["/login bobs-secret"] }]
protected = [{ name = "hall", corners = [[0, 0, 0], [9, 99, 9]] }]
"""


@pytest.fixture
def home(tmp_path):
    home = Home(tmp_path / "project" / ".minefleet")
    home.create()
    return home


@pytest.fixture
def file(home):
    path = home.path.with_name("fleet.toml")
    path.write_text(GUARDED)
    return path


def start(home, file=None, *, ran=None, resume=True, **flags):
    """Leaves the record as a supervisor would. `ran` are the bots at its end."""
    settings, remembered = plan_start(home, file, flags, resume=resume)
    bots = tuple(ran or (bot.name for bot in settings.bots))
    home.write(home.read().model_copy(update={"start": remembered, "bots": bots}))
    return settings


def names(settings):
    return [bot.name for bot in settings.bots]


def test_the_file_the_flags_and_the_variables_all_come_back(home, file, monkeypatch, capsys):
    with monkeypatch.context() as terminal:
        terminal.setenv("MINEFLEET_WEB_PASSWORD", "web-password-1")
        terminal.setenv("MINEFLEET_RCON_PASSWORD", "rcon-password-1")
        terminal.setenv("MINEFLEET_NAME", "night")
        first = start(home, file, server="localhost:1", rcon="localhost:2")
    assert start(home) == start(home) == first
    said = capsys.readouterr().err
    assert str(file) in said and "web.password" in said and "password-1" not in said


def test_arguments_from_python_come_back_at_a_plain_up(home):
    given = {"protected": [[1, 2, 3]], "Thinking": {"maxTurns": 5}, "world": "hills"}
    assert start(home, resume=False, **given) == start(home)


def test_the_file_is_read_again_and_a_new_flag_wins(home, file):
    start(home, file, world={"seed": 1})
    file.write_text(GUARDED + "reflexes = false")
    again = start(home, bots="bob,carol", world={"seed": 2})
    assert (again.reflexes, again.world.seed, len(again.protected)) == (False, 2, 1)
    assert names(again) == ["bob", "carol"] and again.bots[0].join_commands
    assert start(home) == again


def test_added_and_removed_bots_stay_so_and_an_edit_of_the_file_counts(home, file):
    start(home, file, ran=["bob", "carol"])
    file.write_text(GUARDED.replace('"alice"', '"alice", "dave"'))
    assert names(start(home)) == names(start(home)) == ["dave", "bob", "carol"]
    assert names(start(home, file)) == ["alice", "dave", "bob"]


def test_a_missing_file_is_refused_until_a_reset(home, file, capsys):
    start(home, file)
    file.unlink()
    with pytest.raises(BadInput, match=r"fleet\.toml, which is missing.*--reset"):
        start(home)
    assert start(home, resume=False).protected == ()
    assert f"without {file}" in capsys.readouterr().err
    assert start(home).protected == ()


def test_naming_the_file_again_says_what_is_left_out(home, file, monkeypatch, capsys):
    with monkeypatch.context() as terminal:
        terminal.setenv("MINEFLEET_WEB_PASSWORD", "web-password-1")
        start(home, file, server="localhost:1")
    assert start(home, file).web.password is None
    assert "without server.address, web.password." in capsys.readouterr().err


@pytest.mark.parametrize("flags", [{"server": "localhost:2"}, {"world": "hills"}])
def test_another_server_is_sent_no_login_of_the_last_one(home, file, capsys, flags):
    start(home, file, server="localhost:1")
    assert start(home, server="localhost:1").bots[1].join_commands
    assert start(home, **flags).bots == ()
    assert f"without {file}" in capsys.readouterr().err


def test_trust_in_code_is_not_remembered(home, monkeypatch):
    with monkeypatch.context() as terminal:
        terminal.setenv("MINEFLEET_ALLOW_CODE", "1")
        assert start(home).allow_code
    assert not start(home).allow_code


def test_a_copied_project_reads_its_own_file(home, file, tmp_path):
    start(home, file)
    copy = shutil.copytree(file.parent, tmp_path / "copy")
    (copy / "fleet.toml").write_text(GUARDED.replace("hall", "copied hall"))
    assert start(Home(copy / ".minefleet")).protected[0].name == "copied hall"


@pytest.fixture
def before(home, file):
    """The settings of a home that has them only in its Redis."""
    before = load_settings(file)
    practice = {"server": "127.0.0.1:1", "rcon": {"address": "127.0.0.1:2", "password": "made"}}
    with empty_redis(home.path) as url, closing(Database(url, "default")) as database:
        database.create()
        Roster(database).share(load_settings(file, world_name="practice", **practice))
        for bot in before.bots:
            Roster(database).enrol(bot)
    old = {"format": 1, "redis_url": url, "bots": ["alice", "bob"], "passwords": {"rcon": "made"}}
    (home.path / "fleet.json").write_text(json.dumps(old))
    return before


def test_a_start_that_drops_the_guards_in_redis_says_so(home, before, capsys):
    start(home, resume=False, bots="alice")
    assert "without protected" in capsys.readouterr().err


def test_a_home_without_a_record_of_its_start_keeps_the_guards_in_its_redis(home, before, capsys):
    assert start(home) == start(home) == before
    assert "protected" in capsys.readouterr().err
