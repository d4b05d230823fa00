"""What a bot on a long job does when night finds it in the open."""

from contextlib import suppress

from minefleet.game.facts import FACTS
from minefleet.plugins import Failure

from ...context import JobContext
from .beds import Bed
from .shelter import Shelter

_NIGHT = range(FACTS["night"]["falls"], FACTS["night"]["ends"])
_DAWN = range(_NIGHT.stop, 24_000)
"""The undead take this long to burn."""
_DOZING_SECONDS = 8
"""If the night has not passed by then, other players are up, and a bed in the open is unsafe."""
_LONGEST_NIGHT, _LONGEST_SIEGE = 660, 60


def is_night(context: JobContext) -> bool:
    return context.client.state().time_of_day in _NIGHT


def see_out(context: JobContext) -> str:
    """The upkeep: it sleeps, goes on underground, or shelters, whichever it can."""
    client, needs = context.client, context.needs
    if _sleep(context):
        return "Slept through the night."
    if needs.is_going_underground:
        # If it is still in the open when upkeep looks again, it shelters.
        needs.is_going_underground = False
        return "Night has fallen, so the work goes on underground."
    shelter = Shelter(context)
    if not shelter.build_nearby():
        shelter.open()
        return "Found no way to shelter for the night."
    place = context.feet()
    context.report(f"Sheltering at {place} until morning.", always=True)
    end = min(needs.shelters_until, client.now() + _LONGEST_NIGHT)
    while client.now() < end and (is_night(context) or client.last_state.time_of_day in _DAWN):
        shelter.wait(min(5, end - client.now()))
    end = min(needs.shelters_until, client.now() + _LONGEST_SIEGE)
    while client.now() < end and shelter.is_besieged():
        shelter.wait(2)
    shelter.open()
    return f"Sheltered for the night at {place}."


def _sleep(context: JobContext) -> bool:
    bed = Bed(context)
    with suppress(Failure):
        if bed.provide():
            bed.sleep(_DOZING_SECONDS)
    bed.take_back()
    return not is_night(context)
