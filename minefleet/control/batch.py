"""One job for each of several bots, all at once."""

import time
from collections.abc import Mapping
from contextlib import suppress

from minefleet.actions.base import Action
from minefleet.control.errors import RequestTimeout
from minefleet.errors import MinefleetError, StillRunning
from minefleet.fleet import Fleet
from minefleet.job import Job
from minefleet.models.results import Result

_TRIES = 3
_STOPPING_SECONDS = 15


def run_round(
    fleet: Fleet,
    actions: Mapping[str, Action],
    timeout: float,
    *,
    cut_short: bool = False,
    deadlines: Mapping[str, float] | None = None,
) -> dict[str, Result]:
    """After `timeout` seconds what is left is cancelled. That is an error unless `cut_short`.

    `deadlines` are in game seconds, and replace those of the actions.
    """
    give_up = time.monotonic() + timeout
    jobs: dict[str, Job] = {}
    results: dict[str, Result] = {}
    try:
        for _ in range(_TRIES):
            # A job that met a dead bridge before it began has done nothing, and may be sent again.
            due = [bot for bot in actions if bot not in results or not _began(results[bot])]
            if due:
                jobs |= fleet.submit_together({bot: actions[bot] for bot in due}, deadlines)
            for bot in due:
                results[bot] = jobs[bot].wait(max(0, give_up - time.monotonic()))
    except BaseException as error:
        for job in jobs.values():
            with suppress(MinefleetError):
                job.cancel()
        if not isinstance(error, StillRunning):
            raise
        with suppress(StillRunning):
            results = {bot: job.wait(_STOPPING_SECONDS) for bot, job in jobs.items()}
            if cut_short:
                return results
        raise RequestTimeout(
            f"No answer from {', '.join(actions)} within {timeout:g} s, so the work was cancelled. "
            "Raise request_timeout, or see `minefleet status`."
        ) from None
    return results


def _began(result: Result) -> bool:
    return result.data.get("began") is not False


def explained(result: Result) -> str:
    return f"{result.message} {result.suggestion or ''}".strip()
