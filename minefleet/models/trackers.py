"""Conditions that code checks against the game: whether a task is done, and how far along it is.

tracker = read_tracker({"type": "inventory", "item": "iron_ingot", "count": 3})
evidence = Evidence(states={"alice": fleet.state("alice")}, containers=fleet.containers())
tracker.holds(evidence), tracker.progress(evidence)
"""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, Protocol, Self

from pydantic import BeforeValidator, Field, SerializeAsAny, ValidationError, model_validator

from minefleet.errors import BadInput, hint
from minefleet.models.geometry import Position, dimension_id, with_position
from minefleet.models.state import GameState
from minefleet.models.validation import AnyCase, Input, Name, NoBoolean, explain, fold, shorten

MAX_PARTS = 64
MAX_DEPTH = 8
_NEARLY = 0.99
"""The most progress that something unfinished shows."""


class ContainerContents(Protocol):
    """What a container held when it was last seen. `Fleet.containers()` returns such things."""

    @property
    def position(self) -> Position: ...
    @property
    def dimension(self) -> str: ...
    @property
    def contents(self) -> Mapping[str, int]: ...


@dataclass(frozen=True)
class ContainerSnapshot:
    """`ContainerContents` that were read from elsewhere than the fleet's knowledge."""

    position: Position
    dimension: str
    contents: Mapping[str, int]


@dataclass(frozen=True)
class Evidence:
    """All that a tracker looks at."""

    states: Mapping[str, GameState]
    """The bots that count, by name."""
    containers: Sequence[ContainerContents] = ()
    start: Mapping[str, GameState] = field(default_factory=dict)
    """The same bots when the task began. One that is left out began with nothing."""
    start_containers: Sequence[ContainerContents] = ()
    """The containers as they were first seen."""
    work: Mapping[str, float] = field(default_factory=dict)
    """How far the work of each `WorkTracker` has come, by its `key`."""
    storage: Mapping[str, int] = field(default_factory=dict)
    """What the fleet's storage held when it was last seen."""


class Tracker(Input):
    """The base of every kind. `model_dump(mode="json")` gives what `read_tracker` reads."""

    @abstractmethod
    def progress(self, evidence: Evidence) -> float:
        """From 0 to 1, and 1 exactly when the tracker holds."""

    def holds(self, evidence: Evidence) -> bool:
        return self.progress(evidence) >= 1

    def resolved(self, item_ids: Callable[[str], Sequence[str]]) -> Self:
        """With each item's name looked up, as by `Names.items`, so that `log` counts any log."""
        return self

    def leaves(self) -> Iterator["Tracker"]:
        yield self

    @classmethod
    def reshape(cls, given: Any) -> Any:
        """A position may be written as `x`, `y` and `z`."""
        if not isinstance(given, Mapping) or "position" not in cls.model_fields:
            return given
        return with_position(given)


class ItemTracker(Tracker):
    item: Name
    count: Annotated[int, Field(ge=0, le=1_000_000), NoBoolean] = 1
    at_most: bool = False
    """It holds with `count` or fewer, and then `count` may be 0."""
    ids: Annotated[tuple[Name, ...], Field(max_length=2000)] = ()
    """The items that count, in any mix. By default, `item` is read as an id."""

    @abstractmethod
    def have(self, evidence: Evidence) -> int:
        """How many count towards `count`."""

    @model_validator(mode="after")
    def _asks_for_something(self) -> Self:
        if not (self.count or self.at_most):
            raise ValueError("count should be at least 1, unless at_most is true")
        return self

    @property
    def amount(self) -> str:
        return f"{'at most ' * self.at_most}{self.count} {self.item}"

    def progress(self, evidence: Evidence) -> float:
        have = self.have(evidence)
        if self.at_most:
            return 1.0 if have <= self.count else min(_NEARLY, self.count / have)
        return min(1.0, have / self.count)

    def resolved(self, item_ids: Callable[[str], Sequence[str]]) -> Self:
        return self if self.ids else self.but(ids=tuple(item_ids(self.item)))

    def among(self, items: Mapping[str, int]) -> int:
        ids = self.ids or ("_".join(self.item.lower().removeprefix("minecraft:").split()),)
        return sum(items.get(name, 0) for name in set(ids))


class _Carried(ItemTracker):
    bot: Name | None = None
    """Default: every bot in the evidence."""
    pooled: bool = True
    """Whether the bots' items add up. Otherwise one bot must have them all."""

    def _carried(self, state: GameState) -> int:
        worn = state.equipment.values()
        return self.among(state.inventory) + sum(self.among({item: 1}) for item in worn)

    def _combined(self, counts: list[int]) -> int:
        return max(0, sum(counts) if self.pooled else max(counts, default=0))


