"""Starts a trial's process, and follows it to its verdict."""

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

from pydantic import ValidationError

from minefleet.local import toolchain
from minefleet.local.home import Home
from minefleet.local.processes import Child, end, module_command
from minefleet.local.stopping import shut_down
from minefleet.models.state import Record

from ..records import Claim, Detail, TrialVerdict, Usage

PULSE_SECONDS = 1
_SILENCE_SECONDS = 600
"""Every step of a set-up has a shorter limit of its own."""
_STOPPING_SECONDS = 30


class TrialRequest(Record):
    settings: dict[str, Any]
    claim: Claim
    home: Path
    money_left: float | None
    versions: dict[str, str]
    given_at: float


class TrialUpdate(Record):
    usage: Usage | None = None
    verdict: TrialVerdict | None = None
    detail: Detail = Detail()


class TrialProcess:
    def __init__(self, scratch: Path, log: Path) -> None:
        self._home = Home(scratch)
        self._log = log
        self._usage = Usage()
        self._last = TrialUpdate()
        self._heard = time.monotonic()

    def run(
        self,
        settings: dict[str, Any],
        claim: Claim,
        money_left: float | None,
        variables: Mapping[str, str],
        heartbeat: Callable[[Usage], str | None],
    ) -> tuple[TrialVerdict, Detail]:
        """`heartbeat` is called every second, and returns a reason to stop if there is one."""
        self._clear()
        own_task = [task for task in settings["tasks"] if task["name"] == claim.slot.task]
        order = TrialRequest(
            settings=settings | {"tasks": own_task},
            claim=claim,
            home=self._home.path,
            money_left=money_left,
            versions=_node_versions(),
            given_at=time.time(),
        )
        # The trial has a Redis of its own, and its policy no business with the experiment's.
        env = {name: value for name, value in os.environ.items() if name != "MINEFLEET_REDIS_URL"}
        command = module_command("minefleet.orchestrator.experiments.execution.trial")
        child = Child(command, self._log, env=env | dict(variables), answers=True)
        child.tell(order.model_dump_json() + "\n")
        try:
            reason = self._follow(child, heartbeat)
        finally:
            end([child.id], 0)
            child.close()
        verdict = self._last.verdict or self._without_verdict(child, reason)
        self._clear(keep_logs_as=claim.token if verdict.outcome == "lost" else None)
        return verdict, self._last.detail

    def _follow(self, child: Child, heartbeat: Callable[[Usage], str | None]) -> str | None:
        reader = threading.Thread(target=self._read, args=(child,), daemon=True)
        reader.start()
        reason, give_up = None, float("inf")
        while time.monotonic() < min(give_up, self._heard + _SILENCE_SECONDS):
            reader.join(PULSE_SECONDS)
            if not reader.is_alive() or (not child.alive and time.monotonic() > self._heard + 5):
                break
            if (request := heartbeat(self._usage)) and not reason:
                reason, give_up = request, time.monotonic() + _STOPPING_SECONDS
                child.tell(f"{reason}\n")
        return reason

    def _read(self, child: Child) -> None:
        assert child.process.stdout
        for line in child.process.stdout:
            # A kill can cut a line short.
            with suppress(ValidationError):
                self._last, self._heard = TrialUpdate.model_validate_json(line), time.monotonic()
                self._usage = self._last.usage or self._usage
                if self._last.verdict:
                    return

    def _without_verdict(self, child: Child, reason: str | None) -> TrialVerdict:
        usage = self._usage.model_dump()
        if reason:
            return TrialVerdict(**usage, outcome="stopped", code=reason, message="It was stopped.")
        how = f"ended with status {child.process.returncode}"
        how = "hung" if time.monotonic() - self._heard > _SILENCE_SECONDS else how
        message = f"The trial's process {how}. See {self._log.name} among the runner's logs."
        return TrialVerdict(**usage, outcome="lost", code="trial_crashed", message=message)

    def _clear(self, keep_logs_as: str | None = None) -> None:
        """Also ends what a killed trial has left running."""
        shut_down(self._home)
        if keep_logs_as:
            with suppress(OSError):
                shutil.move(self._home.path / "logs", self._log.parent / f"lost-{keep_logs_as}")
        shutil.rmtree(self._home.path, ignore_errors=True)


@cache
def _node_versions() -> dict[str, str]:
    packages = json.loads((toolchain.bridge_directory() / "package.json").read_text())
    node = toolchain.version_of(toolchain.require(toolchain.NODE)) or ()
    return {"node": ".".join(map(str, node)), "mineflayer": packages["dependencies"]["mineflayer"]}
