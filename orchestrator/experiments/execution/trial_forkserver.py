"""Forks a process for each trial, so that a crash costs no other, and no trial repeats the imports.

It reads each order as one line on stdin. The trial writes one `TrialUpdate` per line on stdout, the
last with the verdict. It stops at a further line, which gives the reason, or when stdin closes.
"""

import gc
import logging
import os
import sys
import threading
from contextlib import suppress
from importlib import import_module
from typing import TextIO

from minefleet import tracing
from minefleet.local.processes import LOG_FORMAT

from .trial import Trial
from .trial_process import READY, TrialRequest, TrialUpdate
from .trial_spec import TrialSpec

_MODEL_POLICY = "minefleet.orchestrator.thinking.policies.model_policy"


def main() -> None:
    logging.basicConfig(level=logging.INFO, format=LOG_FORMAT)
    # A user's policy may print, or read its stdin.
    orders = os.fdopen(os.dup(0), encoding="utf-8")
    updates = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    tracing.preload()
    for line in orders:
        order = TrialRequest.model_validate_json(line)
        if TrialSpec.of(order.settings, order.claim.slot, None).condition.uses_model:
            # It takes seconds, which must not run on the policy's clock.
            import_module(_MODEL_POLICY)
        gc.freeze()
        if not (pid := os.fork()):
            _run(order, orders, updates)
        if status := os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]):
            sys.exit(status if status > 0 else 128 - status)
        with suppress(BrokenPipeError):
            print(READY, file=updates, flush=True)
    os._exit(0)


def _run(order: TrialRequest, orders: TextIO, updates: TextIO) -> None:
    def tell(update: TrialUpdate) -> None:
        try:
            print(update.model_dump_json(), file=updates, flush=True)
        except BrokenPipeError:
            trial.stop_reason = "runner_died"

    def listen() -> None:
        trial.stop_reason = orders.readline().strip() or "runner_died"

    trial = Trial(order, tell)
    threading.Thread(target=listen, daemon=True).start()
    trial.run()
    tracing.flush()
    sys.stdout.flush()
    sys.stderr.flush()
    # A policy that hangs may have left a thread behind.
    os._exit(0)


if __name__ == "__main__":
    main()
