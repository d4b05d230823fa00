import pytest

from support.model_server import act, reply


def have(item, count):
    return {"type": "inventory", "item": item, "count": count}


def plan(*tasks):
    return {"thinking": "Step by step.", "tasks": list(tasks)}


def test_tasks_are_taken_in_order_and_judged_by_their_trackers(stage, model, think):
    stage.give("oak_log 2")
    sticks = {"id": 2, "description": "Make sticks", "tracker": have("stick", 4), "depends_on": [1]}
    planks = {"id": 1, "description": "Make planks", "tracker": have("planks", 8)}
    model.script(plan(sticks, planks), purpose="plan")
    statuses = []

    def make_sticks(_request):
        statuses.append(stage.fleet.bot(stage.alice).goal)
        return reply("", act("craft", item="stick", count=4))

    model.script(
        reply("I have them, honestly.", done=True),
        reply("", act("craft", item="oak_planks", count=8)),
        make_sticks,
    )
    goal = think("Make some sticks.")

    first, second, third = (request.user for request in model.asked())
    assert "Your task: Make planks" in first
    assert "The task is not done" in second
    assert "Your task: Make sticks" in third
    assert (statuses[0].status, statuses[0].progress) == ("active", 0.5)
    assert (goal.ending.outcome, goal.progress) == ("reached", 1)
    assert stage.count("stick") == 4


def test_a_task_that_keeps_failing_is_planned_again_with_what_was_learned(stage, model, think):
    stage.give("oak_log")
    model.script(
        plan({"description": "Bake", "tracker": have("bread", 1)}),
        plan({"description": "Saw", "tracker": have("oak_planks", 1)}),
        purpose="plan",
    )
    model.script(*(reply("", act("craft", item="bread", count=n)) for n in (1, 2, 3)))
    model.script(reply("", act("craft", item="oak_planks")))
    goal = think()
    assert 'The task "Bake" kept failing' in model.asked("plan")[1].user
    assert (goal.ending.outcome, goal.plan.number) == ("reached", 2)
    assert "What you have learned" in model.asked()[-1].user


@pytest.mark.parametrize(
    "answer",
    [
        "I would rather not.",
        plan({"id": "a", "description": "x", "after": "a"}),
        plan({"description": "x", "tracker": have("unobtainium", 1)}),
        plan({"description": "x", "tracker": have("dirt", 1)}),
    ],
    ids=["prose", "cycle", "unknown item", "holds already"],
)
def test_without_a_usable_plan_the_bot_works_on_the_goal_directly(stage, model, think, answer):
    stage.give("dirt")
    model.script(answer, purpose="plan")
    goal = think()
    assert (goal.ending.outcome, goal.plan.tasks, len(model.requests)) == ("declared", (), 2)
    assert "Plan: none that can be used" in stage.remembered(kinds=["decision"])[0].text


def test_claiming_success_does_not_reach_a_goal_that_code_can_check(model, think):
    goal = think("Obtain 3 diamonds.", max_turns=2)
    assert (goal.ending.outcome, goal.progress, len(model.asked())) == ("turn_limit", 0, 2)


def test_a_goal_that_holds_already_calls_no_model(stage, model, think):
    stage.give("birch_log 2")
    assert think("获得2个木头").ending.outcome == "reached"
    assert model.requests == []


def test_a_job_without_an_end_stops_when_the_goal_is_reached(stage, model, think):
    model.script(reply("", act("move", position=stage.at(4, 64, 0).xyz), act("wait", seconds=600)))
    there = {"type": "location", "position": stage.at(4, 64, 0), "radius": 1}
    assert think(tracker=there).ending.outcome == "reached"
    assert stage.position().block.x == 4
