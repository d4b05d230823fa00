"""The runners of one machine."""

import json
import os
import socket
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from minefleet.local.process_group import ProcessGroup
from minefleet.local.processes import Child, module_command

MAX_RUNNERS = 256
_RUNNER = "minefleet.orchestrator.experiments.execution.runner"

Variables = Mapping[str, Mapping[str, str]]
"""For each experiment, the environment variables that its trials get."""


class RunnerPool:
    def __init__(
        self, parts: ProcessGroup, redis_url: str, fleet: str, mark: str, scratch: Path, logs: Path
    ) -> None:
        """`mark` tells them from other runners on this host."""
        self._children: dict[int, Child] = {}
        self._parts = parts
        self._env = os.environ | {"MINEFLEET_REDIS_URL": redis_url, "MINEFLEET_NAME": fleet}
        self._mark = mark
        self._scratch = scratch
        self._logs = logs
        self._variables: dict[str, Mapping[str, str]] = {}

    def grow_to(self, count: int) -> None:
        for number in range(len(self._children) + 1, count + 1):
            self._parts.add(f"runner-{number}", partial(self._start, number))

    def share(self, variables: Variables) -> None:
        self._variables |= variables
        for child in self._children.values():
            if child.alive:
                child.tell(json.dumps(variables) + "\n")

    def _start(self, number: int) -> Child:
        name = f"runner-{number}.{self._mark}@{socket.gethostname()}"
        places = self._scratch / str(number), self._logs / f"trials-{number}.log"
        command = module_command(_RUNNER, name, *map(str, places))
        self._children[number] = Child(command, self._logs / f"runner-{number}.log", env=self._env)
        self._children[number].tell(json.dumps(self._variables) + "\n")
        return self._children[number]
