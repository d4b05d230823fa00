import json

import pytest

from minefleet.orchestrator.experiments.spec.experiment import read_experiment
from support.shell import Shell


def collab(**fields):
    return {"type": "techtree", "goal": "Make it.", "target": "torch", **fields}


@pytest.fixture
def imported(tmp_path):
    def imported(text, name="tasks.json", status=0, flags=()):
        (tmp_path / name).write_text(text if isinstance(text, str) else json.dumps(text))
        reply = Shell(tmp_path)("experiment", "import", tmp_path / name, *flags, status=status)
        if status:
            return reply.out, reply.err
        (tmp_path / "out.toml").write_text(reply.out)
        return {task.name: task for task in read_experiment(tmp_path / "out.toml").tasks}, reply.err

    return imported


def inventories(task):
    return [start.inventory for start in task.team(None).values()]


def test_inventories_are_keyed_flat_or_missing(imported):
    keyed = {"1": {"rose_red": 2}, "0": {"Coal": 1}, "2": {"stick": 1}}
    tasks, told = imported(
        {
            "keyed": collab(agent_count=2, initial_inventory=keyed, timeout=45),
            "flat": collab(initial_inventory={"stick": 3}, requires_ctable=True),
            "missing": collab(goal='Say "hi"\n\\ 你好 \x7f', colour="red", type=None),
        }
    )
    assert inventories(tasks["keyed"]) == [{"coal": 1}, {"red_dye": 2}]
    assert inventories(tasks["flat"]) == [{"stick": 3}] and inventories(tasks["missing"]) == [{}]
    assert (tasks["keyed"].max_seconds, tasks["keyed"].tracker.pooled) == (45, False)
    assert tasks["missing"].goal == 'Say "hi"\n\\ 你好 \x7f'
    for words in (
        "rose_red is now called",
        "no agent '2'",
        "requires_ctable",
        "'colour'",
        "no type",
    ):
        assert words in told


def test_targets_are_names_lists_or_counts_and_one_bot_must_hold_them(imported):
    tasks, _ = imported(
        {
            "list": collab(target=["torch", "bowl"], number_of_target=2),
            "counts": collab(target={"torch": 3, "bowl": 1}, agent_count=2),
        }
    )
    assert str(tasks["list"].tracker) == "(alice has 2 torch and alice has 2 bowl)"
    assert str(tasks["counts"].tracker) == (
        "((alice has 3 torch and alice has 1 bowl) or (bob has 3 torch and bob has 1 bowl))"
    )


def test_goals_and_blocked_actions_are_kept_for_each_agent(imported):
    blocked = {"0": ["!getCraftingPlan"], "1": ["!craftRecipe"]}
    entry = collab(agent_count=2, goal={"0": "Dig.", "1": "Wait."}, blocked_actions=blocked)
    tasks, told = imported({"one": entry})
    assert tasks["one"].goal == "alice: Dig.\nbob: Wait."
    assert [start.blocked_actions for start in tasks["one"].starts] == [(), ("craft", "obtain")]
    own = [(start.goal, start.unknown_recipes) for start in tasks["one"].team(None).values()]
    assert own == [("Dig.", ("torch",)), ("Wait.", ())] and "not knowing the target's" in told
    (alone,) = tasks["one"].team(1).values()
    assert (alone.goal, alone.unknown_recipes) == ("Dig.\nWait.", ())
    third = tasks["one"].team(3)["carol"]
    assert (third.goal, third.unknown_recipes) == own[0]


@pytest.mark.parametrize(
    ("target", "carried"),
    [
        ({"wheat": 2, "bread": 1}, {}),
        ({"bowl": 1, "mushroom_stew": 1}, {"bowl": 2}),
        ({"cake": 1}, {"bucket": 3, "egg": 1}),
    ],
)
def test_what_the_kitchen_can_give_is_not_missing(imported, target, carried):
    _, told = imported({"one": collab(type="cooking", target=target, initial_inventory=carried)})
    assert "Warning" not in told


