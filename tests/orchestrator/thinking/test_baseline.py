import pytest

from minefleet import BadInput
from minefleet.game.names import Names
from minefleet.thinking.goal_patterns import tracker_for
from support.registries import registry_for
from support.stage import until


@pytest.fixture
def both(stage):
    stage.enter(stage.bob, 4, 64, 0)
    return stage.bots


def test_a_shared_goal_is_split_and_stored_on_top_of_what_was_there(stage, think, both):
    chest = stage.chest(2, 64, 3, "coal 9")
    stage.fill((0, 64, -4), (4, 64, -4), "coal_ore")
    for bot in both:
        stage.give("iron_pickaxe", to=bot)
    stage.give("coal")
    goal = think(f"Store 3 Coal in the chest at {chest}.", both, policy="baseline")
    assert (goal.ending.outcome, goal.spend.calls) == ("reached", 0)
    assert stage.contents(chest) == {"coal": 12}
    for bot in both:
        modes = [entry.data["mode"] for entry in stage.remembered(bot, ["thought"])]
        assert modes == ["main", "main", "chest"]


def test_ingredients_are_pooled_in_the_hands_of_one_bot(stage, think, both):
    stage.give("iron_ingot 3", "crafting_table", "dirt")
    stage.give("stick 5", to=stage.bob)
    goal = think("obtain 1 iron_pickaxe", both, policy="baseline")
    assert goal.ending.outcome == "reached"
    assert stage.count("iron_pickaxe") == 1
    assert stage.inventory(stage.bob) == {"stick": 3}


def test_finished_items_are_brought_to_the_bot_that_must_hold_them(stage, think, both):
    stage.give("coal 3")
    stage.give("coal 2", to=stage.bob)
    tracker = {"type": "inventory", "item": "coal", "count": 4, "pooled": False}
    assert think("Gather coal.", both, policy="baseline", tracker=tracker).ending.success
    assert (stage.count("coal"), stage.count("coal", stage.bob)) == (4, 1)


@pytest.mark.parametrize(("own", "kept"), [("wooden_pickaxe", 0), ("iron_pickaxe", 1)])
def test_a_tool_is_handed_to_the_bot_that_cannot_mine_without_it(stage, think, both, own, kept):
    stage.fill((4, 64, -3), (5, 64, -3), "iron_ore")
    stage.give("diamond_pickaxe")
    stage.give(own, to=stage.bob)
    tracker = {"type": "inventory", "item": "raw_iron", "count": 2, "bot": stage.bob}
    assert think("Bob needs iron.", both, policy="baseline", tracker=tracker).ending.success
    assert (stage.count("raw_iron", stage.bob), stage.count("diamond_pickaxe")) == (2, kept)


def test_what_goes_into_another_wanted_item_is_made_last(stage, think):
    stage.give("oak_log 2")
    wanted = {"oak_planks": 4, "stick": 4}
    parts = [
        {"type": "inventory", "item": k, "count": n, "bot": "alice"} for k, n in wanted.items()
    ]
    goal = think("Saw.", policy="baseline", tracker={"type": "and", "trackers": parts})
    assert (goal.ending.success, goal.plan.number) == (True, 1)
    assert stage.inventory() == {"oak_planks": 6, "stick": 4}


def test_what_lies_ready_in_a_known_furnace_is_fetched(stage, think):
    furnace = stage.set(3, 64, 0, "furnace")
    stage.run("item replace block ~3 64 ~0 container.2 with iron_ingot 2")
    stage.succeeds("use_furnace", position=furnace)
    assert think("obtain 2 iron_ingot", policy="baseline").ending.success
    assert (stage.count("iron_ingot"), stage.contents(furnace)) == (2, {})


def test_it_gives_up_on_what_cannot_be_had(think):
    ending = think("obtain bedrock", policy="baseline").ending
    assert ending.outcome == "gave_up" and "bedrock" in ending.message


@pytest.mark.parametrize(
    ("goal", "told"),
    [
        ("build a castle", "A model is needed"),
        ("obtain 3 iron_ingod", "Did you mean iron_ingot"),
        ("obtain 0 coal", "count should be at least 1"),
        (" ", "should not be empty"),
    ],
)
def test_any_other_goal_is_refused(stage_fleet, goal, told):
    with pytest.raises(BadInput, match=told):
        stage_fleet.fleet.think(stage_fleet.bots[0], goal)


def test_the_fleets_own_orchestrator_pursues_a_goal_from_python(stage):
    stage.give("oak_log")
    stage.tick(6)
    goal = stage.fleet.await_goal(stage.fleet.think(stage.alice, "obtain 4 oak_planks"), 90)
    assert goal.ending.outcome == "reached"
    assert stage.inventory() == {"oak_planks": 4}
    until(lambda: stage.remembered()[-1].data.get("event") == "goal_ended")


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        (
            "Obtain 3 coal, a bucket and flint and steel.",
            "(have 3 coal and have 1 bucket and have 1 flint and steel)",
        ),
        ("获得3个煤炭和面包", "(have 3 煤炭 and have 1 面包)"),
        ("fetch me 10 iron", "10 iron fetched"),
        ("Build the Old Mill at 1, 64, -2 rotated 90", "old mill stands at (1, 64, -2)"),
        ("clear 0 64 0 to 9 60 9", "the area from (0, 64, 0) to (9, 60, 9) is clear"),
    ],
)
def test_the_forms_that_need_no_model(text, meant):
    assert str(tracker_for(text, Names(registry_for("1.21.4")))) == meant


def test_a_team_clears_an_area_and_builds_on_it(stage, think, both, tmp_path):
    (file := tmp_path / "step.json").write_text('{"palette": {"#": "dirt"}, "layers": [["##"]]}')
    stage.fleet.add_blueprint(file, replace=True)
    stage.fill((2, 64, 3), (3, 64, 3), "dirt")
    cleared = think(f"clear {stage.at(2, 64, 3)} to {stage.at(3, 64, 3)}", both, policy="baseline")
    assert cleared.ending.outcome == "reached" and stage.all_hold((2, 64, 3), (3, 64, 3), "air")
    built = think(f"build step at {stage.at(2, 64, -3)}", both, policy="baseline")
    assert built.ending.outcome == "reached" and stage.all_hold((2, 64, -3), (3, 64, -3), "dirt")
    unknown = think(f"build stepp at {stage.at(2, 64, -3)}", policy="baseline").ending
    assert unknown.outcome == "gave_up" and "no blueprint called 'stepp'" in unknown.message
