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
from typing import Any

from minefleet.errors import SetupError
from minefleet.local import toolchain

log = logging.getLogger("minefleet.bridge")

UNSTOPPABLE = 0
"""The scope of calls that no abort reaches."""

_READY_SECONDS = 60
# A small young generation halves an idle bot's memory.
_NODE_FLAGS = ("--max-semi-space-size=1", "--optimize-for-size", "--v8-pool-size=1")


class BridgeError(Exception):
    """A call ended before it was done. `code` says why: ABORTED, DIED, DISCONNECTED, CRASHED,
    DISTURBED, WINDOW_CLOSED, NOT_CONFIRMED or INTERNAL_ERROR."""

    def __init__(self, code: str, message: str, details: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.details = details or {}


class Bridge:
    """Calls may come from several threads at once."""

    def __init__(self) -> None:
        node, env = toolchain.node_command()
        self._process = subprocess.Popen(
            [node, *_NODE_FLAGS, toolchain.bridge_directory() / "bot" / "main.js"],
            # Each further arena of glibc's keeps megabytes that it has freed.
            env=env | {"MALLOC_ARENA_MAX": "1"},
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
        self._token = secrets.token_hex(24)
        self._port = 0
        self._idle: deque[HTTPConnection] = deque()
        self._last_lines: deque[str] = deque(maxlen=60)
        self._logger = threading.Thread(target=self._copy_log, daemon=True)
        self._logger.start()
        self._tell(json.dumps({"token": self._token}))

    def await_ready(self) -> None:
        assert self._process.stdout
        patience = threading.Timer(_READY_SECONDS, self._process.kill)
        patience.daemon = True
        patience.start()
        with self._process.stdout as answers:
            line = answers.readline()
        patience.cancel()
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
        self._tell("")

    def call(
        self,
        name: str,
        arguments: dict[str, Any] | None = None,
        *,
        scope: int = UNSTOPPABLE,
        guarded: bool = False,
        timeout: float | None = None,
    ) -> Any:
        """Needs no `timeout` as a rule: the connection's thread kills a bridge that hangs."""
        request = json.dumps({"scope": scope, "guarded": guarded, "args": arguments or {}})
        session = self._link(timeout)
        try:
            session.request("POST", f"/{name}", request, {"Authorization": f"Bearer {self._token}"})
            answer = json.loads(session.getresponse().read())
        except (OSError, HTTPException, ValueError):
            session.close()
            raise BridgeError("CRASHED", "The bot's Node process ended or froze.") from None
        self._idle.append(session)
        self.event_count = max(self.event_count, answer["events"])
        if error := answer.get("error"):
            raise BridgeError(**error)
        return answer["value"]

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

    def _link(self, timeout: float | None) -> HTTPConnection:
        try:
            session = self._idle.pop()
        except IndexError:
            return HTTPConnection("127.0.0.1", self._port, timeout)
        session.timeout = timeout
        if session.sock:
            session.sock.settimeout(timeout)
        return session

    def _tell(self, line: str) -> None:
        with suppress(OSError, ValueError):
            print(line, file=self._process.stdin, flush=True)

    def _copy_log(self) -> None:
        assert self._process.stderr
        with self._process.stderr as lines:
            for line in lines:
                self._last_lines.append(line.strip())
                log.info("node: %s", line.rstrip())
