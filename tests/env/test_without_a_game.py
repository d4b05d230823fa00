import json

import pytest

from minefleet import BadInput, MinecraftEnv
from minefleet.checkpoint import FOLDERS, Checkpoint
from minefleet.env import load_programs
from minefleet.env.observation import FIELDS, WARM_UP, shown
from minefleet.errors import NewerFormat

DIG = "// Digs.\nasync function dig(bot) {\n  bot.chat('挖');\n}"


def test_a_checkpoint_has_the_old_tree_and_is_resumed(tmp_path):
    first = Checkpoint(tmp_path)
    first.note_task("mine wood", completed=False)
    first.note_task("mine wood", completed=True)
    first.note_task("fly", completed=False)
    first.note_chests({"(1, 2, 3)": {"coal": 1}, "(4, 5, 6)": "Unknown"})
    first.note_chests({"(1, 2, 3)": "Unknown", "(4, 5, 6)": "Invalid"})
    second = Checkpoint(tmp_path)
    assert all((tmp_path / folder).is_dir() for folder in FOLDERS)
    assert (second.completed_tasks, second.failed_tasks) == (["mine wood"], ["fly"])
    assert second.chests == {"(1, 2, 3)": {"coal": 1}}


def test_a_skill_is_stored_as_a_function_that_loading_does_not_run(tmp_path):
    checkpoint = Checkpoint(tmp_path)
    checkpoint.save_skill("dig", "Digs.", f"{DIG}\nawait dig(bot);")
    assert load_programs(tmp_path) == DIG
    checkpoint.save_skill("dig", "Digs twice.", "await mine(bot)\nawait mine(bot)")
    wrapped = "async function dig(bot) {\nawait mine(bot)\nawait mine(bot)\n}"
    library = json.loads((tmp_path / "skill/skills.json").read_text())
    assert library == {"dig": {"code": wrapped, "description": "Digs twice."}}
    assert (tmp_path / "skill/code/dig.js").read_text("utf-8") == DIG
    assert (tmp_path / "skill/description/digV2.txt").read_text() == "Digs twice."


@pytest.mark.parametrize("name", ["../evil", "two words", "", "class", "9lives"])
def test_a_skill_needs_a_functions_name(tmp_path, name):
    with pytest.raises(BadInput, match="needs a function name"):
        Checkpoint(tmp_path).save_skill(name, "", "1")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_programs_load_however_they_were_saved(tmp_path, encoding):
    library = json.dumps({"dig": {"code": DIG, "description": ""}}, ensure_ascii=False, indent=1)
    (tmp_path / "skills.json").write_text(library, encoding, newline="\r\n")
    (tmp_path / "js").mkdir()
    (tmp_path / "js/DIG.JS").write_text(DIG, encoding, newline="\r\n")
    assert load_programs(tmp_path, tmp_path / "js") == f"{DIG}\n\n{DIG}"


def test_a_damaged_or_newer_checkpoint_is_left_alone(tmp_path):
    Checkpoint(tmp_path)
    (tmp_path / "skill/skills.json").write_text('{"dig": {"description": ""}}')
    with pytest.raises(BadInput, match=r"skills\.json: dig\.code is missing"):
        Checkpoint(tmp_path)
    (tmp_path / "minefleet.json").write_text('{"format": 2}')
    with pytest.raises(NewerFormat):
        Checkpoint(tmp_path)
    assert "dig" in (tmp_path / "skill/skills.json").read_text()


@pytest.mark.parametrize(
    ("completed", "hidden", "items"),
    [
        (4, "context time health hunger biome other_blocks nearby_entities", 2),
        (6, "context time health hunger biome other_blocks", 2),
        (7, "context time health hunger biome other_blocks", 4),
        (10, "context time health hunger", 4),
        (15, "", 4),
    ],
)
def test_the_warm_up_has_the_old_defaults(completed, hidden, items):
    carried = dict.fromkeys(["birch_log", "stone_axe", "raw_iron", "charcoal"], 1)
    seen = shown(dict.fromkeys(FIELDS) | {"inventory": carried}, WARM_UP, completed)
    assert (FIELDS.keys() - seen.keys(), len(seen["inventory"])) == (set(hidden.split()), items)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"mc_prot": 1}, "Did you mean 'mc_port'"),
        ({"mc_port": 70000}, "mc_port"),
        ({"mc_port": 1, "world": "hills"}, "set up the practice world"),
        ({"fleet": True, "allow_code": True}, "allow_code would have no effect"),
        ({"warm_up": {"bioem": 1}}, "Did you mean 'biome'"),
        ({"task": {"type": "inventory"}}, "item is missing"),
        ({"server_host": "http://127.0.0.1:1"}, "The port goes into server_port"),
        ({"bot": "two words"}, "letters, digits or _"),
    ],
)
def test_wrong_settings_are_refused_before_anything_starts(settings, cause):
    with pytest.raises(BadInput, match=cause):
        MinecraftEnv(**settings)


def test_the_spaces_hold_their_own_samples_and_no_nonsense():
    env = MinecraftEnv()
    for space in (env.action_space, env.observation_space):
        assert all(space.sample() in space for _ in range(50))
        assert {"health": "full"} not in space
    assert {"code": "1", "programs": ""} in env.action_space
