"""Gives each trial a fresh process, and a fleet whose processes may be warm."""

import json
import os
import shutil
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from minefleet.local import toolchain
from minefleet.local.home import Home
from minefleet.local.processes import Child, end, identify, module_command
from minefleet.local.stopping import shut_down

from ..records import Claim, Detail, TrialVerdict, Usage
from .trial_process import TrialProcess, TrialRequest
from .trial_spec import TrialSpec
from .warm_fleets import WarmFleets, discard

_IDLE_SECONDS = 10


class TrialLauncher:
    """Runs one trial after another. It keeps their fleets, and the process that forks them."""

    def __init__(self, scratch: Path, log: Path) -> None:
        self._fleets = WarmFleets(scratch)
        self._log = log
        self._forkserver: tuple[Mapping[str, str], Child] | None = None
        self._lock = threading.Lock()
        self._used_at = time.monotonic()

    def run(
        self,
        settings: dict[str, Any],
        claim: Claim,
        money_left: float | None,
        variables: Mapping[str, str],
        heartbeat: Callable[[Usage], str | None],
    ) -> tuple[TrialVerdict, Detail]:
        """`heartbeat` is called every second, and returns a reason to stop if there is one."""
        given_at = time.time()
        own_task = [task for task in settings["tasks"] if task["name"] == claim.slot.task]
        settings = settings | {"tasks": own_task}
        spec = TrialSpec.of(settings, claim.slot, money_left)
        # A warm fleet's workers keep the variables that they started with.
        needs = (spec.fleet_needs, frozenset(variables.items())) if spec.fleet_needs else None
        with self._lock:
            home = self._fleets.take(needs)
            order = TrialRequest(
                settings=settings,
                claim=claim,
                home=home.path,
                money_left=money_left,
                versions=_node_versions(),
                given_at=given_at,
                runner=identify(os.getpid()),
            )
            process = TrialProcess(self._forkserver_with(variables), self._log)
            verdict, detail = process.run(order, heartbeat)
            if verdict.is_scored and needs:
                self._fleets.keep(needs, home)
            else:
                self._discard(home, keep_logs_as=claim.token if verdict.outcome == "lost" else None)
            self._used_at = time.monotonic()
        return verdict, detail

    def tidy(self) -> None:
        """Frees the processes when no trial has come for a while."""
        if not self._lock.locked() and time.monotonic() - self._used_at > _IDLE_SECONDS:
            self.close()

    def close(self) -> None:
        with self._lock:
            self._end_forkserver()
            self._fleets.close()

    def _forkserver_with(self, variables: Mapping[str, str]) -> Child:
        if self._forkserver and self._forkserver[0] == variables and self._forkserver[1].alive:
            return self._forkserver[1]
        self._end_forkserver()
        # The trial has a Redis of its own, and its policy no business with the experiment's.
        env = {name: value for name, value in os.environ.items() if name != "MINEFLEET_REDIS_URL"}
        env |= {"PYTHONHASHSEED": "0", **variables}
        command = module_command("minefleet.orchestrator.experiments.execution.trial_forkserver")
        self._forkserver = variables, Child(command, self._log, env=env, answers=True)
        return self._forkserver[1]

    def _end_forkserver(self) -> None:
        if self._forkserver:
            (_, child), self._forkserver = self._forkserver, None
            end([child.id], 0)
            child.close()

    def _discard(self, home: Home, keep_logs_as: str | None) -> None:
        shut_down(home)
        if keep_logs_as:
            with suppress(OSError):
                shutil.move(home.path / "logs", self._log.parent / f"lost-{keep_logs_as}")
        discard(home)


@cache
def _node_versions() -> dict[str, str]:
    packages = json.loads((toolchain.bridge_directory() / "package.json").read_text())
    node = toolchain.version_of(toolchain.require(toolchain.NODE)) or ()
    return {"node": ".".join(map(str, node)), "mineflayer": packages["dependencies"]["mineflayer"]}
