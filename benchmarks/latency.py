"""A job's round trip beside a bare Celery task's, the gap between jobs, and `minefleet status`."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path

from _shared import HERE, fresh_fleet, percentile

from minefleet import Fleet

ROUNDS, PER_ROUND = 10, 100
OBSERVE = {"action_type": "observe"}


def milliseconds(call: Callable[[], object]) -> float:
    began = time.perf_counter()
    call()
    return 1000 * (time.perf_counter() - began)


def round_trips(fleet: Fleet) -> None:
    """All use the fleet's Redis, which syncs every write to disk. They take turns."""
    os.environ["BARE_REDIS_URL"] = fleet.status().redis_url
    from _bare_celery import TASKS

    calls = {
        "bare Celery no-op": lambda: TASKS["app"].delay().get(60),
        "the same with late acks and events": lambda: TASKS["watched"].delay().get(60),
        "observe job": lambda: fleet.submit("alice", OBSERVE).wait(),
    }
    times: dict[str, list[float]] = {name: [] for name in calls}
    options = ["-P", "threads", "-c", "1", "--without-mingle", "--without-gossip"]
    with ExitStack() as workers:
        for app in TASKS:
            celery = [sys.executable, "-m", "celery", "-q", "-A", f"_bare_celery:{app}"]
            command, quiet = [*celery, "worker", "-n", app, *options], subprocess.DEVNULL
            worker = subprocess.Popen(command, cwd=HERE, stdout=quiet, stderr=quiet)
            workers.callback(workers.enter_context(worker).terminate)
        for turn in range(ROUNDS + 1):
            for name, call in calls.items():
                measured = [milliseconds(call) for _ in range(PER_ROUND)]
                times[name] += measured if turn else []
    for name, measured in times.items():
        print(
            f"{name}: p50 {percentile(measured, 50):.1f} ms, p99 {percentile(measured, 99):.1f} ms"
        )
    peer, watched, ours = (percentile(measured, 50) for measured in times.values())
    print(f"observe takes {ours / peer:.2f} times the no-op, {ours / watched:.2f} times the other")
    ran = [fleet.submit("alice", OBSERVE).wait() for _ in range(PER_ROUND)]
    spans = [(one.finished_at - one.started_at).total_seconds() for one in ran]
    print(f"of which from its claim to its result: p50 {1000 * percentile(spans, 50):.1f} ms")


def gaps(fleet: Fleet) -> None:
    results = [job.wait() for job in reversed(fleet.submit_all([OBSERVE] * 500, "alice"))][::-1]
    between = [
        1000 * (later.started_at - sooner.finished_at).total_seconds()
        for sooner, later in pairwise(results[100:])
        if later.started_at and sooner.finished_at
    ]
    p50, p99 = percentile(between, 50), percentile(between, 99)
    print(f"gap between jobs: p50 {p50:.1f} ms ({p50 / 50:.2f} of a tick), p99 {p99:.1f} ms")


def status(home: Path) -> None:
    env = os.environ | {"MINEFLEET_HOME": str(home)}
    medians = [
        statistics.median(
            milliseconds(
                lambda c=command: subprocess.run(c, env=env, capture_output=True, check=True)
            )
            for _ in range(11)
        )
        for command in (
            [Path(sys.executable).with_name("minefleet"), "status"],
            [sys.executable, "-c", ""],
        )
    ]
    print(f"minefleet status: {medians[0]:.0f} ms; an empty Python program: {medians[1]:.0f} ms")


def main() -> None:
    with fresh_fleet() as (fleet, home):
        round_trips(fleet)
        gaps(fleet)
        status(home)


if __name__ == "__main__":
    main()