class InventoryTracker(_Carried):
    """The bots carry or wear `count` of the item."""

    type: Annotated[Literal["inventory"], AnyCase] = "inventory"

    def have(self, evidence: Evidence) -> int:
        return self._combined([self._carried(now) for _, now in _bots(evidence, self.bot)])

    def __str__(self) -> str:
        return f"{f'{self.bot} has' if self.bot else 'have'} {self.amount}"


class CraftTracker(_Carried):
    """The bots have `count` more of the item than when the task began."""

    type: Annotated[Literal["craft"], AnyCase] = "craft"

    def have(self, evidence: Evidence) -> int:
        before = {name: self._carried(state) for name, state in evidence.start.items()}
        bots = _bots(evidence, self.bot)
        return self._combined([self._carried(now) - before.get(name, 0) for name, now in bots])

    def __str__(self) -> str:
        return f"{f'{self.bot} gains' if self.bot else 'gain'} {self.amount}"


class ContainerTracker(ItemTracker):
    """The container held `count` of the item when it was last seen."""

    type: Annotated[Literal["container"], AnyCase] = "container"
    position: Position
    dimension: Name | None = None
    """Default: any."""
    added: bool = False
    """Count only what has come in since the container was first seen."""

    def have(self, evidence: Evidence) -> int:
        before = self._held(evidence.start_containers) if self.added else 0
        now = self._held(evidence.containers)
        return 0 if before is None or now is None else max(0, now - before)

    def progress(self, evidence: Evidence) -> float:
        """One that has not been seen is not known to hold few."""
        return 0 if self._held(evidence.containers) is None else super().progress(evidence)

    def _held(self, containers: Sequence[ContainerContents]) -> int | None:
        there = (
            box
            for box in containers
            if self.position in (box.position, getattr(box, "other_half", None))
            and _lies_in(box.dimension, self.dimension)
        )
        return max((self.among(box.contents) for box in there), default=None)

    def __str__(self) -> str:
        verb = "has gained" if self.added else "holds"
        return f"the container at {self.position} {verb} {self.amount}"


class StorageTracker(ItemTracker):
    """The fleet's storage held `count` of the item when it was last seen."""

    type: Annotated[Literal["storage"], AnyCase] = "storage"

    def have(self, evidence: Evidence) -> int:
        return self.among(evidence.storage)

    def __str__(self) -> str:
        return f"storage holds {self.amount}"


class LocationTracker(Tracker):
    """A bot stands within `radius` blocks of the position."""

    type: Annotated[Literal["location"], AnyCase] = "location"
    position: Position
    radius: Annotated[float, Field(gt=0, le=10_000), NoBoolean] = 3
    dimension: Name | None = None
    """Default: any."""
    bot: Name | None = None
    """Default: any bot in the evidence."""

    def progress(self, evidence: Evidence) -> float:
        """Short of the place, the share of the way that has been covered since the start."""
        shares = [0.0]
        for name, now in _bots(evidence, self.bot):
            if not _lies_in(now.dimension, self.dimension):
                continue
            if (left := self._way_from(now)) <= 0:
                return 1.0
            if (whole := self._way_from(evidence.start.get(name, now))) > 0:
                shares.append(min(_NEARLY, 1 - left / whole))
        return max(shares)

    def _way_from(self, state: GameState) -> float:
        return state.position.distance_to(self.position.foot) - self.radius

    def __str__(self) -> str:
        return f"{f'{self.bot} is' if self.bot else 'be'} within {self.radius:g} of {self.position}"


class WorkTracker(Tracker):
    """Holds when some work is done. Whoever gathers the evidence measures that."""

    @property
    @abstractmethod
    def action(self) -> dict[str, Any]:
        """The action that does the work, and compares the world with what is wanted."""

    @property
    def key(self) -> str:
        return self.model_dump_json()

    def progress(self, evidence: Evidence) -> float:
        return evidence.work.get(self.key, 0)


def require_kinds(tracker: Tracker, judge: str, *more: str) -> None:
    """Every judge reads inventories, places and containers. Some read `more` kinds."""
    kinds = ("inventory", "craft", "location", "container", *more)
    for leaf in tracker.leaves():
        if type(leaf) in (KINDS[kind] for kind in KINDS.keys() - kinds):
            raise BadInput(f'{judge} cannot check that "{leaf}". It checks {", ".join(kinds)}.')


class StructureTracker(WorkTracker):
    """The blueprint stands at the position."""

    type: Annotated[Literal["structure"], AnyCase] = "structure"
    blueprint: Name
    position: Position
    rotation: Literal[0, 90, 180, 270] = 0

    @property
    def action(self) -> dict[str, Any]:
        return {"action_type": "build", **self.model_dump(exclude={"type"}, exclude_defaults=True)}

    def __str__(self) -> str:
        return f"{self.blueprint} stands at {self.position}"


