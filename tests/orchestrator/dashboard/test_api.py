import os
import signal
from contextlib import closing

import pytest
from prometheus_client.parser import text_string_to_metric_families

from minefleet.actions import definitions
from minefleet.fleetfile import load_settings
from minefleet.models.geometry import Point
from minefleet.store import memory as memory_store
from minefleet.store.logs import LogStore
from minefleet.store.map_tiles import MAX_TRAIL, MapStore, Tile
from minefleet.store.memory import Kind
from support.dashboard import Dashboard
from support.shell import fleet_without_workers

pytestmark = pytest.mark.xdist_group("dashboard-api")

WAIT = {"action": {"action_type": "wait"}}


@pytest.fixture
def fleet(backstage):
    yield backstage[0]
    for bot in backstage[0].status().bots:
        backstage[0].stop(bot.name)


@pytest.fixture
def api(backstage):
    return backstage[1]


def test_a_job_is_queued_shown_and_cancelled(api, fleet):
    first, second = (api.post("bots/ALICE/jobs", WAIT, 202)["job_id"] for _ in range(2))
    urgent = api.post("bots/alice/jobs", WAIT | {"urgent": True}, 202)["job_id"]
    assert [job["id"] for job in api.get("bots/alice")["queue"]] == [urgent, first, second]
    assert api.post(f"jobs/{first}/cancel")["status"] == "cancelled"
    assert api.post("stop", {"bots": ["bob"]}) == {"cancelled": [], "experiments": []}
    assert api.post("stop", {})["cancelled"] == [urgent, second]
    assert api.get(f"jobs/{second}")["status"] == "cancelled"
    assert "redis-secret" not in str(api.get("fleet"))


def test_jobs_are_listed_by_page_and_retried(api, fleet):
    ids = [api.post("bots/carol/jobs", WAIT, 202)["job_id"] for _ in range(3)]
    api.post(f"jobs/{ids[0]}/cancel")
    first = api.get("jobs", bot="Carol", limit=2)
    rest = api.get("jobs", bot="carol", limit=2, before=first["before"], since="1h")
    assert [job["job_id"] for job in first["jobs"] + rest["jobs"]] == ids[::-1]
    assert rest["before"] is None
    (ended,) = api.get("jobs?bot=carol&status=cancelled,failed")["jobs"]
    api.post("jobs/retry", {"ids": ids[:2]}, 400)
    (again,) = api.post("jobs/retry", {"ids": [ended["job_id"]]}, 202)["jobs"]
    assert (again["retry_of"], again["status"], fleet.bot("carol").queued) == (ids[0], "queued", 3)
    for query in ("since=soon", "status=fine", "limit=0", "before=nothing"):
        api.get(f"jobs?{query}", 400)


def test_a_log_is_read_from_its_end_or_after_a_line(api, fleet):
    LogStore(fleet.database).add("bob", [(1e9, "INFO", text) for text in ("one", "two", "三")])
    two, three = api.get("bots/bob/logs", limit=2)["lines"]
    assert (two["text"], three["text"]) == ("two", "三")
    assert api.get("bots/bob/logs", after=two["id"])["lines"] == [three]
    assert "Did you mean 'bob'?" in api.get("bots/bobb/logs", 400)["detail"]


@pytest.mark.parametrize("before", ["0-0", "0-1", "00-000"])
def test_the_page_before_the_first_entry_is_empty(api, fleet, before):
    fleet.stores.memory.add("alice", Kind.EVENT, "Something.", {})
    assert api.get("bots/alice/memory", before=before) == {"entries": [], "before": None}


