"""Runs `minefleet` commands against a home of the test's own."""

import io
import json
import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest.mock import patch

import psutil

from minefleet import Fleet
from minefleet.local.home import Home
from minefleet.local.launch import shut_down
from minefleet.local.processes import end, free_port
from minefleet.local.redis_server import redis_url, start_redis
from minefleet.models.settings import DEFAULT_FLEET, BotSettings
from minefleet.orchestrator import application
from minefleet.store.database import Database
from minefleet.store.roster import Roster

ROOT = Path(__file__).parents[2]
SCRIPT = Path(sys.executable).with_name("minefleet")

_MARK = "STARTED_BY_TEST_IN"


@dataclass(frozen=True)
class Reply:
    status: int
    out: str
    err: str

    @property
    def json(self) -> Any:
        return json.loads(self.out)


class Shell:
    """A user's terminal in `folder`. Leaving it as a context manager ends what was started."""

    def __init__(self, folder: Path, **variables: str) -> None:
        self.folder = folder
        self.home = Home(folder / "home")
        inherited = {
            name: value
            for name, value in os.environ.items()
            if name == "MINEFLEET_CACHE" or not name.startswith(("MINEFLEET_", "FORCE_COLOR"))
        }
        self.env = inherited | {"MINEFLEET_HOME": str(self.home.path)} | variables
        self._started: list[subprocess.Popen[str]] = []

    def __call__(self, *words: object, status: int | None = 0) -> Reply:
        """Runs a command in this process, which saves starting a Python for each."""
        out, err = io.StringIO(), io.StringIO()
        with (
            patch.dict(os.environ, self.env, clear=True),
            redirect_stdout(out),
            redirect_stderr(err),
            _signal_handlers_kept(),
        ):
            try:
                application.run([*map(str, words)])
            except SystemExit as ended:
                reply = Reply(int(ended.code or 0), out.getvalue(), err.getvalue())
        return _checked(reply, status)

    def json(self, *words: object, status: int | None = 0) -> Any:
        return self(*words, "--json", status=status).json

    def console(self, command: str) -> str:
        return self("console", command).out.strip()

    def start(self, *words: object, **options: Any) -> "subprocess.Popen[str]":
        """Starts a command as a process of its own, in a group of its own as a shell would."""
        process = subprocess.Popen(
            [SCRIPT, *map(str, words)],
            cwd=self.folder,
            env=self.env | {_MARK: str(self.folder)},
            text=True,
            start_new_session=True,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options,
        )
        self._started.append(process)
        return process

    def run(self, *words: object, status: int | None = 0) -> Reply:
        return finish(self.start(*words), status)

    def connect(self) -> Fleet:
        with patch.dict(os.environ, self.env, clear=True):
            return Fleet.connect()

    def processes(self) -> list[psutil.Process]:
        """Every living descendant of what was started here, also one whose parent has gone."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.environ().get(_MARK) == str(self.folder):
                    found.append(process)
        return found

    def __enter__(self) -> "Shell":
        return self

    def __exit__(self, *_: object) -> None:
        for process in self._started:
            with process:
                process.terminate()
        shut_down(self.home)


def finish(process: "subprocess.Popen[str]", status: int | None = 0) -> Reply:
    out, err = process.communicate(timeout=240)
    return _checked(Reply(process.returncode, out or "", err or ""), status)


def read_until(stream: Any, wanted: str) -> str:
    """The lines of a process's output, up to the first that holds `wanted`."""
    text = ""
    for line in stream:
        text += line
        if wanted in line:
            return text
    raise AssertionError(f"The output ended without {wanted!r}:\n{text}")


@contextmanager
def empty_redis(folder: Path) -> Iterator[str]:
    port = free_port()
    server = start_redis(folder / "redis", folder / "redis.log", port, "redis-secret")
    try:
        yield redis_url(port, "redis-secret")
    finally:
        end([server.id], 5)
        server.close()


@contextmanager
def fleet_without_workers(folder: Path, *bots: str) -> Iterator[Shell]:
    """A Redis that knows these bots. Their jobs stay queued."""
    with empty_redis(folder) as url, Shell(folder, MINEFLEET_REDIS_URL=url) as shell:
        with closing(Database(url, DEFAULT_FLEET)) as database:
            database.create()
            for name in bots:
                Roster(database).enrol(BotSettings(name=name))
        yield shell


@contextmanager
def _signal_handlers_kept():
    """A command sets its own for the rest of its process, which here is the tests'."""
    before = {one: signal.getsignal(one) for one in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)}
    try:
        yield
    finally:
        for number, handler in before.items():
            if signal.getsignal(number) != handler:
                signal.signal(number, handler)


def _checked(reply: Reply, status: int | None) -> Reply:
    assert status in (None, reply.status), f"exit status {reply.status}\n{reply.out}\n{reply.err}"
    assert "Traceback" not in reply.err, reply.err
    return reply
