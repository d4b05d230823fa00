"""Every way to send an action, from a process that has never imported the plugin."""

import asyncio
import json
import threading
from contextlib import nullcontext

import pytest
from mcp import Client, StdioServerParameters

from minefleet import BadInput, MinecraftEnv
from minefleet.control.fleet_driver import FleetDriver
from minefleet.orchestrator.thinking.in_process import pursue
from minefleet.orchestrator.voyager.server import VoyagerApi, VoyagerServer
from support.dashboard import Dashboard
from support.model_server import ModelServer, act, reply
from support.shell import SCRIPT
from support.stage import until

pytestmark = pytest.mark.slow


def test_the_command_line_lists_sends_and_retries(stage, shell):
    assert "dig_pair position\n    Mine a block and the one above it." in shell("actions").out
    assert "The lower block." in shell("actions", "DigPair").out
    words = "item=007", "COUNT=3", "mood=Busy", "side=north", 'places=["1,2,3", [4, 5, 6]]'
    result = shell.json("do", "alice", "echo", *words, 'weights={"铁": 0.5}')
    places = [{"x": 1, "y": 2, "z": 3}, {"x": 4, "y": 5, "z": 6}]
    simple = {"item": "007", "count": 3, "mood": "busy", "side": "-z"}
    assert result["data"] == {**simple, "places": places, "weights": {"铁": 0.5}}
    again = stage.fleet.retry(result["job_id"])[0].wait(60)
    assert (again.data, again.retry_of) == (result["data"], result["job_id"])
    (file := shell.folder / "jobs.jsonl").write_text(json.dumps(act("Echo", count=2)))
    assert shell.json("run", file)[0]["data"] == {"count": 2}


@pytest.mark.parametrize(
    ("action", "words"),
    [
        (act("dig_pear"), "Did you mean 'dig_pair'?"),
        (act("dig_pair"), "position is missing"),
        (act("dig_pair", position=[1, 2]), "should be three numbers"),
        (act("dig_pair", x=1, y="high", z=3), "position.y should be a valid integer"),
        (act("echo", count=10), "count: 10 is greater than the maximum of 9."),
        (act("echo", cuont=1), "Did you mean 'count'?"),
        (act("echo", weights={"a": "x"}), "weights: 'x' is not of type 'number' at a."),
        (act("echo", side="left"), "side"),
    ],
)
def test_bad_parameters_are_refused_before_anything_is_queued(extended, action, words):
    with pytest.raises(BadInput) as refused:
        extended.fleet.submit("alice", action)
    assert words in str(refused.value)


def test_the_worker_checks_what_a_schema_cannot_say(stage):
    result = stage.do("echo", item="rude")
    assert (result.code, result.message) == ("BAD_INPUT", "echo: item should be polite.")


def test_a_model_is_offered_what_is_active_and_not_blocked(stage):
    stage.fill((2, 64, 0), (2, 65, 0), "dirt")
    until(lambda: "light_area" in stage.fleet.plugins("alice").inactive)

    def give_a_torch(_):
        stage.give("torch")
        until(lambda: "torch" in stage.fleet.state("alice").inventory)
        dig = act("dig_pair", position=stage.at(2, 64, 0).xyz)
        return reply("Dig.", act("echo", item="no such item"), dig, act("survey", x=0, y=0, z=0))

    with ModelServer() as model:
        model.script(give_a_torch)
        pursue(stage.fleet, ["alice"], "Dig.", model=model.settings(), blocked_actions="Survey")
    first, second = (request.text for request in model.asked())
    assert "dig_pair(position): Mine a block and the one above it." in first
    assert "light_area(" not in first and "light_area(radius=6, spacing=6)" in second
    assert "survey(" not in first and "survey is not allowed" in second
    assert stage.all_hold((2, 64, 0), (2, 65, 0), "air")
    with pytest.raises(BadInput, match=r"blocked_actions\[1\]: Unknown action 'surfey'"):
        stage.fleet.think("alice", "obtain dirt", blocked_actions="surfey")


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_an_mcp_client_that_started_first_hears_of_its_tool(extended, stage, tmp_path, mode):
    home = tmp_path / "home"
    server = StdioServerParameters(command=str(SCRIPT), args=["mcp", "--home", str(home)])
    heard = asyncio.Event()

    async def hear(message):
        if getattr(message, "method", None) == "notifications/tools/list_changed":
            heard.set()

    async def session():
        async with (
            Client(server, mode=mode, message_handler=hear) as client,
            client.listen(tools_list_changed=True) if mode == "auto" else nullcontext() as news,
        ):
            assert "echo" not in [tool.name for tool in (await client.list_tools()).tools]
            home.symlink_to(extended.home)
            result = await client.call_tool("echo", {"bot": "alice", "count": 4})
            await asyncio.wait_for(anext(news) if news else heard.wait(), 60)
            return {tool.name: tool for tool in (await client.list_tools()).tools}, result

    tools, result = asyncio.run(session())
    assert tools["dig_pair"].input_schema["required"] == ["bot", "position"]
    assert result.structured_content["data"] == {"count": 4}


def test_the_dashboard_offers_it_and_shows_it_running(stage, tmp_path):
    with Dashboard(stage.fleet.status().redis_url, tmp_path) as dashboard:
        assert dashboard.get("actions")["echo"]["properties"]["count"]["maximum"] == 9
        # As the form sends them.
        action = act("echo", count="5", item="no such item", weights='{"a": 1}')
        sent = dashboard.post("bots/alice/jobs", {"action": action}, 202)
        assert stage.fleet.job(sent["job_id"]).wait(60).data["weights"] == {"a": 1}
        job = stage.submit("chain", steps=[act("wait", seconds=60)])
        until(lambda: job.result().status == "running")
        assert job.id in json.dumps(dashboard.get("fleet"))


@pytest.mark.parametrize("is_remote", [False, True])
def test_an_environment_takes_it_as_a_step(stage, request, is_remote):
    way = {"fleet": stage.fleet}
    if is_remote:
        driver = FleetDriver(stage.fleet, ["alice"])
        server = VoyagerServer(0, VoyagerApi(driver, follows_port=False, longest_pause=60))
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        for close in (driver.close, server.server_close, server.shutdown):
            request.addfinalizer(close)
        way = {"server_port": server.server_port}
    with MinecraftEnv(**way) as env:
        env.reset(options={"mode": "soft"})
        assert act("echo") in env.action_space and act("echo", count=0) not in env.action_space
        *_, info = env.step(act("echo", count=2))
    assert info["result"]["data"] == {"count": 2}
