"""The bot's Node process, and the calls into it.

The calls use http.client. A job makes many small ones, and requests takes several times the CPU
for each: see benchmarks/bridge_client.py.
"""

import json
import logging
import secrets
import subprocess
import threading
from collections import deque
from contextlib import suppress
from http.client import HTTPConnection, HTTPException

from pydantic import TypeAdapter, ValidationError

from minefleet.errors import SetupError
from minefleet.game.food import is_food, is_harmful, is_ordinary
from minefleet.game.registry import Registry, RegistryTables
from minefleet.local import toolchain
from minefleet.local.sign_in import Login
from minefleet.models.settings import UpkeepSettings
from minefleet.models.state import GameState

from .game_clock import GameClock
from .wire import requests
from .wire.answers import BlockSurvey
from .wire.base import AnswerT, Request, to_json
from .wire.envelope import CallFailure, Death, Envelope, ErrorCode, FleetActivity, Reply
from .wire.events import BridgeEvent
from .wire.routing import Box

log = logging.getLogger("minefleet.bridge")

UNSTOPPABLE = 0
"""The scope of calls that no abort reaches."""

_READY_SECONDS = 60
_SLOW_CALL_SECONDS = 60
_FAILURE = TypeAdapter(CallFailure)
# A small young generation halves an idle bot's memory.
_NODE_FLAGS = ("--max-semi-space-size=1", "--optimize-for-size", "--v8-pool-size=1")
# glibc keeps megabytes that it has freed: in each further arena, and as its thresholds grow.
_MALLOC_SETTINGS = {
    "MALLOC_ARENA_MAX": "1",
    "MALLOC_MMAP_THRESHOLD_": "131072",
    "MALLOC_TRIM_THRESHOLD_": "131072",
}


