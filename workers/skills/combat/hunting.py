"""Killing a chosen mob."""

import math
from dataclasses import replace

from minefleet.models.geometry import Point
from minefleet.plugins import Code, Failure

from ...bot.client import retry_after_reflex
from ...bot.wire import Mob
from ...context import JobContext
from ..mining.collecting import Collector
from ..movement.walking import no_route
from .defence import FLEEING_HEALTH
from .fighting import Fight

EVERYWHERE = 512
"""Further than any server shows a mob."""
_IGNORE_SECONDS = 20
_MOST_STUCK_ROUNDS = 10
_CHASING_DISTANCE = 16
_LONGEST_CHASE = 40
"""Seconds without a blow."""


def is_fair_game(context: JobContext, mob: Mob) -> bool:
    """Not a young one, nor one that is somebody's."""
    is_kept = mob.young or mob.named or mob.tamed
    is_monster = context.registry.entities[mob.name].hostile
    return not is_kept and (is_monster or not context.client.is_penned(mob.id))


def find(context: JobContext, entity_id: int) -> Mob | None:
    return next((mob for mob in context.client.mobs(EVERYWHERE) if mob.id == entity_id), None)


def hunt(context: JobContext, entity_id: int) -> None:
    """Kills the mob, and picks up what it drops."""
    collector = Collector(context, spread=5, digging=False)
    collector.expect(kill(context, entity_id))
    collector.finish()


def kill(context: JobContext, entity_id: int, until: float = math.inf) -> Point:
    """Returns a place within reach of where it died."""
    if (mob := find(context, entity_id)) is None:
        raise Failure(Code.NO_ENTITY, "The mob went out of sight.", "Try again with the next one.")
    fight, stuck_rounds = Fight(context), 0
    struck_at = context.client.now()
    try:
        while stuck_rounds < _MOST_STUCK_ROUNDS and context.client.now() < until:
            # The job is the fight, so the reflex is wanted only in order to flee.
            is_fit = context.client.state().health > FLEEING_HEALTH
            context.client.ignore(mob.id, _IGNORE_SECONDS if is_fit else 0)
            mob = find(context, mob.id) or mob
            outcome = retry_after_reflex(fight.round)(mob, [mob] if mob.hostile else [])
            if outcome == "dead":
                return mob.position
            if outcome == "struck":
                # It may have run far in this round, and a dead one is not listed again.
                mob = replace(mob, position=context.client.state().position)
            if outcome == "gone":
                message = f"The {mob.name} went out of sight."
                raise Failure(Code.NO_ENTITY, message, "Try again with the next one.")
            stuck_rounds = stuck_rounds + 1 if outcome == "stuck" else 0
            if outcome == "struck" or mob.distance > _CHASING_DISTANCE:
                struck_at = context.client.now()
            elif not mob.hostile and context.client.now() - struck_at > _LONGEST_CHASE:
                message = f"The {mob.name} keeps getting away."
                raise Failure(
                    Code.UNREACHABLE, message, "Hold its food to lure it, or try another."
                )
    finally:
        context.client.ignore(mob.id, 0)
    raise no_route(context, f"the {mob}")
