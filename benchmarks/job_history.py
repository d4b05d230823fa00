"""Lists jobs from a history of 1,000 finished ones, and from one of 100,000."""

import statistics
import time
from collections.abc import Callable
from functools import partial

from _shared import fleet_without_workers

from minefleet import Fleet, Status
from minefleet.models.results import Outcome

BOTS = [f"bot{number}" for number in range(10)]
REPEATS = 21


def fill(fleet: Fleet, count: int) -> tuple[str, str]:
    """The oldest 50 jobs fail, and the others are cancelled. Returns an early id, and the time."""
    store = fleet.stores.jobs
    for job in fleet.submit_all([{"action_type": "observe"}] * 50, "rare"):
        record = store.get(job.id)
        assert record
        store.finish(record.order, Outcome(status=Status.FAILED), expected=Status.QUEUED)
    early = ""
    for bot in BOTS:
        jobs = fleet.submit_all([{"action_type": "observe"}] * (count // len(BOTS)), bot)
        early = early or jobs[50].id
        fleet.stop(bot)
    return early, str(fleet.jobs(limit=1)[0].finished_at)


def seconds(call: Callable[[], object]) -> float:
    began = time.perf_counter()
    call()
    return time.perf_counter() - began


def main() -> None:
    with (
        fleet_without_workers("rare", *BOTS) as small,
        fleet_without_workers("rare", *BOTS) as large,
    ):
        queries = {}
        for fleet, count in ((small, 1000), (large, 100_000)):
            # The first listing on a store looks for jobs of an earlier version.
            fleet.jobs()
            early, last = fill(fleet, count)
            queries[count] = {
                "the latest 50": fleet.jobs,
                "the 50 that failed, which are the oldest": partial(fleet.jobs, status="failed"),
                "a bot whose 50 are the oldest": partial(fleet.jobs, "rare"),
                "a page at the far end": partial(fleet.jobs, before=early),
                "since the last ones ended": partial(fleet.jobs, since=last),
            }
        for name in queries[1000]:
            calls = [of_size[name] for of_size in queries.values()]
            assert [len(call()) for call in calls] == [50, 50], name
            pairs = [[seconds(call) for call in calls] for _ in range(REPEATS)]
            few, many = map(statistics.median, zip(*pairs, strict=True))
            print(f"{name}: {1000 * many:.1f} ms, {many / few:.2f} times that from 1,000")
        redis = large.database.redis
        redis.delete(*redis.scan_iter(f"{large.database.keys.history()}*", count=10_000))
        print(f"the first listing of a store that has no history: {seconds(large.jobs):.1f} s")


if __name__ == "__main__":
    main()