class BridgeError(Exception):
    """A call ended before it was done."""

    def __init__(self, code: ErrorCode, message: str, death: Death | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.details = death.as_data() if death else {}


def build_validators() -> None:
    """Ahead of their first use, so that forked workers share them."""
    for request in requests.ALL:
        request.answer_type()


class Bridge:
    """Has the calls that belong to no job. They may come from several threads at once."""

    def __init__(self) -> None:
        node, env = toolchain.node_command()
        self._process = subprocess.Popen(
            [node, *_NODE_FLAGS, toolchain.bridge_directory() / "bot" / "main.js"],
            env=env | _MALLOC_SETTINGS,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
            # Ctrl-C is for the worker, which still needs the bridge to end its job.
            start_new_session=True,
        )
        self.pid = self._process.pid
        self.event_count = 0
        """How many events there had been at the latest answer."""
        self.clock = GameClock()
        self._token = secrets.token_hex(24)
        self._port = 0
        self._idle: deque[HTTPConnection] = deque()
        self._last_lines: deque[str] = deque(maxlen=60)
        self._logger = threading.Thread(target=self._copy_log, daemon=True)
        self._logger.start()
        self._write_line(json.dumps({"token": self._token}))

    def await_ready(self) -> None:
        assert self._process.stdout
        watchdog = threading.Timer(_READY_SECONDS, self._process.kill)
        watchdog.daemon = True
        watchdog.start()
        with self._process.stdout as answers:
            line = answers.readline()
        watchdog.cancel()
        if not line:
            self._logger.join(2)
            errors = [line for line in self._last_lines if "Error" in line]
            said = " ".join(errors or list(self._last_lines)[-5:]) or "nothing"
            raise SetupError(
                f"Node ended before the bridge was ready, and said: {said}. If a package is "
                f"missing, delete {toolchain.packages_directory()} and start again."
            )
        self._port = json.loads(line)["port"]

    def heartbeat(self) -> None:
        self._write_line("")

    def join(self, login: Login) -> None:
        """Only begins the login. A `joined` or a `left` event follows."""
        self.call(requests.JoinRequest(login), timeout=_SLOW_CALL_SECONDS)

    def events(self, after: int, timeout: float) -> list[BridgeEvent]:
        """Those with a higher number. If there are none, it waits up to 2 s for one."""
        return self.call(requests.EventsRequest(after), timeout=timeout)

    def registry(self) -> RegistryTables:
        return self.call(requests.RegistryRequest(), timeout=_SLOW_CALL_SECONDS)

    def configure(self, registry: Registry, *, reflexes: bool, upkeep: UpkeepSettings) -> None:
        """Tells the bridge what it needs in order to describe the state and to notice danger."""
        foods = [name for name in registry.items if is_food(name, registry)]
        request = requests.ConfigureRequest(
            hostile=[entity.name for entity in registry.entities.values() if entity.hostile],
            living=[entity.name for entity in registry.entities.values() if entity.living],
            foods=foods,
            reflexes=reflexes,
            upkeep=requests.UpkeepRules(
                meals=[name for name in foods if is_ordinary(name)] if upkeep.eat else [],
                last_resorts=[name for name in foods if is_harmful(name)] if upkeep.eat else [],
                armour=bool(upkeep.armour),
                recover=bool(upkeep.recover),
            ),
        )
        self.call(request, timeout=_SLOW_CALL_SECONDS)

    def send_join_command(self, line: str) -> None:
        self.call(requests.JoinCommandRequest(line), timeout=_SLOW_CALL_SECONDS)

    def first_state(self) -> GameState:
        """Waits until the land around the bot has arrived."""
        return self.call(requests.SettleRequest(queued=0), timeout=_SLOW_CALL_SECONDS)

    def run_command(self, command: str, *, paced: bool) -> str:
        """The server's reply. Only an operator may skip the pace of chat."""
        return self.call(requests.RunCommandRequest(f"/{command}", paced), timeout=30)

    def freeze_physics(self, on: bool) -> None:
        self.call(requests.FreezeRequest(on), timeout=15)

    def pace(self, *, in_job: bool, fleet: FleetActivity) -> None:
        """Says what a world in lockstep must wait for."""
        self.call(requests.PaceRequest(in_job, fleet), timeout=15)

    def glance(self, box: Box) -> BlockSurvey:
        """Unlike a job's survey, it is no part of a turn in lockstep."""
        return self.call(requests.GlanceRequest(box))

    def report_map(self, on: bool) -> None:
        """Starts or stops the `tiles` events."""
        self.call(requests.ReportMapRequest(on), timeout=_SLOW_CALL_SECONDS)

    def call(
        self,
        request: Request[AnswerT],
        *,
        scope: int = UNSTOPPABLE,
        guarded: bool = False,
        deadline: float | None = None,
        timeout: float | None = None,
    ) -> AnswerT:
        """Needs no `timeout` as a rule: the connection's thread kills a bridge that hangs."""
        name = request.call_name()
        body = to_json(Envelope(args=request, scope=scope, guarded=guarded, deadline=deadline))
        connection = self._connection(timeout)
        try:
            connection.request("POST", f"/{name}", body, {"Authorization": f"Bearer {self._token}"})
            reply: Reply = json.loads(connection.getresponse().read())
        except (OSError, HTTPException, ValueError):
            connection.close()
            raise BridgeError(ErrorCode.CRASHED, "The bot's Node process ended or froze.") from None
        self._idle.append(connection)
        self.event_count = max(self.event_count, reply["events"])
        self.clock.note(reply["clock"])
        if reply["error"]:
            error = _FAILURE.validate_python(reply["error"])
            raise BridgeError(error.code, error.message, error.death)
        try:
            return request.read_answer(reply["value"])
        except ValidationError as invalid:
            message = f"The bridge gave an invalid answer to `{name}`."
            raise BridgeError(ErrorCode.INTERNAL_ERROR, message) from invalid

    def close(self) -> None:
        """Closing its stdin makes the bot leave the game."""
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        self._process.kill()
        self._process.wait()
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    def _connection(self, timeout: float | None) -> HTTPConnection:
        try:
            connection = self._idle.pop()
        except IndexError:
            return HTTPConnection("127.0.0.1", self._port, timeout)
        connection.timeout = timeout
        if connection.sock:
            connection.sock.settimeout(timeout)
        return connection

    def _write_line(self, line: str) -> None:
        with suppress(OSError, ValueError):
            print(line, file=self._process.stdin, flush=True)

    def _copy_log(self) -> None:
        assert self._process.stderr
        with self._process.stderr as lines:
            for line in lines:
                self._last_lines.append(line.strip())
                log.info("node: %s", line.rstrip())
