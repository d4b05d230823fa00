"""Orchestrators and workers die in the middle of a goal."""

import os
import signal
import threading
from contextlib import closing

import pytest

from minefleet import BadInput, Fleet
from minefleet.fleetfile import load_settings
from minefleet.local.home import Home
from minefleet.orchestrator.thinking.host import GoalHost
from minefleet.store.loop_states import LoopState, PlannedJob
from minefleet.thinking.goal_builder import goals_of
from support.model_server import act, reply
from support.shell import ROOT
from support.stage import until

SAW = act("craft", item="oak_planks")


def test_a_job_that_was_queued_just_before_a_crash_is_not_queued_again(stage, model):
    fleet, loop_states = stage.fleet, stage.fleet.stores.loop_states
    stage.give("oak_log 3")
    stage.tick()
    steps = [PlannedJob(job_id=os.urandom(8).hex(), action=SAW) for _ in range(2)]
    fleet.submit(stage.alice, SAW, job_id=steps[0].job_id).wait()
    with closing(GoalHost(fleet)) as host:
        goal = fleet.draft_goal(stage.alice, "Saw.", model=model.settings())
        until(lambda: loop_states.hold(stage.alice, host.token))
        loop_states.save(stage.alice, host.token, LoopState(goal_id=goal.id, agenda=steps))
        fleet.give_goal(goal, host.token)
        host.run()
    assert stage.inventory() == {"oak_log": 1, "oak_planks": 8}


def test_a_second_orchestrator_takes_over_and_the_first_lets_go(stage, model):
    fleet = stage.fleet
    stage.give("oak_log 3")
    model.script(reply("", SAW, act("wait", seconds=2), SAW))
    with closing(GoalHost(fleet)) as first, closing(GoalHost(fleet)) as second:
        draft = fleet.draft_goal(stage.alice, "Saw.", model=model.settings())
        goal = fleet.give_goal(draft, first.token)
        thread = threading.Thread(target=first.run)
        thread.start()
        until(lambda: stage.count("oak_planks"))
        assert not fleet.stores.loop_states.save(stage.alice, second.token, LoopState())
        fleet.stores.goals.change(goal.id, lambda latest: latest.but(keeper=second.token))
        second.run()
        thread.join()
    assert (fleet.goal(goal.id).ending.outcome, len(model.asked())) == ("declared", 2)
    assert stage.inventory() == {"oak_log": 1, "oak_planks": 8}


def test_a_goal_waits_with_the_reason_where_its_key_is_missing(stage, model):
    goal = stage.fleet.think(stage.alice, "Saw.", model=model.settings(key_variable="NOT_SET"))
    with pytest.raises(TimeoutError, match="Set NOT_SET"):
        stage.fleet.await_goal(goal, 60)


@pytest.mark.long
def test_a_fleet_files_goal_outlives_its_orchestrator_and_one_of_its_bots(tmp_path, model):
    file, home = tmp_path / "fleet.toml", tmp_path / "home"
    file.write_text(f"""
        flower = false
        bots = [{{ name = "alice", persona = "You whistle." }}, "bob"]
        world.view_distance = 2
        thinking = {{ goal = "Do the chores.", model = "Mine", owners = ["bob"] }}
        models.mine = {{ name = "scripted", base_url = "{model.url}" }}
    """)
    chores = [{"description": f"chore of {bot}", "bot": bot} for bot in ("alice", "bob")]
    both_are_in = threading.Event()
    model.script(lambda _: both_are_in.wait(120) and {"tasks": chores}, purpose="plan")

    def chore(request):
        if "Your name is bob" in request.system:
            return reply("", act("wait", seconds=600))
        task = request.user.partition("Your task: ")[2].splitlines()[0]
        return reply("", act("wait", seconds=3), act("chat", message=task), done=True)

    model.script(*[chore] * 9)
    with Fleet.launch(file, home=home) as fleet:
        both_are_in.set()
        until(lambda: all(bot.running for bot in fleet.status().bots))
        os.kill(Home(home).read().processes["thinking"].pid, signal.SIGKILL)
        until(lambda: fleet.goal_of("alice").plan.tasks[0].status == "done")
        os.kill(fleet.bot("bob").worker_pid, signal.SIGKILL)
        goal = fleet.await_goal(fleet.goal_of("alice"), 120)

        assert (goal.ending.outcome, goal.turns) == ("declared", {"alice": 2, "bob": 1})
        said = [entry.text for entry in fleet.memory("alice", kinds=["conversation"])]
        assert said == ["<alice> chore of alice", "<alice> chore of bob"]
        assert "You whistle." in model.asked()[-1].system

        fleet.submit("bob", act("chat", message="alice, have a rest"))
        until(lambda: fleet.goal_of("alice").given_by == "bob")


def test_the_example_fleet_file_gives_a_shared_goal_and_one_of_its_own():
    goals = goals_of(load_settings(ROOT / "config/thinking.toml"))
    assert [(goal.team, goal.limits.max_turns) for goal in goals] == [
        (["carol"], 50),
        (["alice", "bob"], 50),
    ]


def test_up_refuses_a_goal_that_nothing_could_pursue(tmp_path):
    with pytest.raises(BadInput, match="A model is needed"):
        Fleet.launch(home=tmp_path, bots=[{"name": "alice", "goal": "dance"}])