@pytest.mark.parametrize(
    ("path", "body", "words"),
    [
        ("bots/alicia/jobs", WAIT, "Did you mean 'alice'?"),
        ("bots/alice/jobs", {"action": {"action_type": "mvoe"}}, "Did you mean 'move'?"),
        ("bots/alice/jobs", {"action": {"action_type": "eat", "\ud800": 1}}, "unknown key"),
        ("bots/alice/jobs", {"action": {"action_type": "move"}}, "position is missing"),
        ("bots/alice/jobs", WAIT | {"timeout": -1}, "timeout should be greater than 0"),
        ("bots/alice/jobs", [], "body should be"),
        ("bots/alice/jobs", None, "body is missing"),
        ("bots/alice/jobs", WAIT | {"job_id": "x"}, "id should be 8 to 64"),
        ("jobs/retry", {}, "Either give"),
        ("jobs/retry", {"ids": ["nothing"]}, "There is no job"),
        ("experiments/nothing/cancel", None, "There is no experiment"),
        ("goals", {"bots": "alice", "goal": "x", "model": "llama"}, "Unknown model"),
        ("jobs/nothing/cancel", None, "There is no job"),
        ("stop", {"bots": []}, "bots should"),
        ("goals", {"bots": "alice", "goal": "build a house"}, "A model is needed"),
        ("goals", {"bots": "alice", "goal": "x", "policy": "own.py:Own"}, "unknown key 'policy'"),
        ("goals", {"bots": "alice", "goal": "x", "base_url": "http://x"}, "unknown key 'base_url'"),
    ],
)
def test_bad_input_is_refused_with_its_cause(api, fleet, path, body, words):
    detail = api.post(path, body, 400)["detail"]
    assert words in detail and "--" not in detail, "a browser has no command-line flags"
    assert (fleet.bot("alice").queued, fleet.goal_of("alice")) == (0, None)


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ({"json": WAIT, "headers": {"Origin": "http://elsewhere.example"}}, 403),
        ({"json": WAIT, "headers": {"Origin": "null"}}, 403),
        ({"json": WAIT, "headers": {"Sec-Fetch-Site": "same-site"}}, 403),
        ({"json": WAIT, "headers": {"Host": "elsewhere.example"}}, 403),
        ({"data": '{"action": {"action_type": "wait"}}'}, 400),
        ({"data": "{", "headers": {"Content-Type": "application/json"}}, 400),
        ({"json": WAIT | {"urgent": "x" * 2**20}}, 413),
    ],
)
def test_a_request_from_another_site_or_in_another_form_queues_nothing(api, fleet, options, status):
    reply = api.request("POST", "/api/bots/alice/jobs", **options)
    assert (reply.status_code, list(reply.json())) == (status, ["detail"])
    assert fleet.bot("alice").queued == 0


def test_a_password_guards_every_path_and_a_lost_redis_is_named(tmp_path):
    password = "correct-horse"
    bearer = {"Authorization": f"Bearer {password}", "Host": "fleet.example"}
    with (
        fleet_without_workers(tmp_path, "alice") as shell,
        shell.connect() as fleet,
        Dashboard(fleet.status().redis_url, tmp_path, password) as api,
    ):
        for path in ("/", "/main.js", "/api/fleet", "/metrics", "/openapi.json"):
            assert api.request("GET", path).status_code == 401
            assert api.request("GET", path, auth=("minefleet", "wrong")).status_code == 401
            assert api.request("GET", path, auth=("minefleet", password)).ok
            assert api.request("GET", path, headers=bearer).ok
        os.kill(fleet.stores.database.redis.info()["process_id"], signal.SIGKILL)
        reply = api.request("GET", "/api/fleet", headers=bearer)
        assert reply.status_code == 503 and "does not answer" in reply.text
        assert "redis-secret" not in reply.text
        ((name, trouble),) = next(api.rounds(headers=bearer))
        assert name == "trouble" and "does not answer" in trouble["detail"]


def test_openapi_describes_every_operation_and_action(api):
    described = api.request("GET", "/openapi.json").json()
    operations = [one for path in described["paths"].values() for one in path.values()]
    assert len(operations) > 15 and all(one["description"] for one in operations)
    choices = described["components"]["schemas"]["JobRequest"]["properties"]["action"]["oneOf"]
    assert [one["title"] for one in choices] == [*definitions(), "plugin"]
    assert list(definitions()) == list(api.get("actions"))


def test_the_stream_tells_everything_once_and_then_what_changes(api, fleet):
    with closing(api.rounds(bot="Bob")) as rounds:
        assert {"fleet", "places", "bot", "detail"} <= {name for name, _ in next(rounds)}
        fleet.stores.memory.add("alice", Kind.THOUGHT, "not bob's", {})
        fleet.stores.memory.add("bob", Kind.THOUGHT, "one\n\nevent: two", {})
        fleet.submit("bob", WAIT["action"])
        told = []
        while not any(
            name == "bot" and bot["queued"] and bot["name"] == "bob" for name, bot in told
        ):
            told += next(rounds)
        told += next(rounds)
        entries = [entry for name, news in told if name == "memory" for entry in news["entries"]]
        assert [entry["text"] for entry in entries] == ["one\n\nevent: two"]
        assert [name for name, _ in next(rounds)] == ["beat"]


