"""What the planner is told, and what it answers."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Flag, auto

from minefleet.errors import BadInput
from minefleet.game.item_uses import ItemUse

STATIONS = frozenset(("crafting_table", "furnace"))


class StepKind(Flag):
    """The kinds of step that a plan may hold."""

    CRAFT = auto()
    SMELT = auto()
    GATHER = auto()


class NoRecipe(BadInput):
    """The goal cannot be made in the way asked for, whatever is carried."""


@dataclass(frozen=True, slots=True)
class PlannerInput:
    inventory: Mapping[str, int]
    tool_uses: Mapping[str, int] = field(default_factory=dict)
    """Uses left, summed by tool name. A carried tool that is not listed counts as new."""
    stations: frozenset[str] = frozenset()
    """Which of `crafting_table` and `furnace` stand nearby."""
    in_sight: frozenset[str] = frozenset()
    """The blocks and mobs seen nearby."""
    fuelled: int = 0
    """How many items the furnace nearby can smelt with the fuel that is in it."""


@dataclass(frozen=True, slots=True)
class MineStep:
    """Mine any of `blocks` until `count` more of `items` are carried.

    Later steps are written for the first of `items`. Plan again if others were found.
    """

    blocks: tuple[str, ...]
    items: tuple[str, ...]
    count: int


@dataclass(frozen=True, slots=True)
class HuntStep:
    """Kill any of `mobs` until `count` more of `items` are carried."""

    mobs: tuple[str, ...]
    items: tuple[str, ...]
    count: int


@dataclass(frozen=True, slots=True)
class CraftStep:
    """Fill the grid `times` times, and get `makes` of the item each time."""

    item: str
    times: int
    makes: int
    grid: tuple[tuple[str | None, ...], ...]
    needs_table: bool

    @property
    def ingredients(self) -> Counter[str]:
        """What all the crafts together use up."""
        once = Counter(cell for row in self.grid for cell in row if cell)
        return Counter({item: cells * self.times for item, cells in once.items()})


@dataclass(frozen=True, slots=True)
class SmeltStep:
    input: str
    output: str
    count: int
    fuel: str
    """Empty where the furnace holds enough."""
    fuel_count: int


@dataclass(frozen=True, slots=True)
class UseStep:
    """Use an item in this way until `count` more of what that brings are carried."""

    use: ItemUse
    count: int


Step = MineStep | HuntStep | CraftStep | SmeltStep | UseStep


def exchange(step: Step) -> tuple[Counter[str], Counter[str], str | None]:
    """What the step uses up, what it brings, and the station that it needs."""
    if isinstance(step, CraftStep):
        gives = Counter({step.item: step.times * step.makes})
        return step.ingredients, gives, "crafting_table" if step.needs_table else None
    if isinstance(step, SmeltStep):
        takes = Counter({step.input: step.count}) + Counter({step.fuel: step.fuel_count})
        return takes, Counter({step.output: step.count}), "furnace"
    if isinstance(step, UseStep):
        takes = Counter({step.use.input: step.count} if step.use.input else {})
        return takes, Counter({step.use.item: step.count}), None
    return Counter(), Counter({step.items[0]: step.count}), None


@dataclass(frozen=True, slots=True)
class ItemPlan:
    steps: tuple[Step, ...]
    """In order. Empty when something is missing."""
    missing: dict[str, int]
    """What would have to be added to the inventory for the allowed steps to suffice."""
