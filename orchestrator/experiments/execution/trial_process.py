"""Gives a trial's process its order, and follows it to its verdict."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from minefleet.local.home import ProcessId
from minefleet.local.processes import Child, end
from minefleet.models.state import Record

from ..records import Claim, Detail, TrialVerdict, Usage

READY = "ready"
"""The fork server's line after a trial's process has ended as it should."""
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
    runner: ProcessId
    """The fleet ends with this process."""


class TrialUpdate(Record):
    usage: Usage | None = None
    verdict: TrialVerdict | None = None
    detail: Detail = Detail()


class TrialProcess:
    def __init__(self, child: Child, log: Path) -> None:
        self._child = child
        self._log = log
        self._usage = Usage()
        self._last = TrialUpdate()
        self._heard = time.monotonic()
        self._is_ready = False

    def run(
        self, order: TrialRequest, heartbeat: Callable[[Usage], str | None]
    ) -> tuple[TrialVerdict, Detail]:
        """Leaves the fork server running only if it can take another order."""
        child, reason = self._child, None
        child.tell(order.model_dump_json() + "\n")
        try:
            reason = self._follow(child, heartbeat)
        finally:
            # It might take a reason that came too late for its next order.
            if reason or not self._is_ready:
                end([child.id], 0)
                child.close()
        return self._last.verdict or self._without_verdict(child, reason), self._last.detail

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
            if line.strip() == READY:
                self._is_ready = True
                return
            # A kill can cut a line short.
            with suppress(ValidationError):
                self._last, self._heard = TrialUpdate.model_validate_json(line), time.monotonic()
                self._usage = self._last.usage or self._usage

    def _without_verdict(self, child: Child, reason: str | None) -> TrialVerdict:
        usage = self._usage.model_dump()
        if reason:
            return TrialVerdict(**usage, outcome="stopped", code=reason, message="It was stopped.")
        how = f"ended with status {child.process.returncode}"
        how = "hung" if time.monotonic() - self._heard > _SILENCE_SECONDS else how
        message = f"The trial's process {how}. See {self._log.name} among the runner's logs."
        return TrialVerdict(**usage, outcome="lost", code="trial_crashed", message=message)
