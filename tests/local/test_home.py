import pytest

from minefleet.errors import NewerFormat, SetupError
from minefleet.local.home import Home, HomeRecord


@pytest.fixture
def home(tmp_path):
    home = Home(tmp_path / "home")
    home.create()
    return home


def test_a_home_is_private_and_keeps_its_passwords_out_of_git(home):
    home.write(HomeRecord(passwords={"redis": "hunter2"}))
    assert home.read().passwords == {"redis": "hunter2"}
    assert home.path.stat().st_mode & 0o777 == 0o700
    assert "fleet.json" in (home.path / ".gitignore").read_text().split()


def test_a_home_runs_for_as_long_as_its_lock_is_held(home):
    with home.lock():
        assert home.is_running()
    assert not home.is_running()


@pytest.mark.parametrize("text", ["", "[]", '{"ports": 7}'])
def test_a_damaged_record_is_named_with_the_fix(home, text):
    (home.path / "fleet.json").write_text(text)
    with pytest.raises(SetupError, match="Delete that one file"):
        home.read()


def test_a_record_from_a_later_version_is_refused(home):
    (home.path / "fleet.json").write_text('{"format": 99}')
    with pytest.raises(NewerFormat, match="Upgrade minefleet"):
        home.read()
