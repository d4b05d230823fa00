"""Lists jobs by bot, status and time. `scripts/_history.lua` writes the lists."""

import heapq
import json
from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import datetime
from graphlib import TopologicalSorter
from itertools import islice

from minefleet.models.results import Status
from minefleet.store.database import Database, Store
from minefleet.store.jobs import CHUNK, JobRecord, JobStore, chunks

_FIRST_STRETCH = 100
_LONGEST_STRETCH = 5000


class History(Store):
    def __init__(self, database: Database, jobs: JobStore) -> None:
        super().__init__(database)
        self._jobs = jobs

    def newest(
        self,
        bot: str | None,
        statuses: Collection[Status],
        since: datetime | None,
        limit: int | None,
        before: JobRecord | None = None,
    ) -> list[JobRecord]:
        """The latest submitted first. `since` leaves out the jobs that ended before it.

        Call `catch_up` first, and before reading `before`.
        """
        longest = float(self._redis.hget(self._keys.history(), "longest") or 0)
        lines = self._lines(bot, statuses, since.timestamp() if since else 0, longest, before)
        found: list[JobRecord] = []
        while page := list(
            islice(lines, min(CHUNK, CHUNK if limit is None else limit - len(found)))
        ):
            records = self._jobs.settled([line.split()[2] for line, _ in page])
            expired = self._redis.pipeline(transaction=False)
            for (line, key), record in zip(page, records, strict=True):
                # An id of the caller's own may have been used again after its record expired.
                if record is None or not line.startswith(record.position):
                    expired.zrem(key, line)
                elif record.result.status in statuses:
                    found.append(record)
            expired.execute()
        return found

    def catch_up(self) -> None:
        """Enters the jobs of an earlier minefleet, which kept no lists.

        Every version counts the jobs that it ends, so a change in the difference between that count
        and the history's own shows that an earlier version has been at work.
        """
        reads = self._redis.pipeline().hgetall(self._keys.counters)
        counters, notes = reads.hgetall(self._keys.history()).execute()
        ended = sum(int(count) for name, count in counters.items() if name.startswith("jobs:"))
        difference = str(ended - int(notes.get("ended", 0)))
        if notes.get("caught_up") != difference:
            keys = [self._keys.history(), self._keys.unmet]
            for chunk in chunks(self._every_job()):
                self._database.script("relist", keys, [self._keys.job(""), json.dumps(chunk)])
            self._redis.hset(self._keys.history(), "caught_up", difference)

    def _every_job(self) -> list[tuple[str, str, int]]:
        """Its id, its bot and its place among the jobs that were submitted with it."""
        prefix = self._keys.job("")
        keys = set(self._redis.scan_iter(f"{prefix}*", count=10 * CHUNK))
        together: dict[str, dict[str, list[str]]] = defaultdict(dict)
        bots = {}
        for fields, _ in self._jobs.fields([key.removeprefix(prefix) for key in keys]):
            if fields:
                order = json.loads(fields["order"])
                together[fields["submitted_at"]][order["id"]] = order.get("after", [])
                bots[order["id"]] = order["bot"]
        # In a job file each job waits for the one before it of its bot, which gives their order.
        return [
            (job_id, bots[job_id], place)
            for after in together.values()
            for place, job_id in enumerate(
                TopologicalSorter(after).static_order() if len(after) > 1 else after, 1
            )
            if job_id in after
        ]

    def _lines(
        self,
        bot: str | None,
        statuses: Collection[Status],
        since: float,
        longest: float,
        before: JobRecord | None,
    ) -> Iterator[tuple[str, str]]:
        """Each with the key of its list."""
        earliest = f"[{max(0, since - longest - 1):010.0f}"
        lists = {self._keys.history(one, bot): earliest if one.final else "-" for one in statuses}
        below, stretch = f"({before.position}" if before else "+", _FIRST_STRETCH
        while True:
            # One transaction, so that a job that moves between two lists is in exactly one.
            reads = self._redis.pipeline()
            for key, lowest in lists.items():
                reads.zrevrangebylex(key, below, lowest, 0, stretch)
            pages = zip(lists, reads.execute(), strict=True)
            tagged = [[(line, key) for line in page] for key, page in pages]
            merged = list(islice(heapq.merge(*tagged, reverse=True), stretch))
            for line, key in merged:
                if len(words := line.split()) == 3 or float(words[3]) >= since:
                    yield line, key
            if len(merged) < stretch:
                return
            below = f"({' '.join(merged[-1][0].split()[:3])}"
            stretch = min(4 * stretch, _LONGEST_STRETCH)
