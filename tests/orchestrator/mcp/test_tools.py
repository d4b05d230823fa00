import asyncio
import json
import os
from contextlib import asynccontextmanager
from unittest.mock import patch

import pytest
from mcp import Client, StdioServerParameters

from minefleet.actions import definitions
from minefleet.orchestrator.mcp import action_tools, fleet_tools
from minefleet.orchestrator.mcp.server import FleetLocator, server_for
from support import blueprints
from support.shell import SCRIPT, fleet_without_workers
from support.stage import until

pytestmark = pytest.mark.xdist_group("mcp")


@asynccontextmanager
async def in_process(home=None):
    """Saves importing the SDK once more, in a process of its own."""
    link = FleetLocator(home)
    try:
        async with Client(server_for(link)) as client:
            yield client
    finally:
        link.close()


async def answer(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result
    assert json.loads(result.content[-1].text) == result.structured_content
    return result.structured_content


async def refusal(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error, result
    return result.content[0].text


def test_the_sdks_client_mines_fails_and_cancels_over_stdio(stage_fleet, stage):
    alice = stage.alice
    stage.set(2, 64, 0, "iron_ore")
    stage.tick()

    async def session(client):
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert {*definitions(), "state", "memory", "status"} <= set(tools)
        assert tools["mine_by_type"].input_schema["required"] == ["bot", "blockType"]

        at = {"bot": alice, "position": stage.at(2, 64, 0).model_dump()}
        failed = await client.call_tool("mine_at_position", at)
        suggestion = failed.structured_content["suggestion"]
        assert failed.is_error and "stone_pickaxe" in suggestion
        assert f"Suggestion: {suggestion}" in failed.content[0].text
        assert stage.holds(2, 64, 0, "iron_ore")

        stage.give("stone_pickaxe")
        mined = await answer(client, "mine_by_type", bot=alice, blockType="iron_ore")
        assert mined["data"]["mined"] == 1
        assert stage.holds(2, 64, 0, "air") and stage.count("raw_iron") == 1
        assert (await answer(client, "state", bot=alice))["inventory"]["raw_iron"] == 1
        found = await answer(client, "memory", bot=alice, search="iron_ore succeeded", limit=1)
        assert found["entries"][0]["data"]["job_id"] == mined["job_id"]

        stage.fill((2, 64, 1), (2, 64, 12), "stone")
        news = asyncio.Queue()

        async def listen(progress, _, message):
            news.put_nowait((progress, message))

        long = {"bot": alice, "blockType": "stone", "count": 64}
        call = asyncio.create_task(client.call_tool("mine_by_type", long, None, listen))
        reports = [await news.get()]
        while "of 64" not in reports[-1][1]:
            reports.append(await news.get())
        assert sorted(dict(reports)) == [progress for progress, _ in reports]
        job = stage.fleet.job(stage.fleet.bot(alice).running)
        call.cancel()
        assert (await job).status == "cancelled"

        call = asyncio.create_task(client.call_tool("wait", {"bot": alice, "seconds": 600}))
        running = await asyncio.to_thread(until, lambda: stage.fleet.bot(alice).running)
        return call, stage.fleet.job(running)

    async def run():
        command = StdioServerParameters(
            command=str(SCRIPT), args=["mcp", f"--home={stage_fleet.home}"]
        )
        # The handshake that most clients speak. The other tests use the newer one.
        async with Client(command, mode="legacy") as client:
            call, abandoned = await session(client)
        await asyncio.gather(call, return_exceptions=True)
        assert (await abandoned).status == "cancelled"

    asyncio.run(run())


def test_jobs_in_the_background_goals_and_bad_input(tmp_path, monkeypatch):
    async def run(fleet):
        async with in_process() as client:
            assert "redis-secret" not in str(await answer(client, "status"))
            assert "Nothing was queued" in await refusal(client, "observe", bot="alice")
            assert "Did you mean 'alice'?" in await refusal(client, "observe", bot="alise")
            assert "bot is missing" in await refusal(client, "observe")
            assert "Did you mean 'move'?" in await refusal(client, "mvoe", bot="alice")
            assert "count should be" in await refusal(
                client, "craft", bot="alice", item="x", count=0
            )
            assert fleet.bot("alice").queued == 0
            first, second = [
                (await answer(client, "wait", bot="alice", background=True))["job_id"] for _ in "12"
            ]
            assert (await answer(client, "job", id=first, wait_seconds=0.01))["status"] == "queued"
            assert (await answer(client, "cancel", id=first))["status"] == "cancelled"
            assert "cancelled" in await refusal(client, "job", id=first)
            await answer(client, "think", bots=["alice"], goal="obtain 3 coal", max_turns=5)
            assert fleet.goal_of("alice").limits.max_turns == 5
            assert await answer(client, "stop") == {"cancelled": [second]}
            assert fleet.bot("alice").goal.status == "stopped"
            page = await answer(
                client, "jobs", bot="alice", status="cancelled", since="1h", limit=1
            )
            assert page["before"] == page["jobs"][0]["job_id"] == second
            assert (await answer(client, "jobs", before=second))["before"] is None
            assert "Either give" in await refusal(client, "retry")
            (again,) = (await answer(client, "retry", ids=[first]))["jobs"]
            assert (again["retry_of"], again["status"]) == (first, "queued")
            assert await answer(client, "logs", bot="alice") == {"lines": []}
            assert await answer(client, "places") == {"locations": [], "containers": []}
            assert "No bot has been in the game" in await refusal(client, "where", item="coal")

    with fleet_without_workers(tmp_path, "alice") as shell, shell.connect() as fleet:
        monkeypatch.setenv("MINEFLEET_REDIS_URL", fleet.status().redis_url)
        asyncio.run(run(fleet))


def test_without_a_fleet_the_tools_are_listed_and_a_call_says_what_to_do(tmp_path):
    async def run():
        async with in_process(tmp_path) as client:
            assert len((await client.list_tools()).tools) > len(definitions())
            assert "`minefleet up`" in await refusal(client, "status")

    asyncio.run(run())


def test_no_action_hides_a_tool_or_an_argument_and_schemas_are_plain():
    assert not {tool.name for tool in fleet_tools.tools()} & set(definitions())
    for definition in definitions().values():
        assert not set(definition.model_fields) & set(action_tools.SendOptions.model_fields)
    for tool in (*fleet_tools.tools(), *action_tools.tools()):
        assert tool.description and "$ref" not in json.dumps(tool.input_schema)


def test_teams_blueprints_and_schedules_have_tools(tmp_path):
    file = tmp_path / "hut.schem"
    blueprints.save(file, blueprints.sponge())
    build = {"action_type": "build", "blueprint": "hut", "position": [0, 64, 0]}

    async def session():
        async with in_process() as client:
            assert "no blueprint called" in await refusal(client, "team", bots="all", action=build)
            assert (await answer(client, "add_blueprint", file=str(file)))["blocks"] == 5
            jobs = (await answer(client, "team", bots="all", action=build))["jobs"]
            assert [job["bot"] for job in jobs] == ["alice", "bob"]
            added = await answer(client, "add_schedule", bots="bob", action=build, every="1h")
            assert (await answer(client, "schedules"))["schedules"] == [added]
            await answer(client, "remove_schedule", id=added["id"])
            await answer(client, "remove_blueprint", name="hut")
            assert await answer(client, "blueprints") == {"blueprints": []}

    with (
        fleet_without_workers(tmp_path, "alice", "bob") as shell,
        patch.dict(os.environ, shell.env),
    ):
        asyncio.run(session())
