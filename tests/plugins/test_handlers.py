"""What a plugin's handler can do, and what happens when it goes wrong."""

from pathlib import Path

import pytest

from minefleet.plugins import MAX_DEPTH
from support.model_server import act
from support.stage import PROTECTED_Z, until

pytestmark = pytest.mark.slow

EXAMPLES = Path(__file__).with_name("examples.py")


def place_of(text):
    lines = EXAMPLES.read_text().splitlines()
    return f"{EXAMPLES}, line {next(n for n, line in enumerate(lines, 1) if text in line)}"


def test_a_plugin_runs_other_actions_inside_its_job(stage):
    stage.fill((2, 64, 0), (2, 65, 0), "dirt")
    result = stage.succeeds("dig_pair", position=stage.at(2, 64, 0))
    assert (result.message, result.data) == ("Mined both.", {})
    assert stage.all_hold((2, 64, 0), (2, 65, 0), "air")
    assert [entry.data["action"] for entry in stage.remembered(kinds=["result"])] == ["dig_pair"]


def test_a_failure_after_some_work_is_partial(stage):
    stage.set(2, 65, 0, "dirt")
    result = stage.do("dig_pair", position=stage.at(2, 64, 0))
    assert (result.status, result.code, result.data) == ("partial", "NO_BLOCK", {})
    assert stage.holds(2, 65, 0, "air")


def test_a_protected_region_holds_even_against_the_private_client(stage):
    z = PROTECTED_Z[0]
    stage.fill((0, 64, z), (0, 65, z), "dirt")
    stage.put(stage.alice, 0, 64, z - 1)
    results = [
        stage.do("dig_pair", position=stage.at(0, 64, z)),
        stage.do("misbehave", how="trespass"),
    ]
    assert [(one.status, one.code) for one in results] == 2 * [("failed", "PROTECTED")]
    assert stage.all_hold((0, 64, z), (0, 65, z), "dirt")


def test_the_context_shows_the_world_and_what_the_fleet_knows(stage):
    chest = stage.chest(2, 64, 0, "stick 3", block="chest[facing=east]")
    stage.give("coal 7")
    stage.succeeds("use_chest", position=chest)
    stage.succeeds("find_block", block="chest", radius=4)
    stage.succeeds("set_location", type="set", name="camp")
    result = stage.succeeds("survey", position=chest)
    data = dict(result.data)
    assert "facing=east" in data.pop("block") and chest.model_dump() in data.pop("seen")
    known = {"places": ["camp"], "chests": [{"stick": 3}]}
    assert data == {"bot": stage.alice, "far": None, "coal": 7, **known}
    assert result.warnings == ("Only a look.",)


def test_each_nested_action_has_its_own_data_and_failure(stage):
    mine = act("mine_at_position", position=stage.set(2, 64, 0, "dirt").xyz)
    steps = [mine, mine, act("run_code", code=""), act("craft", item="no_such"), act("echo")]
    mined, empty, code, unknown, echo = stage.succeeds("chain", steps=steps, catch=True).data[
        "ends"
    ]
    assert mined["collected"] == {"dirt": 1} == stage.inventory()
    assert (empty[0], empty[1]["collected"]) == ("NO_BLOCK", {})
    assert (code[0], unknown[0], echo) == ("BAD_INPUT", "UNKNOWN_NAME", {})


@pytest.mark.parametrize("catch", [False, True])
def test_progress_and_cancelling_work_through_a_nested_action(stage, catch):
    job = stage.submit("chain", steps=[act("observe"), act("wait", seconds=60)], catch=catch)
    until(lambda: job.result().message == "Ran 1.")
    job.cancel()
    result = job.wait(60)
    assert (result.status, result.code) == ("cancelled", "CANCELLED")
    assert result.data["ends"][0]["health"] == 20


def test_a_death_ends_the_job_even_if_the_handler_catches_it(stage):
    job = stage.submit("chain", steps=[act("observe"), act("wait", seconds=60)], catch=True)
    until(lambda: job.result().message == "Ran 1.")
    stage.run(f"kill {stage.alice}")
    assert job.wait(60).code == "DIED"


def test_a_timeout_ends_a_nested_action(stage):
    result = stage.do("chain", steps=[act("wait", seconds=60)], options={"timeout": 0.5})
    assert (result.status, result.code) == ("timed_out", "DEADLINE")


def test_a_plugin_has_its_own_codes_and_result_model(stage):
    assert stage.succeeds("misbehave", how="well").data == {"total": 0}
    result = stage.do("misbehave", how="fail")
    assert (result.status, result.code, result.suggestion) == ("partial", "NO_SEEDS", "Find some.")
    assert result.data == {"total": 2, "wanted": 3}
    result = stage.do("misbehave", how="object")
    assert (result.code, result.data) == ("ODD", {}) and "not JSON" in result.warnings[0]
    result = stage.do("misbehave", how="recurse")
    assert f"more than {MAX_DEPTH} actions deep" in result.message


def test_a_fault_names_its_line_and_the_bot_goes_on(extended):
    with extended.stage(rough=True) as stage:
        worker = stage.fleet.bot(stage.alice).worker_pid
        for how, line, words in (
            ("raise", '{}["nothing"]', "KeyError: 'nothing'."),
            ("exit", "sys.exit(3)", "SystemExit: 3."),
            ("code", '"no seeds"', "capital letters"),
            ("endless", "class Misbehave", "time_limit should return"),
            ("return", "@handler(Misbehave)", "returned 5, but should return a message"),
            ("misfit", "@handler(Misbehave)", "total should be a valid integer, not 'many'"),
        ):
            result = stage.do("misbehave", how=how)
            assert (result.status, result.code) == ("failed", "PLUGIN_ERROR")
            assert result.message.startswith(f"{place_of(line)}: ") and words in result.message
        result = stage.do("misbehave", how="hang", options={"timeout": 0.2})
        assert result.status == "timed_out" and str(EXAMPLES) in result.suggestion
        stage.succeeds("observe")
        assert stage.fleet.bot(stage.alice).worker_pid == worker


def test_the_example_lights_an_area_and_spares_what_is_protected(stage):
    z = PROTECTED_Z[0] - 2
    stage.put(stage.alice, 0, 64, z)
    stage.give("torch 4")
    result = stage.do("light_area", radius=2, spacing=2)
    assert (result.status, result.code, result.data["placed"]) == ("partial", "NO_TORCHES", 4)
    stage.put(stage.alice, 0, 64, z)
    stage.give("torch 4")
    result = stage.succeeds("light_area", radius=2, spacing=2)
    assert (result.data["placed"], len(result.data["skipped"])) == (2, 3)
    assert all(stage.holds(x, 64, z + dz, "torch") for x in (-2, 0, 2) for dz in (-2, 0))
    assert stage.all_hold((-2, 64, z + 2), (2, 64, z + 2), "air")