class ClearedTracker(WorkTracker):
    """There is only air between the corners."""

    type: Annotated[Literal["cleared"], AnyCase] = "cleared"
    corners: tuple[Position, Position]

    @property
    def action(self) -> dict[str, Any]:
        return {"action_type": "clear_area", "corners": [dict(one) for one in self.corners]}

    def __str__(self) -> str:
        return "the area from {} to {} is clear".format(*self.corners)


class FetchedTracker(WorkTracker):
    """A bot has taken the items from storage, and has handed them over if there is a `to`."""

    type: Annotated[Literal["fetched"], AnyCase] = "fetched"
    item: Name
    count: Annotated[int, Field(ge=1, le=4096), NoBoolean] = 1
    to: Name | None = None

    @property
    def action(self) -> dict[str, Any]:
        return {"action_type": "fetch", **self.model_dump(exclude={"type"}, exclude_none=True)}

    def resolved(self, item_ids: Callable[[str], Sequence[str]]) -> Self:
        item_ids(self.item)
        return self

    def __str__(self) -> str:
        return f"{self.count} {self.item} fetched{f' for {self.to}' if self.to else ''}"


def _parsed(given: Any) -> Tracker:
    if isinstance(given, Tracker):
        return given
    if not isinstance(given, Mapping):
        example = '{"type": "inventory", "item": "coal", "count": 4}'
        raise ValueError(f"should be an object such as {example}, not {shorten(given)}")
    if _nests_deeper_than(MAX_DEPTH, given):
        raise ValueError(f"should nest at most {MAX_DEPTH} deep")
    kind = next((value for key, value in given.items() if fold(key) == "type"), None)
    if fold(kind) not in KINDS:
        problem = "type is missing" if kind is None else f"unknown type {shorten(kind)}"
        raise ValueError(f"{problem}. {hint(str(kind or ''), KINDS)}")
    return KINDS[fold(kind)].model_validate(given)


AnyTracker = Annotated[SerializeAsAny[Tracker], BeforeValidator(_parsed)]
"""The type of a model's field that holds a tracker of any kind."""


class _Compound(Tracker):
    trackers: Annotated[tuple[AnyTracker, ...], Field(min_length=1, max_length=MAX_PARTS)]

    def resolved(self, item_ids: Callable[[str], Sequence[str]]) -> Self:
        parts = tuple(part.resolved(item_ids) for part in self.trackers)
        return self.but(trackers=parts)

    def leaves(self) -> Iterator[Tracker]:
        for part in self.trackers:
            yield from part.leaves()


class AndTracker(_Compound):
    """All of `trackers` hold at once."""

    type: Annotated[Literal["and"], AnyCase] = "and"

    def progress(self, evidence: Evidence) -> float:
        shares = [part.progress(evidence) for part in self.trackers]
        return 1.0 if min(shares) >= 1 else min(_NEARLY, sum(shares) / len(shares))

    def __str__(self) -> str:
        return f"({' and '.join(map(str, self.trackers))})"


class OrTracker(_Compound):
    """One of `trackers` holds."""

    type: Annotated[Literal["or"], AnyCase] = "or"

    def progress(self, evidence: Evidence) -> float:
        return max(part.progress(evidence) for part in self.trackers)

    def __str__(self) -> str:
        return f"({' or '.join(map(str, self.trackers))})"


KINDS: dict[str, type[Tracker]] = {
    "inventory": InventoryTracker,
    "craft": CraftTracker,
    "location": LocationTracker,
    "container": ContainerTracker,
    "storage": StorageTracker,
    "structure": StructureTracker,
    "cleared": ClearedTracker,
    "fetched": FetchedTracker,
    "and": AndTracker,
    "or": OrTracker,
}


def read_tracker(given: Tracker | Mapping[str, Any], source: str = "tracker") -> Tracker:
    """Raises BadInput with a message that starts with `source`."""
    try:
        return _parsed(given)
    except ValidationError as error:
        raise BadInput(f"{source}: {explain(error)}") from None
    except ValueError as error:
        raise BadInput(f"{source}: {error}") from None


def _nests_deeper_than(levels: int, given: Any) -> bool:
    if not isinstance(given, Mapping):
        return False
    lists = [parts for parts in given.values() if isinstance(parts, list | tuple)]
    return levels == 0 or any(_nests_deeper_than(levels - 1, p) for parts in lists for p in parts)


def _bots(evidence: Evidence, only: str | None) -> list[tuple[str, GameState]]:
    return [pair for pair in evidence.states.items() if not only or pair[0].lower() == only.lower()]


def _lies_in(dimension: str, wanted: str | None) -> bool:
    return wanted is None or dimension_id(wanted) == dimension
