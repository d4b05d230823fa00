"""The places that the fleet has named."""

from minefleet.errors import hint
from minefleet.results import Code
from minefleet.store.knowledge import Location

from ..failure import Failure
from ..work import Work


def find_location(work: Work, name: str) -> Location:
    if location := work.shared(lambda known: known.location(name)):
        return location
    names = [location.name for location in work.shared(lambda known: known.locations())]
    advice = hint(name, names[:50]) if names else "Name one first, with set_location."
    raise Failure(Code.NO_LOCATION, f"No place is called {name!r}.", advice)
