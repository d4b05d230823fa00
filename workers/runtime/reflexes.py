"""What a bot does at once, idle or busy, to stay alive."""

from collections.abc import Callable
from contextlib import suppress

from minefleet.game.blocks import is_lava
from minefleet.game.facts import EYE_HEIGHT
from minefleet.models.geometry import Point
from minefleet.plugins import Failure

from ..bot.wire import Threat
from ..context import JobContext
from ..skills.combat import defence
from ..skills.mining import breaking
from ..skills.movement import goals
from ..skills.movement.path_options import PathOptions
from ..skills.movement.walking import walk
from . import upkeep
from .journal import Journal

_LONGEST_ESCAPE = 20
_IGNORE_SECONDS = 15
"""Seconds for which a danger that could not be escaped is ignored, so that the job gets a turn."""
_SHORE = 5


def react(context: JobContext, journal: Journal, announce: Callable[[str | None], None]) -> None:
    """Deals with each threat in turn, the worst first, until there is none."""
    client, running = context.client, context.needs.reflexes
    outer = running[-1] if running else None
    # A reflex digs and builds for its own ends, with whatever tool it has.
    wanted_drops, context.wanted_drops = context.wanted_drops, frozenset()
    running.append("")
    with client.unguarded():
        try:
            while threat := client.threat():
                announce(threat.kind)
                running[-1] = threat.kind
                client.close()
                client.state()
                if report := _answer(context, threat):
                    health = client.state().health
                    text = f"{report} Health is {health:g}."
                    journal.event("reflex", text, reflex=threat.kind, health=health)
        finally:
            running.pop()
            context.wanted_drops = wanted_drops
            announce(outer)


def _answer(context: JobContext, threat: Threat) -> str | None:
    if threat.kind in upkeep.NEEDS:
        return upkeep.see_to(context, threat)
    if threat.entity is not None:
        try:
            return defence.defend(context, threat.entity)
        except Failure:
            # Such as a sword that has just broken. It is no failure of the job.
            context.client.ignore(threat.entity, 0.5)
            return None
    escape, done, undone = _ESCAPES[threat.kind]
    place = context.client.last_state.position.block
    give_up = context.client.now() + _LONGEST_ESCAPE
    while context.client.now() < give_up:
        with suppress(Failure):
            escape(context)
        context.client.pause(0.1)
        if context.client.threat() != threat:
            return f"{done} at {place}."
    context.client.ignore(threat.kind, _IGNORE_SECONDS)
    return f"{undone} at {place}."


def _leave_lava(context: JobContext) -> None:
    feet = context.client.state().position
    reach = range(-_SHORE, _SHORE + 1)
    around = [feet.block.offset(x, y, z) for x in reach for z in reach for y in (-1, 0, 1, 2)]
    blocks = context.client.blocks(around)
    lava = {block.position for block in blocks if is_lava(block.name)}
    shore = [b.position.foot for b in blocks if b.standable and b.position not in lava]
    up = Point(x=feet.x, y=feet.y + 2, z=feet.z)
    context.client.walk_straight(min(shore, key=feet.distance_to, default=up), 60)


def _surface(context: JobContext) -> None:
    """Goes on to land where there is some, since a bot that floats idly sinks again."""
    # Under ice, it may have to break through.
    attempts = (PathOptions(budget=3000), PathOptions(budget=1000, digging=True, force=True))
    if not any(walk(context, goals.AIR, options) for options in attempts):
        feet = context.client.state().position
        context.client.walk_straight(Point(x=feet.x, y=feet.y + 2, z=feet.z), 20)
        return
    if not walk(context, goals.LAND, PathOptions(budget=3000)):
        feet = context.client.state().position
        context.client.walk_straight(feet, 80)


def _dig_out(context: JobContext) -> None:
    feet = context.client.state().position
    head = Point(x=feet.x, y=feet.y + EYE_HEIGHT, z=feet.z).block
    for block in context.client.blocks([head, head.offset(dy=-1)]):
        if block.solid:
            breaking.clear(context, block.position, force=True)


_ESCAPES: dict[str, tuple[Callable[[JobContext], None], str, str]] = {
    "lava": (_leave_lava, "Got out of the lava", "Could not get out of the lava"),
    "air": (_surface, "Came up for air", "Could not reach air"),
    "buried": (_dig_out, "Dug itself free", "Could not dig itself free"),
}
