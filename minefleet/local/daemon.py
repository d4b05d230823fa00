"""What the supervisor of a fleet and the daemon of the experiments share.

A daemon owns a home: it starts child processes, records them there, and restarts those that die.
It reads its request as one line on stdin, and answers with one line on stdout once it is up.
"""

import json
import logging
import os
import secrets
import signal
import subprocess
import sys
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from minefleet.errors import BadInput, MinefleetError, SetupError
from minefleet.local.home import Home, ProcessId
from minefleet.local.process_group import ProcessGroup
from minefleet.local.processes import (
    LOG_FORMAT,
    Child,
    free_port,
    identify,
    last_line,
    module_command,
)
from minefleet.local.redis_server import redis_url, start_redis
from minefleet.local.stopping import end_parts

log = logging.getLogger("minefleet.supervisor")


class Daemon(ABC):
    def __init__(self, home: Home, name: str, url: str | None, group: ProcessGroup) -> None:
        """Without a `url`, it starts a Redis of its own."""
        logging.basicConfig(level=logging.INFO, format=LOG_FORMAT)
        self.stopping = threading.Event()
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            signal.signal(number, lambda *_: self.stopping.set())
        self._home, self._name, self._url, self._group = home, name, url or "", group
        self._id = identify(os.getpid())
        self._record = self._saved = home.read()
        self._ports = dict(self._record.ports)
        self._passwords = dict(self._record.passwords)

    def run(self) -> None:
        """Call with the home's lock held."""
        try:
            end_parts(self._record.processes)
            self._start()
            answer(None)
            while not self.stopping.wait(0.2):
                self._tend()
        except (MinefleetError, OSError) as error:
            log.error("%s", error)
            answer(error)
        finally:
            self._stop()
            end_parts(self._processes())
            self._group.close()
            self._home.write(self._record.but(processes={}))

    @abstractmethod
    def _start(self) -> None: ...

    @abstractmethod
    def _tend(self) -> None:
        """Called five times a second, until `stopping` is set."""

    @abstractmethod
    def _stop(self) -> None:
        """Called before the remaining processes are ended."""

    def _start_redis(self) -> None:
        if not self._url:
            access = self._port("redis"), self._password("redis")
            self._url, data = redis_url(*access), self._home.path / "redis"
            self._add("redis", partial(start_redis, data, self._home.log("redis"), *access))

    def _add(self, name: str, start: Callable[[], Child]) -> None:
        self._group.add(name, start)
        self._save()

    def _run(self, name: str, module: str, *arguments: str, answers: bool = False) -> Child:
        command = module_command(f"minefleet.{module}", *arguments)
        return Child(command, self._home.log(name), env=self._environment(), answers=answers)

    def _environment(self) -> dict[str, str]:
        return os.environ | {"MINEFLEET_REDIS_URL": self._url, "MINEFLEET_NAME": self._name}

    def _password(self, name: str, size: int = 24) -> str:
        return self._passwords.setdefault(name, secrets.token_hex(size))

    def _port(self, name: str, fixed: int = 0) -> int:
        last = self._ports.pop(name, 0)
        port = free_port(fixed or last)
        if fixed and port != fixed:
            raise BadInput(f"Port {fixed} is not free for {name}. Choose another, or 0 for any.")
        while port in self._ports.values():
            port = free_port()
        self._ports[name] = port
        return port

    def _processes(self) -> dict[str, ProcessId]:
        return self._group.ids()

    def _save(self, **changes: Any) -> None:
        before = self._record.failing
        self._record = self._record.but(
            name=self._name,
            redis_url=self._url,
            ports=dict(self._ports),
            passwords=dict(self._passwords),
            processes={"supervisor": self._id, **self._processes()},
            failing={
                name: before.get(name) or last_line(self._home.log(name))
                for name in self._group.failing()
            },
        ).but(**changes)
        if self._record != self._saved:
            self._home.write(self._record)
            self._saved = self._record


def answer(error: Exception | None) -> None:
    with suppress(BrokenPipeError):
        reply = {"error": str(error), "bad_input": isinstance(error, BadInput)} if error else {}
        os.write(sys.stdout.fileno(), json.dumps(reply).encode() + b"\n")


def spawn(module: str, log_file: Path) -> "subprocess.Popen[str]":
    """In a session of its own, so that it can outlive the terminal."""
    with log_file.open("a") as errors:
        return subprocess.Popen(
            module_command(module),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            text=True,
            start_new_session=True,
        )


def ask(daemon: "subprocess.Popen[str]", request: str, what: str, log_file: Path) -> None:
    """Returns once the daemon is up, or raises the error that stopped it."""
    assert daemon.stdin and daemon.stdout
    with suppress(BrokenPipeError):
        print(request, file=daemon.stdin, flush=True)
    if not (line := daemon.stdout.readline()):
        raise SetupError(f"{what} did not start: {last_line(log_file)}. The log is {log_file}.")
    if reply := json.loads(line):
        raise (BadInput if reply["bad_input"] else SetupError)(reply["error"])
