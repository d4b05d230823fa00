"""Set-up faults that `doctor` finds before a fleet is started."""

from contextlib import closing

import pytest

from minefleet.store.database import Database
from support.shell import Shell, empty_redis

pytestmark = pytest.mark.slow


def problems(shell, *words):
    checks = shell.json("doctor", *words, status=1)["checks"]
    return {check["name"]: check["detail"] for check in checks if check["state"] == "problem"}


def test_an_evicting_redis_and_an_old_package_are_found_before_the_first_start(
    tmp_path, monkeypatch
):
    (old := tmp_path / "site" / "celery-5.6.0.dist-info").mkdir(parents=True)
    (old / "METADATA").write_text("Name: celery\nVersion: 5.6.0\n")
    monkeypatch.syspath_prepend(old.parent)
    with empty_redis(tmp_path) as url, closing(Database(url, "default")) as database:
        database.redis.config_set("maxmemory-policy", "volatile-lru")
        (file := tmp_path / "fleet.toml").write_text(f'redis_url = "{url}"')
        found = problems(Shell(tmp_path), file)
        assert database.redis.dbsize() == 0
    assert set(found) == {"redis eviction", "python packages"}
    assert "noeviction" in found["redis eviction"]
    assert found["python packages"].startswith("celery is 5.6.0. Run `pip install")


def test_a_protocol_that_traces_nothing_is_noted(tmp_path):
    otlp = {
        "OTEL_EXPORTER_OTLP_ENDPOINT": "http://127.0.0.1",
        "OTEL_EXPORTER_OTLP_PROTOCOL": "grpc",
    }
    checks = Shell(tmp_path, **otlp).json("doctor")["checks"]
    (found,) = (check for check in checks if check["name"] == "tracing")
    assert found["state"] == "note"
    assert "http/protobuf" in found["detail"]


def test_a_damaged_store_and_a_wrong_fleet_file_are_both_found(tmp_path):
    shell = Shell(tmp_path)
    shell.home.create()
    with empty_redis(shell.home.path) as url, closing(Database(url, "default")) as database:
        database.redis.set("first", 1)
        database.redis.set("second", 2)
    aof = next(shell.home.path.glob("redis/*/*.incr.aof"))
    aof.write_bytes(damaged := aof.read_bytes().replace(b"$5\r\nfirst", bytes(9)))
    (file := tmp_path / "fleet.toml").write_text("protectd = []")
    found = problems(shell, file)
    assert "is damaged" in found["redis data"] and "'protected'" in found["settings"]
    assert aof.read_bytes() == damaged
