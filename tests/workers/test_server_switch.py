"""The practice world's `reconfigure` does what a proxy does when it switches servers."""

import pytest

from support.stage import until

pytestmark = pytest.mark.practice_world


def events(stage):
    return [entry.data["event"] for entry in stage.remembered(kinds=["event"])]


def test_a_switch_interrupts_the_job_and_the_next_one_runs_on_the_same_connection(stage):
    stage.give("oak_log")
    block = stage.set(2, 64, 3, "dirt")
    walk = stage.submit("move", position=stage.at(35, 64, 0))
    mine = stage.submit("mine_at_position", position=block)
    until(lambda: stage.position().x > 2)
    stage.run(f"reconfigure {stage.alice}")

    result = walk.wait(60)
    assert (result.status, result.code) == ("interrupted", "DISCONNECTED")
    assert "another server" in result.message
    assert mine.wait(120).success
    assert stage.holds(2, 64, 3, "air")
    stage.succeeds("craft", item="oak_planks")
    stage.succeeds("chat", message="back again")
    assert stage.inventory() == {"dirt": 1, "oak_planks": 4}
    assert [name for name in events(stage) if name in ("switching", "joined", "left")] == [
        "switching",
        "joined",
    ]


def test_a_switch_while_the_bot_arrives_from_another_costs_no_connection(stage):
    for _ in range(3):
        until(lambda: "Sent" in stage.run(f"reconfigure {stage.alice} 0"))
    until(lambda: stage.alice in stage.run("list") and stage.do("observe").success)
    stage.succeeds("move", position=stage.at(3, 64, 0))
    assert stage.position().block.x == 3
    assert "left" not in events(stage)
