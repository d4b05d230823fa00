import re
import threading

from support.model_server import act, reply
from support.stage import until

THOUGHT = "my inventory is nearly full, store the spare cobblestone"


def noting_mode(stage, modes, answer):
    def respond(_request):
        modes.append(stage.fleet.bot(stage.alice).mode)
        return answer

    return respond


def test_the_intent_reaches_the_chest_through_the_memory(stage, model, think):
    chest, modes = stage.chest(3, 64, 0, "bread 5"), []
    stage.give("cobblestone 100", "iron_pickaxe")
    visit = act("use_chest", position=chest.model_dump())
    model.script(reply(THOUGHT, visit, act("toss_item", item="iron_pickaxe")))
    model.script(noting_mode(stage, modes, reply(done=True)))
    store = act("put_items", item="cobblestone", count="64", intention="make room")
    model.script(noting_mode(stage, modes, reply("Keep some.", store)), purpose="chest")

    goal = think("Dig a long tunnel.")

    (asked,) = model.asked("chest")
    for fact in (THOUGHT, "Dig a long tunnel.", "100 cobblestone, 1 iron_pickaxe", "5 bread"):
        assert fact in asked.user
    assert "mine_by_type" not in asked.text
    assert stage.contents(chest) == {"bread": 5, "cobblestone": 64}
    assert stage.inventory() == {"cobblestone": 36, "iron_pickaxe": 1}
    assert modes == ["chest", "main"]
    assert (goal.ending.outcome, goal.turns) == ("declared", {stage.alice: 2})
    assert "64 cobblestone, 5 bread" in model.asked()[1].user
    assert model.asked()[0].system == model.asked()[1].system


def test_the_intent_reaches_the_furnace_through_the_memory(stage, model, think):
    furnace, modes = stage.chest(3, 64, 0, block="furnace"), []
    stage.run("item replace block ~3 64 ~0 container.2 with glass 2")
    stage.give("raw_iron 9", "coal 3")
    visit = act("use_furnace", position=furnace.model_dump())
    model.script(reply("smelt the raw iron", visit, act("toss_item", item="coal")))
    model.script(noting_mode(stage, modes, reply(done=True)))
    load = reply(
        "One coal will do for now.",
        act("take_items", item="glass", slot="output"),
        act("put_items", item="raw_iron", count=8, slot="input"),
        act("put_items", item="coal", count=1, slot="fuel"),
    )
    model.script(noting_mode(stage, modes, load), purpose="furnace")

    think("Make iron tools.")

    (asked,) = model.asked("furnace")
    for fact in ("smelt the raw iron", "Make iron tools.", "9 raw_iron, 3 coal", "output: 2 glass"):
        assert fact in asked.user
    assert sum(stage.contents(furnace).get(name, 0) for name in ("raw_iron", "iron_ingot")) == 8
    assert stage.inventory() == {"raw_iron": 1, "coal": 2, "glass": 2}
    assert modes == ["furnace", "main"]


def test_main_mode_cannot_move_items_and_a_missing_chest_is_no_visit(stage, model, think):
    chest = stage.chest(3, 64, 0)
    stage.give("coal 3")
    operations = [act("put_items", item="coal")]
    model.script(reply("", act("use_chest", position=stage.at(3, 64, 2).model_dump())))
    model.script(reply("", act("USE_CHEST", **chest.model_dump(), operations=operations)))
    model.script(reply("", act("move", x=0, y=64, z=0)), purpose="chest")
    think()
    assert "There is no chest" in model.asked()[1].user
    assert len(model.asked("chest")) == 1
    assert re.search(r"Not run: At a chest.*", model.asked()[2].user)
    assert stage.contents(chest) == {}


def test_a_flood_of_chat_does_not_push_the_intent_out(stage, model, think):
    chest = stage.chest(3, 64, 0)
    model.script(reply(THOUGHT, act("wait", seconds=1), act("use_chest", **chest.model_dump())))

    def flood():
        until(lambda: stage.fleet.bot(stage.alice).running)
        for number in range(150):
            stage.run(f"say spam {number}")

    flooding = threading.Thread(target=flood)
    flooding.start()
    think()
    flooding.join()
    assert THOUGHT in model.asked("chest")[0].user


def test_no_model_is_called_during_a_fight_and_the_job_goes_on(stage, model, think):
    stage.give("stone_pickaxe", "stone_sword")
    stage.fill((1, 64, -1), (7, 66, 1), "stone")
    model.script(reply("A tunnel.", act("mine_in_direction", direction="east", count=5)))
    seen = {}

    def attack():
        bot = stage.fleet.bot(stage.alice)
        if not seen and bot.running and stage.fleet.job(bot.running).result().data.get("mined"):
            stage.summon("zombie", -4, 64, 0)
            seen["attacked"] = True
        if bot.mode == "combat":
            seen["calls"] = len(model.asked())

    think(until=attack)

    assert seen["calls"] == 1
    assert stage.all_hold((1, 64, 0), (5, 65, 0), "air")
    after = model.asked()[1].user
    assert after.index("Fought a zombie and killed it") < after.index("count=5: succeeded")


def test_a_bot_that_is_attacked_between_jobs_thinks_only_after_the_fight(stage, model, think):
    stage.give("wooden_sword")
    stage.summon("zombie", 3, 64, 0)
    until(lambda: stage.fleet.bot(stage.alice).mode == "combat")
    think()
    assert all("Fought a zombie" in request.user for request in model.requests)
    assert model.asked()


def test_a_program_for_a_worker_that_runs_no_code_ends_the_goal(model, think, tmp_path):
    code = "async function greet(bot) { bot.chat('hi') }"
    model.script(reply("", act("run_program", name="greet", summary="Hi.", code=code)))
    ending = think(skills=tmp_path).ending
    assert ending.outcome == "bad_setup" and "allow_code = true" in ending.message
    assert not list(tmp_path.glob("skill/code/*"))