def test_a_search_pages_through_a_long_memory(api, fleet, monkeypatch):
    database, memory = fleet.stores.database, fleet.stores.memory
    writes = database.redis.pipeline().delete(database.keys.memory("carol"))
    for number in range(2500):
        text = f"Iron 铁矿 Éclair 100% [{number}]" if number % 100 == 0 else f"stone {number}"
        kind = "thought" if number % 200 else "event"
        writes.xadd(database.keys.memory("carol"), {"kind": kind, "text": text, "data": "{}"})
    writes.execute()

    def numbers(**query):
        found, before = [], None
        while True:
            page = api.get("bots/carol/memory", limit=10, before=before, **query)
            found = [entry["text"].split()[-1] for entry in page["entries"]] + found
            if not (before := page["before"]):
                return found

    every = [f"[{number}]" for number in range(0, 2500, 100)]
    for words in ("IRON", "铁矿 iron", "éclair", "100% ["):
        assert numbers(search=words) == every
    assert numbers(search="iron", kinds="Event") == numbers(kinds="event,result") == every[::2]
    assert numbers(search="iron stone") == numbers(search=".*") == []
    assert (
        "before should be an entry's id" in api.get("bots/carol/memory", 400, before="x")["detail"]
    )
    monkeypatch.setattr(memory_store, "MAX_SEARCHED", 2000)
    nothing, before = memory.search("carol", "[0]", (), 10)
    (oldest,), end = memory.search("carol", "[0]", (), 10, before)
    assert (nothing, oldest.text[-3:], end) == ([], "[0]", None)


def test_the_map_keeps_the_latest_changes_and_no_more(fleet):
    map_store = MapStore(fleet.stores.database, "small", capacity=3)

    def tile(x, block="stone"):
        return Tile(dimension="end", x=x, z=0, palette=[block], blocks="", floor=0, heights="")

    map_store.chart([tile(0), tile(1), tile(2)])
    map_store.chart([tile(0, "dirt"), tile(2), tile(3)])
    assert map_store.changes(3, 10) == ([tile(0, "dirt"), tile(3)], map_store.revision())
    assert [one.x for one in map_store.changes(0, 10)[0]] == [2, 0, 3]
    for x in range(MAX_TRAIL + 1):
        map_store.leave_footprint("alice", "end", Point(x=x, y=0, z=0))
    assert [x for _, x, _ in map_store.trail("alice")] == list(range(1, MAX_TRAIL + 1))


def test_metrics_count_each_job_once_and_time_only_those_that_started(api, fleet):
    jobs = [fleet.submit("bob", {"action_type": "eat"}) for _ in range(4)]
    stores = fleet.stores
    stores.roster.hold_lease("bob", "token")
    stores.jobs.claim(stores.jobs.get(jobs[0].id).order, "token", "1")
    stores.roster.release_lease("bob", "token")
    took = (result := jobs[0].result()).finished_at - result.started_at
    jobs[1].cancel()
    jobs[1].cancel()
    samples = {
        (sample.name.removeprefix("minefleet_"), *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(api.request("GET", "/metrics").text)
        for sample in family.samples
    }
    assert (samples["bots",], samples["bots_online",], samples["queue_length", "bob"]) == (3, 0, 2)
    assert samples["jobs_total", "eat", "WORKER_STOPPED", "interrupted"] == 1
    assert samples["jobs_total", "eat", "CANCELLED", "cancelled"] == 1
    assert samples["job_duration_seconds_count", "eat"] == 1
    assert samples["job_duration_seconds_bucket", "eat", "3600.0"] == 1
    seconds = samples["job_duration_seconds_sum", "eat"]
    assert seconds == pytest.approx(took.total_seconds(), abs=1e-4)


@pytest.mark.parametrize(
    ("given", "expected"),
    [({}, True), ({"flower": False}, False), ({"flower": False, "Dashboard": True}, True)],
)
def test_the_dashboard_follows_flower_unless_it_is_named(given, expected):
    assert load_settings(**given).has_dashboard is expected
