"""A model's programs. They are tested here, since this folder's fleet allows code."""

import pytest

from minefleet.checkpoint import Checkpoint, Skill
from minefleet.env import load_programs
from minefleet.orchestrator.thinking.in_process import pursue
from support.model_server import ModelServer, act, reply

DIG = """async function digBeside(bot, east) {
  await bot.dig(bot.blockAt(bot.entity.position.offset(east, 0, 0)))
}"""
SUMMARY = "Digs the block to the east."


@pytest.fixture
def model():
    with ModelServer() as server:
        yield server


def test_a_program_that_works_is_kept_and_later_goals_call_it(stage, model, attach, tmp_path):
    def think(goal, *replies):
        model.requests.clear()
        model.script(*replies)
        options = {"model": model.settings(), "skills": tmp_path, "planning": False}
        assert pursue(stage.fleet, [stage.alice], goal, **options).ending.success
        return [request.user for request in model.asked()]

    def program(code):
        return act("run_program", name="digBeside", summary=SUMMARY, code=code, arguments=[1])

    stage.fill((1, 64, 0), (3, 64, 0), "oak_leaves[persistent=true]")
    broken = DIG.replace("bot.dig", "bot.dug")
    first, second, third = think("Dig.", reply("", program(broken)), reply("", program(DIG)))
    assert "Your skills" not in first + second and broken in second and "not a function" in second
    assert "It is now a skill" in third and stage.holds(1, 64, 0, "air")
    assert load_programs(tmp_path) == DIG

    Checkpoint(tmp_path).add_skill("old", Skill(code="async function old(bot) { if ( }"))
    calls = [act("run_skill", name=name, arguments=[2]) for name in ("digBesid", "digBeside")]
    first, second, _ = think("Dig again.", *(reply("", call) for call in calls))
    assert f'digBeside(bot, east): "{SUMMARY}"' in first and "There is no skill" in second
    assert stage.holds(2, 64, 0, "air")

    Checkpoint(tmp_path).save_skill("old", "Repaired.", ";")
    attach(ckpt_dir=tmp_path).step({"code": "await digBeside(bot, 3)"})
    assert stage.holds(3, 64, 0, "air")


@pytest.mark.parametrize(
    "code",
    [
        " ".join(DIG.split()),
        "const digBeside = async (bot, east) => {" + DIG.partition("{")[2],
        f"const unused = 1\n{DIG}\nawait digBeside(bot, 1);",
    ],
    ids=["one line", "an arrow", "with a call"],
)
def test_a_program_gets_its_arguments_however_it_is_written(stage, model, tmp_path, code):
    stage.fill((1, 64, 0), (2, 64, 0), "oak_leaves[persistent=true]")
    program = act("run_program", name="digBeside", summary=SUMMARY, code=code, arguments=[2])
    model.script(reply("", program | {"name": "other"}), reply("", program))
    options = {"model": model.settings(), "skills": tmp_path, "planning": False}
    pursue(stage.fleet, [stage.alice], "Dig.", **options)
    assert stage.holds(2, 64, 0, "air") and not stage.holds(1, 64, 0, "air")
    last = model.requests[-1].user
    assert "digBeside(bot, east):" in last and "should declare `async function other(" in last


def test_without_a_folder_for_skills_a_model_runs_no_code(stage, model):
    stage.set(1, 64, 0, "dirt")
    code = {"name": "digBeside", "summary": SUMMARY, "code": DIG, "arguments": [1]}
    model.script(reply("", act("run_program", **code)), reply("", act("run_code", code=DIG)))
    pursue(stage.fleet, [stage.alice], "Dig.", model=model.settings(), planning=False)
    assert "run_program" not in model.requests[0].text and stage.holds(1, 64, 0, "dirt")
    assert model.requests[-1].user.count("Not run: Unknown action") == 2
