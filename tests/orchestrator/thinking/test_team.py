import pytest

from minefleet import Decision, Policy
from minefleet.models.goals import Ending, Plan, Task
from minefleet.orchestrator.thinking.team import claimed
from support.model_server import act, reply
from support.stage import until


def holders(plan):
    return {task.id: task.claimed_by for task in plan.tasks}


def test_a_bot_claims_a_free_task_its_own_first_and_an_absent_bots_goes_back():
    tasks = [("any", None, ()), ("bobs", "bob", ()), ("last", None, ("any",))]
    plan = Plan(
        tasks=[Task(id=id, description=id, bot=bot, after=after) for id, bot, after in tasks]
    )
    for bot in ("bob", "alice", "carol"):
        plan = claimed(plan, bot, {"alice", "bob", "carol"})
    assert holders(plan) == {"any": "alice", "bobs": "bob", "last": None}
    plan = claimed(plan, "carol", {"alice", "carol"})
    assert holders(plan) == {"any": "alice", "bobs": "carol", "last": None}


def test_a_waiting_bot_calls_no_model_until_a_teammate_asks_it_for_something(stage, model, think):
    alice, bob = stage.bots
    stage.enter(bob, 4, 64, 0)
    stage.give("coal 2", to=bob)
    tracker = {"type": "inventory", "item": "coal", "count": 2}
    task = {"description": "Get coal", "bot": alice, "tracker": tracker}
    model.script({"tasks": [task]}, purpose="plan")
    asking = [act("wait", seconds=1), act("chat", message=f"{bob}, your coal please")]
    model.script(reply("", *asking, act("wait", seconds=600)))
    model.script(reply("", act("give_item", to=alice, item="coal", count=2)))
    model.script(reply("", act("wait", seconds=600)))

    think(bots=stage.bots, until=lambda: stage.count("coal") == 2)

    first, second = model.asked()
    assert f"Your name is {alice}" in first.system and f"Your name is {bob}" in second.system
    assert f'{alice} (a teammate) said "{bob}, your coal please"' in second.user
    assert (stage.count("coal"), stage.count("coal", bob)) == (2, 0)
    until(lambda: not stage.fleet.bot(alice).running)


@pytest.mark.parametrize(
    ("last_word", "outcome", "status"),
    [("reach", "reached", "done"), ("stop", "stopped", "open")],
)
def test_no_task_stays_in_progress_when_a_shared_goal_ends(
    stage, think, last_word, outcome, status
):
    """Bob is in the middle of a job when the goal ends, so he never looks at his task again."""
    alice, bob = stage.bots
    stage.enter(bob, 4, 64, 0)

    class Pair(Policy):
        def plan(self, situation):
            return [{"id": bot, "description": "Get coal", "bot": bot} for bot in stage.bots]

        def main(self, situation):
            if situation.bot == bob:
                return Decision("", [act("wait", seconds=600)])
            until(lambda: stage.fleet.bot(bob).running)
            if last_word == "stop":
                ending = Ending(outcome="stopped", message="")
                stage.fleet.stores.goals.end(situation.goal.id, ending)
            stage.give("coal")
            return Decision("", [act("wait", seconds=0.2)])

    goal = think("obtain 1 coal", [alice, bob], policy=Pair)
    assert (goal.ending.outcome, [task.status for task in goal.plan.tasks]) == (
        outcome,
        [status] * 2,
    )
