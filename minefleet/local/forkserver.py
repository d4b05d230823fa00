"""Starts workers through the fork server in workers/runtime/forkserver.py."""

import json
import select
import time
from collections.abc import Callable
from pathlib import Path

import psutil

from minefleet.errors import SetupError
from minefleet.local.processes import Child, end, identify, is_alive

_ANSWER_SECONDS = 90


class ForkedWorker:
    """A worker. It is the forkserver's child, and outlives the forkserver."""

    def __init__(self, pid: int) -> None:
        self.started = time.monotonic()
        self.id = identify(pid)

    @property
    def alive(self) -> bool:
        return is_alive(self.id)

    def close(self) -> None:
        """It writes its own log, so there are no pipes to free."""


class ForkServer:
    def __init__(self, start: Callable[[], Child]) -> None:
        self._start = start
        self.parent = start()

    def fork(self, bot: str, log: Path) -> ForkedWorker:
        if not self.parent.alive:
            self.parent.close()
            self.parent = self._start()
        answers = self.parent.process.stdout
        assert answers
        self.parent.tell(json.dumps({"bot": bot, "log": str(log)}) + "\n")
        if select.select([answers], [], [], _ANSWER_SECONDS)[0] and (pid := answers.readline()):
            try:
                return ForkedWorker(int(pid))
            except psutil.NoSuchProcess:
                raise SetupError(f"The worker of {bot} ended at once. See {log}.") from None
        end([self.parent.id], 0)
        raise SetupError(f"The worker of {bot} did not start:\n{self.parent.last_words()}")
