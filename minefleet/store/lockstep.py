"""What a world in lockstep must wait for, apart from the jobs that are running."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from minefleet.models.state import Presence
from minefleet.store.database import Store
from minefleet.store.jobs import JobStore

_RESTING_MS = 2000


@dataclass
class Pending:
    starting: set[str] = field(default_factory=set)
    """Jobs whose turn has come, and that their workers have yet to start."""
    unattended: set[str] = field(default_factory=set)
    """Goals that no orchestrator has taken up yet."""
    thinking: set[str] = field(default_factory=set)
    resting: set[str] = field(default_factory=set)
    """Bots with a goal that wait for something to happen."""


class LockstepStore(Store):
    def set_resting(self, bot: str, is_resting: bool) -> None:
        """A thinking loop repeats this for as long as it waits."""
        if is_resting:
            self._redis.set(self._keys.resting(bot), 1, px=_RESTING_MS)
        else:
            self._redis.delete(self._keys.resting(bot))

    def pending(self, bots: Sequence[str], jobs: JobStore) -> Pending:
        keys, reads = self._keys, self._redis.pipeline()
        reads.smembers(keys.active_goals).hmget(keys.latest_goals, bots)
        for bot in bots:
            own = (keys.lease, keys.presence, keys.running, keys.loop_lease, keys.resting)
            reads.mget([key(bot) for key in own]).lindex(keys.queue(bot), 0)
        active, goals, *replies = reads.execute()
        pending = Pending()
        for bot, goal, own, head in zip(bots, goals, replies[::2], replies[1::2], strict=True):
            lease, presence, running, has_loop, is_resting = own
            if running or not (lease and _takes_jobs(presence)):
                continue
            if head:
                pending.starting |= {head} if _is_due(jobs, head) else set()
            elif goal in active and not has_loop:
                pending.unattended.add(f"{goal} {bot}")
            elif goal in active:
                (pending.resting if is_resting else pending.thinking).add(bot)
        return pending


def _takes_jobs(text: str | None) -> bool:
    presence = Presence.model_validate_json(text or "{}")
    return presence.phase == "online" and not presence.blocked and not presence.reflex


def _is_due(jobs: JobStore, job_id: str) -> bool:
    earlier = record.order.after if (record := jobs.get(job_id)) else ()
    return all(status is None or status.final for status in jobs.statuses(earlier))
