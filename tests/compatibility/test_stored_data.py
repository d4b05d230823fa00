"""Opens what each release really wrote."""

import csv
import json
from pathlib import Path

import pytest

from compatibility.project import BLOCKS
from compatibility.promises import breaks
from compatibility.terrain import census, lone_world
from compatibility.tour import tour
from minefleet import MinecraftEnv
from minefleet.env import load_programs
from support.shell import fleet_without_workers
from support.stage import items_in

pytestmark = pytest.mark.slow


def as_of(old, new):
    """`new` without the fields that have been added since `old`."""
    if hasattr(new, "model_dump"):
        new = new.model_dump(mode="json")
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: as_of(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list):
        return [*map(as_of, old, new), *new[len(old) :]]
    return new


def missing_blocks(console):
    tests = {place: f"execute if block {place} {block}" for place, block in BLOCKS.items()}
    return [place for place, test in tests.items() if "passed" not in console(test)]


def test_a_fleets_folder_goes_on_and_the_commands_print_the_same_fields(release, shell, expected):
    """One test, since starting the fleet takes most of its time."""
    started = shell.run("up", "--detach", "--json").json
    assert [bot["name"] for bot in started["bots"]] == ["alice", "bob"]
    with shell.connect() as fleet:
        results = [fleet.job(job).wait(120) for job in expected["queued"]]
        assert [result.message for result in results if not result.success] == []
        assert results == sorted(results, key=lambda result: result.started_at)
        assert {fleet.job(job).result().status for job in expected["interrupted"]} == {
            "interrupted"
        }

        console = fleet.console
        assert "passed" in console("execute if block 2 121 0 air if block -2 121 0 oak_planks")
        assert items_in(console("data get block 0 121 2 Items")) == {"diamond": 3, "oak_planks": 2}
        assert items_in(console("data get entity alice Inventory")) == {"iron_axe": 1}
        assert items_in(console("data get entity bob Inventory")) == {"oak_planks": 1}
        assert missing_blocks(console) == []

        kept = {
            "results": [fleet.job(old["job_id"]).result() for old in expected["results"]],
            "goal": fleet.goal_of("alice"),
            "locations": fleet.locations(),
            "memory": {
                bot: fleet.memory(bot)[: len(old)] for bot, old in expected["memory"].items()
            },
        }
        assert as_of(expected, kept) == {part: expected[part] for part in kept}

        with MinecraftEnv(fleet=fleet, bot="alice", ckpt_dir="checkpoint") as env:
            seen, _ = env.reset(options={"mode": "soft"})
            assert list(seen["completed_tasks"]) == ["Mine 1 oak log"]
            assert list(seen["failed_tasks"]) == ["Find a village"]
            assert "async function greet(bot) {\nbot.chat('你好')" in env.programs

        assert census(console) == expected["hills"]
        console("tick unfreeze")
    assert breaks(json.loads((release / "output.json").read_text()), tour(shell.json)) == []


def test_a_saved_flat_world_keeps_its_blocks_and_its_terrain(shell, expected):
    with lone_world(shell.env) as console:
        assert missing_blocks(console) == []
        assert items_in(console("data get block 0 121 2 Items")) == {"diamond": 3}
        assert census(console) == expected["flat"]


def test_a_memory_export_is_imported_whole(shell, expected, tmp_path):
    (tmp_path / "other").mkdir()
    with (
        fleet_without_workers(tmp_path / "other", "alice", "bob") as other,
        other.connect() as fleet,
    ):
        added = other.json("memory", "import", "memory.jsonl")["added"]
        assert added == {bot: len(entries) for bot, entries in expected["memory"].items()}
        memory = {bot: fleet.memory(bot) for bot in added}
        assert as_of(expected["memory"], memory) == expected["memory"]
        assert as_of(expected["locations"], fleet.locations()) == expected["locations"]
        assert [box.contents for box in fleet.containers()] == [{"diamond": 3}]
        assert fleet.state("alice").inventory == {"iron_axe": 1}


def test_a_results_folder_gives_the_same_report_and_records(shell, expected):
    report = shell.json("experiment", "report", "results/study", "--output", "again")
    assert as_of(expected["report"], report) == expected["report"]
    for name, read in (
        ("trials.csv", csv.DictReader),
        ("trials.jsonl", lambda f: map(json.loads, f)),
    ):
        old, new = (
            list(read(Path(folder, name).read_text("utf-8-sig").splitlines()))
            for folder in ("results/study", "again")
        )
        assert len(old) == 2 and as_of(old, new) == old
    assert "One bot against two. 铁矿" in Path("again/report.html").read_text("utf-8")


def test_a_recorded_trial_is_replayed(shell):
    trial = "planks/baseline, 2 bots/1/1"
    found = shell.run("experiment", "replay", "study", trial, "--json").json
    assert [step["replayed"]["data"]["gained"] for step in found["steps"]] == [{"oak_planks": 4}]
    assert found["same"] and "no game times" in found["cautions"][0]


def test_an_experiment_file_goes_on_without_repeating_its_trials(shell):
    """A task whose digest had changed would be refused, and its scores lost."""
    file = Path("study.toml")
    file.write_text(file.read_text("utf-8").replace("seeds = [1]", "seeds = [1, 2]"), "utf-8")
    trials = shell.json("experiment", "run", file, "--dry-run")["trials"]
    assert [(one["seed"], one["state"]) for one in trials] == [
        *[(1, "success")] * 2,
        *[(2, "waiting")] * 2,
    ]


def test_a_checkpoints_skills_are_read_as_programs(shell):
    assert load_programs("checkpoint") == "async function greet(bot) {\nbot.chat('你好')\n}"
