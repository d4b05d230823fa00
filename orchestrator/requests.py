"""What the dashboard and the MCP server both take from their callers."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field

from minefleet.fleet import Fleet
from minefleet.models.goals import Goal
from minefleet.models.settings import MAX_BOTS
from minefleet.models.state import Record
from minefleet.models.thinking_settings import GoalText, ModelName
from minefleet.models.validation import (
    AnyCase,
    Input,
    Name,
    NoBoolean,
    NumberAsText,
    Seconds,
    is_stream_id,
    shorten,
)
from minefleet.store.memory import Entry, Kind

MAX_ENTRIES = 1000


def as_list(given: object) -> object:
    """Splits a text, or each text in a list, at its commas, as in a query."""
    if isinstance(given, list) and all(isinstance(one, str) for one in given):
        given = ",".join(given)
    return [word for word in given.split(",") if word.strip()] if isinstance(given, str) else given


def _entry_id(given: str) -> str:
    if not is_stream_id(given):
        raise ValueError(f"should be an entry's id, such as 1700000000000-0, not {shorten(given)}")
    return given


Bots = Annotated[
    tuple[Name, ...], Field(min_length=1, max_length=MAX_BOTS), BeforeValidator(as_list)
]


class ApiRequest(Input):
    model_config = ConfigDict(use_attribute_docstrings=True, defer_build=False)


class MemoryPage(Record):
    entries: list[Entry]
    """Oldest first."""
    before: str | None
    """Pass it back to get older entries. Null when the search has reached the first entry."""


class MemoryQuery(ApiRequest):
    search: Annotated[str, Field(max_length=200), NumberAsText] = ""
    """Words that must all be in an entry's text, or a result's data or intention, in any case."""
    kinds: Annotated[tuple[Annotated[Kind, AnyCase], ...], BeforeValidator(as_list)] = ()
    """Default: every kind."""
    limit: Annotated[int, Field(ge=1, le=MAX_ENTRIES), NoBoolean] = 50
    """How many entries, counted from the newest."""
    before: Annotated[str, AfterValidator(_entry_id)] | None = None
    """Only entries older than the one with this id."""

    def run(self, fleet: Fleet, bot: str) -> MemoryPage:
        stores = fleet.stores
        with stores.database.explained():
            name = stores.roster.find(bot).name
            found = stores.memory.search(name, self.search, self.kinds, self.limit, self.before)
        return MemoryPage(entries=found[0], before=found[1])


class GoalRequest(ApiRequest):
    # No policy, template folder, base URL or key variable: with those a caller could run code on
    # the fleet's machine, or send its keys elsewhere.
    bots: Bots
    """They share the goal, which replaces their current goals."""
    goal: GoalText
    """Without a model: "obtain 3 iron_ingot", or "store 16 coal in the chest at X Y Z"."""
    model: ModelName | None = None
    """A model of the fleet file, or PROVIDER:MODEL. Default: what the fleet file says."""
    max_turns: Annotated[int, NoBoolean] | None = None
    """Decisions of each bot."""
    max_cost: Annotated[float, NoBoolean] | None = None
    """US dollars."""
    max_seconds: Seconds | None = None

    def run(self, fleet: Fleet) -> Goal:
        options = self.model_dump(exclude={"bots", "goal"}, exclude_none=True)
        return fleet.think(self.bots, self.goal, **options)


class StopRequest(ApiRequest):
    bots: Bots | None = None
    """Default: every bot."""

    def run(self, fleet: Fleet) -> list[str]:
        """The ids of the jobs that were cancelled."""
        return [job.id for job in fleet.stop_bots(self.bots)]
