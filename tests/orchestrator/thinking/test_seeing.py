"""What a model is told, and what it keeps."""

import re
from datetime import UTC, datetime

from minefleet.models.thinking_settings import ThinkingSettings
from minefleet.orchestrator.thinking.policies.memory_selection import recall
from minefleet.store.memory import Entry, Kind
from support.model_server import act, reply


def test_the_prompt_has_the_surroundings_and_whole_answers_for_one_turn(stage, model, think):
    chest = stage.chest(3, 64, 0)
    stage.fill((-6, 64, 5), (5, 64, 5), "gold_block")
    asking = reply("", act("find_block", block="gold_block", count=60), act("look", radius=3))
    model.script(asking, reply("", act("wait", seconds=0)))
    goal = think()
    first, second, third = (request.text for request in model.asked())
    assert f"chest at {chest}" in first and "first free block above it is at y=64" in first
    assert "building site has its north-west corner at" in first
    assert all(str(stage.at(x, 64, 5)) in second for x in range(-6, 6))
    assert "z=0: 64 64 64 64 64 64 64*" in second and "z=0:" not in third
    assert not re.search(r"^\d\d:\d\d:\d\d|It is now|result: reset_bot", third, re.M)
    assert "Up to 32 actions" in first and "blockType" not in model.asked()[0].system
    assert goal.ending.outcome == "declared" and "unverified" in goal.ending.message


def test_notes_last_into_later_goals_until_the_model_removes_them(model, think):
    model.script(reply(notes={"design": "a hut\nof 5 x 5", "colour": "red"}, done=True))
    think()
    wait = act("wait", seconds=0)
    model.script(reply("", wait, notes={"colour": None}), reply("", wait, notes={"x": "y" * 2000}))
    think()
    _, kept, edited, refused = (request.user for request in model.asked())
    assert "- colour: red\n- design: a hut of 5 x 5" in kept
    assert "- colour" not in edited and "- design" in refused and "They are unchanged" in refused


def test_a_lesson_has_no_place_and_comes_back_only_where_it_fits(stage, model, think):
    stage.give("dirt")
    blocked = stage.set(2, 64, 0, "gold_block")
    model.script(*[reply("", act("place_block", block="dirt", position=dict(blocked)))] * 3)
    think()
    (lesson,) = stage.fleet.experiences(stage.alice)
    assert "gold_block" in lesson.text and not re.search(r"\d", lesson.text)
    think("Sing a song.")
    assert "What you have learned" not in model.asked()[-1].user
    think("Place some dirt.")
    assert lesson.text in model.asked()[-1].user


def test_a_turn_that_got_on_before_an_obstacle_does_not_cost_the_plan(stage, model, think):
    stage.give("dirt 3")
    blocked = dict(stage.set(2, 64, 0, "gold_block"))
    model.script({"tasks": ["Build a row"]}, purpose="plan")
    for z in (1, 2, 3):
        places = (dict(stage.at(2, 64, z)), blocked)
        model.script(reply("", *(act("place_block", block="dirt", position=p) for p in places)))
    assert think().plan.number == 1
    assert stage.all_hold((2, 64, 1), (2, 64, 3), "dirt")


def test_a_teammate_without_a_task_joins_a_build_that_the_model_wrote(stage, model, think):
    stage.enter(stage.bob, 0, 64, 3)
    for bot in (stage.alice, stage.bob):
        stage.give("cobblestone 32", to=bot)
    floor = {"palette": {"#": "cobblestone"}, "layers": [["#" * 8] * 8]}
    build = act("build", blueprint=floor, position=dict(stage.at(3, 64, -4)), gather=False)
    model.script({"tasks": ["Lay the floor"]}, purpose="plan")
    model.script(*[reply("", build, done=True)] * 3)
    goal = think(bots=[stage.alice, stage.bob])
    assert goal.ending.outcome == "declared"
    assert stage.all_hold((3, 64, -4), (10, 64, 3), "cobblestone")
    assert stage.count("cobblestone") == stage.count("cobblestone", stage.bob) == 0


def test_trackers_for_storage_and_for_at_most(stage, model, think):
    stage.give("cobblestone 20")
    chest = stage.chest(2, 64, 0)
    stage.succeeds("add_storage", corners=[chest, chest])
    none_left = {"type": "inventory", "item": "cobblestone", "count": 0, "at_most": True}
    stored = {"type": "storage", "item": "cobblestone", "count": 20}
    model.script(reply(done=True), reply("", act("unload")))
    goal = think(tracker={"type": "and", "trackers": [none_left, stored]})
    assert "have at most 0 cobblestone and storage holds 20" in model.asked()[1].user
    assert goal.ending.outcome == "reached" and stage.contents(chest) == {"cobblestone": 20}


def result(number, action, text):
    data = {"action": action, "success": True, "status": "succeeded"}
    return Entry(id=f"{number}-0", time=datetime.now(UTC), kind=Kind.RESULT, text=text, data=data)


def test_routine_is_folded_and_older_memory_is_summed_up_or_recalled_by_relevance():
    entries = [result(0, "find_block", "Found clay by the river.")]
    entries += [result(n, ("move", "wait")[n % 2], f"Step {n} " + "x" * 60) for n in range(1, 61)]
    entries += [result(n, "place_block", "Placed dirt.") for n in range(61, 91)]
    texts = [one.text for one in recall(entries, 400, ThinkingSettings(), [], "Make clay bricks")]
    assert re.fullmatch(r"\d+ x \w+ succeeded, \d+ x \w+ succeeded, 1 x find_block.*", texts[0])
    assert texts[1] == "Found clay by the river."
    assert texts[-1] == "place_block succeeded 30 times in a row. The last: Placed dirt."
