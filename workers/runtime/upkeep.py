"""What a bot does for itself between and during jobs. Unlike a reflex, danger interrupts it."""

from collections.abc import Callable

from minefleet.plugins import Failure

from ..bot.wire import Threat
from ..context import JobContext
from ..skills.inventory import armour, eating
from ..skills.survival import night, recovery

_BUSY_SECONDS = 3600
"""While a need is being seen to, it must not interrupt that."""

NEEDS: dict[str, tuple[Callable[[JobContext, Threat], str | None], float]] = {
    "armour": (lambda context, _: armour.put_on(context), 0),
    "hunger": (lambda context, _: eating.eat_meal(context), 2),
    "recover": (lambda context, need: recovery.recover(context, need.position), 0),
    "night": (lambda context, _: night.see_out(context), 45),
}
"""Each with its answer, and the seconds before it may come up again."""


def see_to(context: JobContext, need: Threat) -> str | None:
    """Returns what happened, or None when nothing did."""
    client, (answer, rest) = context.client, NEEDS[need.kind]
    client.ignore(need.kind, _BUSY_SECONDS)
    try:
        with client.guarded():
            return answer(context, need)
    except Failure:
        # It is no failure of the job.
        rest = max(rest, 15)
        return None
    finally:
        client.ignore(need.kind, rest)
