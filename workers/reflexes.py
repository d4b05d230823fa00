"""What a bot does at once, idle or busy, to stay alive."""

import time
from collections.abc import Callable
from contextlib import suppress

from minefleet.game.blocks import is_lava
from minefleet.geometry import Point

from .failure import Failure
from .journal import Journal
from .percepts import Threat
from .skills import breaking, combat, goals
from .skills.walking import Gait, walk
from .work import Work

_LONGEST_ESCAPE = 20
_RESPITE = 15
"""Seconds for which a danger that could not be escaped is ignored, so that the job gets a turn."""
_SHORE = 5


def react(work: Work, journal: Journal, announce: Callable[[str | None], None]) -> None:
    """Deals with each threat in turn, the worst first, until there is none."""
    body = work.body
    with body.unguarded():
        try:
            while threat := body.threat():
                announce(threat.kind)
                body.close()
                body.state()
                if story := _answer(work, threat):
                    health = body.state().health
                    text = f"{story} Health is {health:g}."
                    journal.event("reflex", text, reflex=threat.kind, health=health)
        finally:
            announce(None)


def _answer(work: Work, threat: Threat) -> str | None:
    if threat.entity is not None:
        try:
            return combat.defend(work, threat.entity)
        except Failure:
            # Such as a sword that has just broken. It is no failure of the job.
            work.body.ignore(threat.entity, 0.5)
            return None
    escape, done, undone = _ESCAPES[threat.kind]
    place = work.body.last_state.position.block
    give_up = time.monotonic() + _LONGEST_ESCAPE
    while time.monotonic() < give_up:
        with suppress(Failure):
            escape(work)
        work.body.pause(0.1)
        if work.body.threat() != threat:
            return f"{done} at {place}."
    work.body.ignore(threat.kind, _RESPITE)
    return f"{undone} at {place}."


def _leave_lava(work: Work) -> None:
    feet = work.body.state().position
    reach = range(-_SHORE, _SHORE + 1)
    around = [feet.block.offset(x, y, z) for x in reach for z in reach for y in (-1, 0, 1, 2)]
    blocks = work.body.blocks(around)
    lava = {block.position for block in blocks if is_lava(block.name)}
    shore = [b.position.foot for b in blocks if b.standable and b.position not in lava]
    up = Point(x=feet.x, y=feet.y + 2, z=feet.z)
    work.body.scramble(min(shore, key=feet.distance_to, default=up), 60)


def _surface(work: Work) -> None:
    """Goes on to land where there is some, since a bot that floats idly sinks again."""
    # Under ice, it may have to break through.
    gaits = (Gait(budget=3000), Gait(budget=1000, digging=True, force=True))
    if not any(walk(work, goals.AIR, gait) for gait in gaits):
        feet = work.body.state().position
        work.body.scramble(Point(x=feet.x, y=feet.y + 2, z=feet.z), 20)
        return
    if not walk(work, goals.LAND, Gait(budget=3000)):
        feet = work.body.state().position
        work.body.scramble(feet, 80)


def _dig_out(work: Work) -> None:
    feet = work.body.state().position
    head = Point(x=feet.x, y=feet.y + 1.62, z=feet.z).block
    for block in work.body.blocks([head, head.offset(dy=-1)]):
        if block.solid:
            breaking.clear(work, block.position, force=True)


_ESCAPES: dict[str, tuple[Callable[[Work], None], str, str]] = {
    "lava": (_leave_lava, "Got out of the lava", "Could not get out of the lava"),
    "air": (_surface, "Came up for air", "Could not reach air"),
    "buried": (_dig_out, "Dug itself free", "Could not dig itself free"),
}
