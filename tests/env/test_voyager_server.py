import json
import re
import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import requests

from minefleet import BadInput, MinecraftEnv
from minefleet.env import NotSupported, Unreachable
from minefleet.local.processes import free_port
from support.clocks import is_frozen
from support.shell import Shell, finish, read_until


@pytest.fixture(scope="module")
def port(trusting, tmp_path_factory):
    url = trusting.fleet.database.url
    with Shell(tmp_path_factory.mktemp("wire"), MINEFLEET_REDIS_URL=url) as shell:
        yield _ready(shell.start("bridge", "--voyager", "--port", 0, "--attach", "alice"))


def _ready(process):
    return int(re.search(r"Server started on port (\d+)", read_until(process.stdout, "port"))[1])


def post(port, path, body=None, **options):
    with requests.Session() as http:
        http.trust_env = False
        return http.post(f"http://127.0.0.1:{port}/{path}", json=body, timeout=200, **options)


def events(reply):
    assert reply.status_code == 200, reply.text
    return json.loads(reply.json())


def test_an_old_client_starts_steps_pauses_and_stops_a_bot_named_bot(stage, tmp_path):
    console = stage.fleet.console
    start = {
        "port": int(stage.fleet.status().server.rpartition(":")[2]),
        "reset": "soft",
        "inventory": {},
        "equipment": [],
        "spread": False,
        "waitTicks": 5,
        "position": None,
    }
    with Shell(tmp_path) as shell:
        process = shell.start("bridge", "--voyager", "--port", 0)
        port = _ready(process)
        assert post(port, "step", {"code": ""}).json()["error"] == "Bot not spawned"
        assert events(post(port, "start", start))[0][1]["status"]["name"] == "bot"
        console("op bot")
        start |= {"reset": "hard", "inventory": {"coal": 2}}
        ((kind, scene),) = events(post(port, "start", start))
        assert (kind, scene["inventory"]) == ("observe", {"coal": 2})
        assert {"voxels", "nearbyChests", "blockRecords"} <= scene.keys()
        assert "true" in console("gamerule keepInventory")

        for frozen in (True, False):
            assert post(port, "pause").json()["message"] == "Success"
            assert is_frozen(console) == frozen
        step = {"code": "hi(); bot.chat('/give @s stick')\nnope()", "programs": _HI}
        chat, error, last = events(post(port, "step", step))
        assert (chat[0], chat[1]["onChat"], error[0]) == ("onChat", "hi", "onError")
        assert "line 2 of the code" in error[1]["onError"]
        assert stage.inventory("bot") == last[1]["inventory"] == {"coal": 2, "stick": 1}
        (again,) = events(post(port, "start", start | {"reset": "soft"}))
        assert again[1]["inventory"] == {"coal": 2, "stick": 1}

        post(port, "pause")
        assert post(port, "stop").json() == {"message": "Bot stopped"}
        assert not is_frozen(console) and "bot" not in console("list")
        process.terminate()
        finish(process)
        assert shell.processes() == []


_HI = "function hi() { bot.chat('hi') }"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "https://example.com"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-origin"}, 403),
        ({"Host": "example.com:3000"}, 403),
        ({"Content-Type": "text/plain"}, 415),
    ],
)
def test_a_web_page_cannot_run_code(stage, port, headers, status):
    events(post(port, "start", {"reset": "soft"}))
    reply = post(port, "step", {"code": "bot.chat('/give @s diamond')"}, headers=headers)
    assert (reply.status_code, stage.inventory()) == (status, {})


def test_a_request_that_cannot_be_right_is_told_why(stage, port):
    events(post(port, "start", {"reset": "soft"}))
    broken = post(port, "step", data="{", headers={"Content-Type": "application/json"})
    assert (broken.status_code, "invalid JSON" in broken.json()["error"]) == (400, True)
    assert "code" in post(port, "step", {"code": 5}).json()["error"]
    assert "mode" in post(port, "start", {"reset": "firm"}).json()["error"]
    assert post(port, "eval").status_code == 404


def test_an_environment_drives_the_bot_behind_a_bridge(stage, port):
    task = {"type": "inventory", "item": "planks", "count": 4}
    with MinecraftEnv(server_port=port, task=task, pause_between_steps=True) as env:
        with pytest.raises(BadInput, match="Did you mean diamond"):
            env.reset(options={"inventory": {"dimond": 1}})
        env.reset(options={"inventory": {"oak_log": 1}, "position": stage.at(1, 64, 1)})
        assert env.server_paused and is_frozen(stage.fleet.console)
        assert env.step("bot.save('x')")[4]["events"][0][0] == "onSave"
        post(port, "stop")
        _, reward, done, _, info = env.step({"action_type": "craft", "item": "oak_planks"})
        assert (reward, done, info["result"]["action"]) == (1, True, "craft")
        assert stage.inventory() == {"oak_planks": 4}
    assert not is_frozen(stage.fleet.console)


def test_with_the_old_bridge_an_environment_keeps_to_the_old_paths(stage, port):
    with _old_bridge(port) as (old_port, paths), MinecraftEnv(server_port=old_port) as env:
        env.reset(options={"mode": "soft"})
        seen, *_, info = env.step("bot.chat('/give @s coal')\nnope()")
        assert (seen["inventory"], info["result"]["code"]) == ({"coal": 1}, "CODE_ERROR")
        with pytest.raises(NotSupported, match="runs only code"):
            env.step({"action_type": "observe"})
        with pytest.raises(NotSupported, match="pause_command"):
            env.pause()
    assert paths == ["start", "step", "stop"]


@contextmanager
def _old_bridge(port):
    """Passes on what the old bridge knows of a request, and nothing else."""
    paths = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if self.path not in ("/start", "/step", "/pause", "/stop"):
                return self.send_error(404)
            paths.append(self.path[1:])
            known = {key: body[key] for key in body.keys() - {"seed", "limit", "timeout"}}
            reply = post(port, paths[-1], known)
            self.send_response(reply.status_code)
            self.end_headers()
            return self.wfile.write(reply.content)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield server.server_port, paths
        finally:
            server.shutdown()


def test_a_bridge_that_is_not_there_is_a_named_error():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        env = MinecraftEnv(server_port=reserved.getsockname()[1])
        with pytest.raises(Unreachable, match="minefleet bridge --voyager"):
            env.reset()
    assert not env.connected and env.close()


def test_the_command_wants_to_be_told_that_it_may_run_code(tmp_path):
    with Shell(tmp_path) as shell, socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--voyager" in shell("bridge", "--port", free_port(), status=2).err
        busy = shell("bridge", "--voyager", "--port", taken.getsockname()[1], status=2)
        assert "is not free" in busy.err
