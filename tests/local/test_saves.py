"""Every way to name a Minecraft save. tests/world/saves.test.js has the reading of saves."""

import json

import pytest

from minefleet import BadInput, MinecraftEnv
from minefleet.fleetfile import load_settings
from minefleet.local.launch import shut_down
from minefleet.orchestrator.experiments.execution.daemon_home import DaemonHome
from support.saves import contents, write_save
from support.shell import Shell

pytestmark = pytest.mark.practice_world

NAME = "新的 世界"


@pytest.fixture(scope="module")
def save(tmp_path_factory):
    folder = write_save(tmp_path_factory.mktemp("saves") / NAME)
    original = contents(folder)
    yield folder
    assert contents(folder) == original


@pytest.mark.parametrize("text", [f'world = "{NAME}"', f'[world]\nSave = "{NAME}"'])
def test_a_fleet_file_names_a_save_from_its_own_folder(save, text):
    file = save.with_name("fleet.toml")
    file.write_text(text, "utf-8")
    assert load_settings(file).world.save == save
    assert load_settings(file, world={"seed": None}).world.save == save
    replaced = load_settings(file, world="Hills").world
    assert (replaced.generator, replaced.save) == ("hills", None)


def test_a_callers_save_counts_from_the_working_folder_and_replaces_the_files_terrain(
    save, tmp_path, monkeypatch
):
    file = tmp_path / "fleet.toml"
    file.write_text('[world]\ngenerator = "hills"\nseed = 3\nview_distance = 7')
    monkeypatch.chdir(save.parent)
    for named in (NAME, save, {"save": NAME}):
        world = load_settings(file, world=named).world
        assert (world.save, world.generator, world.seed) == (save, None, None)
        assert world.view_distance == 7


def test_settings_that_cannot_hold_are_refused(save):
    for world, message in [
        ({"save": save, "seed": 1}, "Remove the generator and the seed"),
        ({"save": ""}, "path of a save's folder"),
        ({"save": 3}, "path of a save's folder"),
        (save / "gone", "gone does not exist"),
        ("x" * 5000, "Cannot open the save"),
    ]:
        with pytest.raises(BadInput, match=message):
            load_settings(world=world)


def test_a_wrong_folder_and_a_home_inside_the_save_are_refused(save):
    with Shell(save.parent) as shell:
        reply = shell("up", "--world", save.parent, "--detach", status=2)
        assert f"Name one save in it: {save}" in reply.err
    for command in (["up"], ["world"], ["bridge", "--voyager"]):
        for named in (save, save / "region"):
            assert "never writes" in Shell(save)(*command, "--world", named, status=2).err


@pytest.mark.slow
@pytest.mark.long
def test_a_bot_works_in_a_save_and_its_changes_outlive_the_fleet(save, tmp_path):
    (tmp_path / "fleet.toml").write_text("flower = false\norchestrator = false")
    up = ("up", tmp_path / "fleet.toml", "--detach")
    with Shell(tmp_path) as shell:
        assert shell.run(*up, "--world", save).err.count("leaf_litter by short_grass") == 1
        with shell.connect() as fleet:
            take = {
                "action_type": "use_chest",
                "position": [10, 64, 8],
                "operations": [{"action_type": "take_items", "item": "diamond", "count": 2}],
            }
            assert fleet.submit("alice", take).wait().status == "succeeded"
        assert "leaf_litter" not in shell("down").err

        assert "holds changes to the save" in shell(*up, "--world", "flat", status=2).err
        shell.run(*up)
        assert shell.console("data get block 10 64 8 Items[0].count").endswith(": 3")
        assert shell.console("clear alice diamond 0").startswith("Found 2")


@pytest.mark.long
def test_an_environment_plays_in_a_save(save, tmp_path):
    with MinecraftEnv(world=save, home=tmp_path) as env:
        env.reset(seed=5)
        assert "diamond" in env.fleet.console("data get block 10 64 8 Items")


@pytest.mark.long
def test_a_trial_plays_in_a_save_and_a_bad_one_is_refused_before_any_trial(save, tmp_path):
    file = save.with_name("study.toml")
    task = '[[tasks]]\nname = "sticks"\ngoal = "obtain 4 stick"\nworld = "{}"\n'
    task += "inventory.oak_planks = 2\n"
    # The setup fails unless the save's chest is there.
    task += 'setup = ["item replace block 10 64 8 container.1 with apple"]'
    with Shell(tmp_path) as shell:
        file.write_text(task.format(f"{NAME}/region"), "utf-8")
        assert "only a part of a save" in shell.run("experiment", "run", file, status=2).err
        file.write_text(task.format(NAME), "utf-8")
        try:
            shell.run("experiment", "run", file, "--no-flower")
        finally:
            shut_down(DaemonHome(shell.home.path))
    trial = json.loads((tmp_path / "results/study/trials.jsonl").read_text("utf-8"))
    assert trial["outcome"] == "success"
