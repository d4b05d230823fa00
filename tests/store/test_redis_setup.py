"""A Redis that would break the promises is refused, with the setting to change."""

from contextlib import closing

import pytest

from minefleet import FleetUnavailable
from minefleet.store.database import Database
from support.idle_fleet import OBSERVE
from support.shell import Shell

pytestmark = pytest.mark.xdist_group("store")


@pytest.fixture
def evict(idle):
    yield lambda: idle.redis.config_set("maxmemory-policy", "volatile-lru")
    idle.redis.config_set("maxmemory-policy", "noeviction")


@pytest.fixture
def url_with(idle):
    def url_with(rights):
        idle.redis.execute_command("ACL SETUSER tenant reset on >secret", *rights.split())
        return "redis://tenant:secret@" + idle.database.url.rpartition("@")[2]

    return url_with


def findings(url):
    from minefleet.store.health import check_redis

    with closing(Database(url, "default")) as database:
        return {found.topic: found.level for found in check_redis(database) if found.level != "ok"}


@pytest.mark.parametrize("command", ["up --detach", "worker alice"])
@pytest.mark.parametrize(
    ("rights", "words"),
    [("~* &* +@all -config", "maxmemory-policy noeviction"), ("~* +@all", "&* +@all")],
    ids=["evicting", "no channels"],
)
def test_no_fleet_starts_on_it(tmp_path, evict, url_with, command, rights, words):
    if "eviction" in words:
        evict()
    with Shell(tmp_path, MINEFLEET_REDIS_URL=url_with(rights)) as shell:
        process = shell.start(*command.split())
        assert process.wait(60) == 2
        error = process.stderr.read()
    assert words in error and "secret" not in error


@pytest.mark.parametrize(
    ("rights", "expected"),
    [
        ("~minefleet:default:* &* +@all -@dangerous +info", {}),
        ("~* &* +@all -@dangerous", {"eviction": "warning", "persistence": "warning"}),
        ("~* &minefleet:* +@all", {"rights": "error"}),
        ("~other:* &* +@all", {"rights": "error"}),
        ("~* &* +@all -@scripting", {"rights": "error"}),
        ("~* &* +@all -@write", {"rights": "error"}),
    ],
)
def test_each_missing_right_is_found(url_with, rights, expected):
    assert findings(url_with(rights)) == expected


def test_a_redis_without_its_log_is_found_where_config_is_denied(idle, url_with):
    idle.redis.config_set("appendonly", "no")
    try:
        with closing(Database(url_with("~* &* +@all -config"), "default")) as database:
            assert database.durability == "never"
    finally:
        idle.redis.config_set("appendonly", "yes")


def test_from_the_moment_that_redis_evicts_no_job_is_accepted_or_started(idle, evict):
    job = idle.fleet.submit("alice", OBSERVE)
    evict()
    assert idle.start(job) == "evicting"
    with pytest.raises(FleetUnavailable, match="maxmemory-policy noeviction"):
        idle.fleet.submit("alice", OBSERVE)
    assert [one.result().status for one in idle.fleet.stop("alice")] == ["cancelled"]


def test_a_full_redis_refuses_jobs_and_can_still_be_stopped(idle):
    job = idle.fleet.submit("alice", OBSERVE)
    idle.redis.config_set("maxmemory", 1)
    try:
        with pytest.raises(FleetUnavailable, match="memory"):
            idle.fleet.submit("alice", OBSERVE)
        assert [one.id for one in idle.fleet.stop("alice")] == [job.id]
    finally:
        idle.redis.config_set("maxmemory", 0)
    assert job.result().status == "cancelled"
