"""A Celery worker that plays one trial at a time.

Started as a module with its name, a scratch folder and its trials' log. Each line on its stdin
gives the environment variables of some experiments, and it stops when its stdin closes.
"""

import json
import logging
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from kombu.exceptions import OperationalError
from redis import RedisError

from minefleet.fleet import locate
from minefleet.local.processes import LOG_FORMAT
from minefleet.store.broker import celery_app, forget_unacknowledged
from minefleet.store.consuming import consume
from minefleet.store.database import Database
from minefleet.store.retry import retry_redis

from ..records import Claim, Detail, Slot, TrialVerdict, Usage
from ..store import LEASE_SECONDS, ExperimentStore
from .dispatch import QUEUE, TASK, dispatch
from .trial_launcher import TrialLauncher

log = logging.getLogger("minefleet.runner")

_TEND_SECONDS = 0.5


class TrialNotScored(Exception):
    """Makes Flower show the trial as failed. A policy's failure is a trial that went well."""


class TrialRunner:
    def __init__(self, database: Database, name: str, scratch: Path, trial_log: Path) -> None:
        self._store = ExperimentStore(database)
        self._name = name
        self._launcher = TrialLauncher(scratch, trial_log)
        self._app = celery_app(database.url, database.keys.fleet, f"runner.{name}")
        self._variables: dict[str, dict[str, str]] = {}
        self._is_stopping = False
        self._renewed = 0.0

    def serve(self) -> None:
        def trial(experiment: str, task: str, condition: str, seed: int, repeat: int) -> str:
            return self._play(experiment, Slot(task, condition, seed, repeat))

        self._app.task(name=TASK, throws=(TrialNotScored,))(trial)
        self._variables |= json.loads(sys.stdin.readline() or "{}")
        threading.Thread(target=self._listen, daemon=True).start()
        retry_redis(self._recover, lambda: self._is_stopping)
        threading.Thread(target=self._tend, daemon=True).start()
        consume(self._app, self._name, QUEUE, self._stop)
        self._launcher.close()
        with suppress(RedisError):
            self._store.announce(self._name, leaving=True)

    def _play(self, name: str, slot: Slot) -> str:
        # Not repeated: if the reply is lost, the claim lapses like a dead runner's.
        if self._is_stopping or not (taken := self._store.claim(name, slot, self._name)):
            return "It does not need to run now."
        claim, state = taken
        self._renewed = time.monotonic()
        try:
            verdict, detail = self._launcher.run(
                state.outline.settings,
                claim,
                state.money_left,
                self._variables.get(name, {}),
                partial(self._heartbeat, name, claim),
            )
        except Exception as error:
            log.exception("%s could not be run", slot)
            message = f"The runner {self._name} could not run it: {error}"
            verdict = TrialVerdict(outcome="lost", code="setup_failed", message=message)
            detail = Detail()
        finish = partial(self._store.finish, name, claim, verdict, detail)
        retry_redis(finish, lambda: self._is_stopping)
        told = " ".join(filter(None, (f"{verdict.outcome}:", verdict.code, verdict.message)))
        log.info("%s %s %s", name, slot, told)
        if not verdict.is_scored:
            raise TrialNotScored(told)
        return told

    def _heartbeat(self, name: str, claim: Claim, usage: Usage) -> str | None:
        if self._is_stopping:
            return "runner_stopped"
        try:
            reason = self._store.heartbeat(name, claim, usage)
        except RedisError:
            # Another runner may have the trial by now, and its server.
            return "cut_off" if time.monotonic() - self._renewed > LEASE_SECONDS else None
        self._renewed = time.monotonic()
        return reason

    def _recover(self) -> None:
        """The last runner of this name is gone, so its trial need not wait out the lease."""
        forget_unacknowledged(self._store.database, f"runner.{self._name}")
        for state in self._store.states():
            if any(claim.runner == self._name for claim in state.control.claims):
                self._store.release_claims(state, self._name)

    def _tend(self) -> None:
        while not self._is_stopping:
            try:
                self._store.announce(self._name)
                dispatch(self._store, self._app)
                self._launcher.tidy()
            except (RedisError, OperationalError) as error:
                log.warning("Redis does not answer: %s", error)
                time.sleep(2)
            except Exception:
                log.exception("No trials could be sent")
                time.sleep(10)
            time.sleep(_TEND_SECONDS)

    def _listen(self) -> None:
        for line in sys.stdin:
            self._variables |= json.loads(line)
        self._stop()
        os.kill(os.getpid(), signal.SIGTERM)

    def _stop(self) -> None:
        self._is_stopping = True


def main() -> None:
    logging.basicConfig(level=logging.INFO, format=LOG_FORMAT)
    name, scratch, trial_log = sys.argv[1:]
    TrialRunner(Database(*locate()), name, Path(scratch), Path(trial_log)).serve()
    # Python would wait for the thread that reads stdin to let go of it.
    os._exit(0)


if __name__ == "__main__":
    main()
