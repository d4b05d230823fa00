import pytest

from support.stage import WORLD, until


def heard(stage, bot):
    """On an outside server, the bots of other test processes talk too."""
    lines = [entry.data for entry in stage.remembered(bot, ["conversation"])]
    return [line["message"] for line in lines if line["from"] in stage.bots]


def test_an_idle_bot_remembers_what_another_says(stage):
    stage.enter(stage.bob)
    stage.succeeds("chat", message="你好, bob")
    assert until(lambda: heard(stage, stage.bob)) == heard(stage, stage.alice) == ["你好, bob"]


def test_nothing_in_a_message_becomes_a_command(stage):
    stage.enter(stage.bob)
    command = f"/give {stage.alice} diamond"
    stage.run(f"op {stage.alice}")
    try:
        stage.succeeds("chat", message=f"{command}\nhi\n  {command}\n{'x' * 256}{command}\n§\x07a")
    finally:
        stage.run(f"deop {stage.alice}")
    until(lambda: len(heard(stage, stage.bob)) == 6)
    assert stage.inventory() == {}


def test_twenty_lines_are_paced_and_not_kicked(stage):
    lines = [f"line {number}" for number in range(20)]
    assert stage.succeeds("chat", message="\n".join(lines)).data["lines"] == 20
    assert heard(stage, stage.alice) == lines


@pytest.mark.practice_world
@pytest.mark.skipif(WORLD["rules"] != "paper", reason="needs the chat plugin")
def test_a_refusal_that_quotes_the_line_is_not_its_echo(stage):
    stage.run(f"mute {stage.alice}")
    try:
        result = stage.do("chat", message="hello")
    finally:
        stage.run(f"unmute {stage.alice}")
    assert (result.code, result.data["lines"]) == ("NOT_CONFIRMED", 0)
    assert any("You are muted" in entry.text for entry in stage.remembered(kinds=["event"]))
    assert heard(stage, stage.alice) == []
