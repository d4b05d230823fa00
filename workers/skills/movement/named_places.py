"""The places that the fleet has named."""

from minefleet.errors import hint
from minefleet.models.results import Code
from minefleet.plugins import Failure
from minefleet.store.knowledge import Location

from ...context import JobContext


def find_location(context: JobContext, name: str) -> Location:
    if location := context.shared(lambda known: known.location(name)):
        return location
    names = [location.name for location in context.shared(lambda known: known.locations())]
    advice = hint(name, names[:50]) if names else "Name one first, with set_location."
    raise Failure(Code.NO_LOCATION, f"No place is called {name!r}.", advice)
