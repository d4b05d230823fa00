"""Getting through the night."""

from collections import Counter
from contextlib import suppress

from minefleet.actions.results import GuardData, SleepData
from minefleet.actions.survival import BEDTIME, Guard, Sleep
from minefleet.plugins import Code, Failure, handler

from ..bot.client import retry_after_reflex
from ..context import JobContext
from ..skills.combat import hunting
from ..skills.combat.defence import FLEEING_HEALTH, NEVER_FOUGHT
from ..skills.inventory.containers import listed
from ..skills.movement import goals
from ..skills.movement.chasing import close_in
from ..skills.movement.walking import approach, no_route, walk
from ..skills.sensing import line_of_sight
from ..skills.survival.beds import Bed

_MOST_WAKINGS = 5
_AT_POST = 3
_RETRY_SECONDS = 10


@handler(Sleep)
def sleep(context: JobContext, action: Sleep) -> str:
    if context.dimension != "overworld":
        raise Failure(Code.CANNOT_SLEEP, "A bed explodes here.", "Sleep in the overworld.")
    bed = Bed(context)
    if not bed.provide():
        message = "No free bed can be reached within 32 blocks, and the bot carries none."
        raise Failure(Code.MISSING_ITEMS, message, "Use `obtain item=white_bed`.")
    context.record(SleepData(bed=bed.position))
    try:
        _sleep_until_morning(context, bed)
    except Failure:
        if not action.leave_bed:
            bed.take_back()
        raise
    if not action.leave_bed:
        bed.take_back()
    return f"Slept at {bed.position} until morning."


def _sleep_until_morning(context: JobContext, bed: Bed) -> None:
    """A blow wakes the bot. It lies down again when the reflex has dealt with that."""
    for _ in range(_MOST_WAKINGS):
        bed.sleep()
        # The time is told once a second.
        retry_after_reflex(context.client.pause)(1.1)
        time_of_day = context.client.state().time_of_day
        context.record(SleepData(time_of_day=time_of_day))
        if time_of_day not in BEDTIME:
            return
    message = f"The bot was woken {_MOST_WAKINGS} times, and it is still night."
    raise Failure(Code.CANNOT_SLEEP, message, "Monsters may be near, or time may stand still.")


@handler(Guard)
def guard(context: JobContext, action: Guard) -> str:
    client = context.client
    context.record(GuardData(killed={}))
    post = action.position.foot if action.position else context.before.position
    if action.player:
        post = line_of_sight.find_player(context, action.player).position
    approach(context, post.block)
    if not walk(context, goals.near([post], _AT_POST)):
        raise no_route(context, action.player or str(post.block))
    end = client.now() + action.seconds
    unreachable: dict[int, float] = {}
    while client.now() < end:
        if action.player:
            with suppress(Failure):
                post = line_of_sight.find_player(context, action.player).position
        state = client.state()
        intruders = [
            mob
            for mob in client.mobs(state.position.distance_to(post) + action.radius)
            if mob.hostile
            and mob.name not in NEVER_FOUGHT
            and mob.position.distance_to(post) <= action.radius
            and (mob.visible or abs(mob.position.y - post.y) <= _AT_POST)
            and unreachable.get(mob.id, 0) <= client.now()
        ]
        if intruders and state.health > FLEEING_HEALTH:
            try:
                hunting.kill(context, intruders[0].id, until=end)
            except Failure:
                unreachable[intruders[0].id] = client.now() + _RETRY_SECONDS
        elif state.position.distance_to(post) <= _AT_POST + 1 or not close_in(
            context, post, _AT_POST
        ):
            retry_after_reflex(client.pause)(min(0.5, end - client.now()))
        if killed := dict(Counter(context.kills.values())):
            context.record(GuardData(killed=killed))
            context.did_something = True
            context.report(f"Killed {listed(killed)} so far.")
    return f"Stood guard for {action.seconds:g} s, and killed {listed(context.data['killed'])}."
