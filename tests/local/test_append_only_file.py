"""Redis's files after a power cut."""

from contextlib import closing, contextmanager

import pytest

from minefleet.errors import SetupError
from minefleet.local import toolchain
from minefleet.local.append_only_file import damage
from minefleet.store.database import Database
from support.shell import empty_redis


@contextmanager
def client(folder):
    with empty_redis(folder) as url, closing(Database(url, "default")) as database:
        yield database.redis


@pytest.fixture
def aof(tmp_path):
    with client(tmp_path) as redis:
        redis.set("first", "ends in zeros\0\0")
        redis.set("second", "kept")
    return next(tmp_path.glob("redis/appendonlydir/*.incr.aof"))


@pytest.mark.parametrize(
    ("unfinished", "zeros"),
    [
        (b"", 4096),
        (b"*3\r\n$3\r\nSET\r\n$6\r\nsecond\r\n$4\r\nlo", 3_000_000),
        (b"*1\r\n$5\r\nMULTI\r\n*2\r\n$3\r\nDEL\r\n$6\r\nsecond\r\n", 1),
    ],
    ids=["between commands", "inside a command", "inside a script"],
)
def test_a_tail_of_zeros_is_backed_up_repaired_and_reported(tmp_path, aof, unfinished, zeros):
    damaged = aof.read_bytes() + unfinished + bytes(zeros)
    aof.write_bytes(damaged)
    with client(tmp_path) as redis:
        assert redis.mget("first", "second") == ["ends in zeros\0\0", "kept"]
        redis.set("third", "later")
    with client(tmp_path) as redis:
        assert redis.mget("second", "third") == ["kept", "later"]
    (backup,) = (tmp_path / "redis/backups").iterdir()
    assert backup.read_bytes() == damaged
    (notice,) = (tmp_path / "redis/notices.txt").read_text().splitlines()
    assert f"{zeros:,} zero bytes" in notice and str(backup) in notice


def test_damage_before_confirmed_writes_is_explained_and_left_alone(tmp_path, aof):
    damaged = aof.read_bytes().replace(b"$5\r\nfirst", bytes(9))
    aof.write_bytes(damaged)
    with pytest.raises(SetupError, match=r"is damaged.*redis-check-aof --fix"), client(tmp_path):
        pass
    assert aof.read_bytes() == damaged


def test_a_last_command_that_is_cut_anywhere_does_not_count_as_damage(tmp_path, aof):
    whole, program = aof.read_bytes(), toolchain.require(toolchain.REDIS)
    for missing in range(len(b"*3\r\n$3\r\nSET\r\n$6\r\nsecond\r\n$4\r\nkept\r\n")):
        aof.write_bytes(whole[: len(whole) - missing])
        assert damage(tmp_path / "redis", program) is None, missing
