"""Cancels many jobs at once: one script halts them all, and their records follow in chunks."""

import json
from collections.abc import Collection, Sequence
from functools import partial

from minefleet.store.database import Database, Store
from minefleet.store.jobs import CHUNK, NOT_STARTED, JobSpec, JobStore, memory_entry
from minefleet.store.retry import until_answered


class BulkCancellation(Store):
    def __init__(self, database: Database, jobs: JobStore) -> None:
        super().__init__(database)
        self._jobs = jobs

    def withdraw(
        self, bots: Sequence[str], only: Collection[str] | None = None, *, retire: bool = False
    ) -> dict[str, list[str]]:
        """Stops these bots' running jobs and empties their queues, or does so for `only` these ids.

        Returns each bot's ids in their order. With `retire`, the bots leave the fleet in the same
        step. Call `complete` next.
        """
        keys = self._keys
        places = [
            (bot, keys.queue(bot), keys.running(bot), keys.cancellations(bot)) for bot in bots
        ]
        meant = None if only is None else dict.fromkeys(only, True)
        arguments = [keys.job(""), json.dumps(places), json.dumps(meant), int(retire)]
        found = self._database.script("withdraw", [keys.withdrawn, keys.roster], arguments)
        return {bot: list(ids) for bot, ids in json.loads(found).items()}

    def complete(self) -> None:
        """Ends every withdrawn job as cancelled, also those of a client that died halfway."""
        keys, redis = self._keys, self._redis
        outcome = NOT_STARTED.model_dump_json(exclude={"success"})
        facts = NOT_STARTED.model_dump(mode="json")
        while ids := redis.lrange(keys.withdrawn, 0, CHUNK - 1):
            texts = [fields["order"] for fields, _ in self._jobs.fields(ids) if fields]
            orders = list(map(JobSpec.model_validate_json, texts))
            ends = [(o.id, o.bot, o.action_type, *memory_entry(o, facts)) for o in orders]
            shared = self._jobs.shared({order.bot for order in orders})
            arguments = [shared, outcome, json.dumps(ids), json.dumps(ends)]
            script = self._database.script
            until_answered(
                partial(script, "cancel_withdrawn", [keys.withdrawn, keys.counters], arguments)
            )