def test_a_cooking_task_is_played_in_the_kitchen_and_says_who_lacks_the_recipes(imported):
    entry = collab(type="cooking", agent_count=2, target={"cookie": 1, "baked_potato": 2})
    entry |= {"initial_inventory": {"1": {"cocoa_beans": 1}}, "blocked_access_to_recipe": ["1"]}
    tasks, told = imported({"one": entry})
    assert (tasks["one"].world, tasks["one"].scene) == ("flat", "kitchen") and "Warning" not in told
    unknown = [start.unknown_recipes for start in tasks["one"].starts]
    assert unknown == [(), ("cookie", "baked_potato")]


def test_ingredients_that_nobody_has_are_named_and_dealt_only_on_request(imported):
    dishes = {"a_hells_kitchen": collab(type="cooking", agent_count=2, target=["cake", "cookie"])}
    tasks, told = imported(dishes)
    assert str(tasks["a_hells_kitchen"].tracker) == "(alice has 1 cake and bob has 1 cookie)"
    assert inventories(tasks["a_hells_kitchen"]) == [{}, {}]
    assert "Warning: It cannot be solved without cocoa_beans" in told
    tasks, told = imported(dishes, flags=["--supply-missing"])
    dealt = [{"egg": 1, "milk_bucket": 3}, {"cocoa_beans": 1}]
    assert inventories(tasks["a_hells_kitchen"]) == dealt and "Warning" not in told


def test_what_cannot_be_expressed_is_listed_with_its_reason(imported):
    tasks, told = imported(
        {
            "fine": collab(),
            "church": collab(type="construction"),
            "pair": collab(human_count=1),
            "typo": collab(target="torhc"),
            "broken": collab(timeout=-1),
        }
    )
    assert list(tasks) == ["fine"] and "Imported 1 of 5 tasks" in told
    for words in (
        "church. It has no blueprint",
        "pair. It needs a human",
        "typo. Minecraft 1.21.4 has no item called 'torhc'",
        "broken. It cannot be read: timeout should be greater than 0",
    ):
        assert f"Skipped: {words}" in told


def test_a_construction_becomes_a_stored_blueprint_on_the_flat_world(imported):
    rows = [[["stone", "air"], ["minecraft:Glass"]], [["air", "stone"]]]
    levels = [{"coordinates": [-3, -60, 7], "placement": placement} for placement in rows]
    entry = {"type": "construction", "goal": "Make it", "blueprint": {"levels": levels}}
    tasks, told = imported({"one": entry})
    (blueprint,) = tasks["one"].blueprints.values()
    assert blueprint.palette == {"#": "glass", "a": "stone"} and "stacked in order" in told
    assert blueprint.layers == (("a.", "# "), (".a", "  "))
    assert (str(tasks["one"].tracker), tasks["one"].world) == (
        "target stands at (-3, 64, 7)",
        "flat",
    )


def test_mineland_tasks_give_every_bot_the_tools_and_add_up_the_harvest(imported):
    text = """
        gather_sand:
          goal: ' get sand'
          guidance: Look by the water.
          initial_inventory: {iron_shovel: 1}
          number_of_target: 5
          target: sand
          type: harvest
        fight:
          {goal: win, guidance: null, target: zombie, type: combat}
    """
    tasks, told = imported(text, "tasks.yaml")
    task = tasks["gather_sand"]
    assert (task.goal, str(task.tracker)) == ("get sand\nLook by the water.", "have 5 sand")
    assert task.tracker.pooled and task.team(2)["bob"].inventory == {"iron_shovel": 1}
    assert "Skipped: fight" in told and "no time limit" in told


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.json", '{"a": ', "invalid JSON"),
        ("a.json", "[]", "holds no tasks"),
        ("a.json", '{"a": {"type": "cooking"}}', "None of the tasks"),
        ("a.yaml", "a: {goal: x}\na: {goal: y}", "line 2: the key 'a' is given twice"),
        ("a.yaml", "a: !!python/object:os.getcwd {}", "invalid YAML"),
        ("a.yaml", "a: &a [*a]", "invalid YAML"),
    ],
)
def test_a_file_that_cannot_be_read_prints_no_experiment(imported, name, text, message):
    out, told = imported(text, name, status=2)
    assert not out and message in told
