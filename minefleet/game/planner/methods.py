"""Every single step that ends with a given item in hand."""

from collections.abc import Collection, Container, Iterator
from dataclasses import dataclass

from minefleet.game.crops import CROPS
from minefleet.game.drops import block_yields, blocks_dropping, mob_yields, mobs_dropping
from minefleet.game.families import COLOURS
from minefleet.game.item_uses import ItemUse, uses_for
from minefleet.game.planner.types import StepKind
from minefleet.game.recipes import DYED_CONTAINERS, CraftingRecipe, Ingredient
from minefleet.game.registry import BlockType, Registry
from minefleet.game.smelting import smelting_inputs
from minefleet.game.sources import is_wild, search_seconds

_WALK_SECONDS = 2
_HUNT_SECONDS = 8
_USE_SECONDS = 4
_FIGHT_SECONDS = 30
# Above zero, so that going round a circle of recipes always costs more than staying put.
_CRAFT_SECONDS = 0.05
_SMELT_SECONDS = 10


@dataclass(frozen=True, slots=True)
class Need:
    """One ingredient of a method."""

    cell: Ingredient
    """As the recipe has it."""
    count: int
    accepted: tuple[str, ...]
    """The items to use if they are carried."""
    worth_making: tuple[str, ...]
    """The items to consider making if they are not."""
    is_tool: bool = False
    """One serves for all the batches, and is not used up."""


@dataclass(frozen=True, slots=True, eq=False)
class Method:
    item: str
    kind: StepKind
    seconds: float
    """For one batch, apart from getting what it needs."""
    makes: int = 1
    needs: tuple[Need, ...] = ()
    recipe: CraftingRecipe | None = None
    source: str = ""
    """The block or mob, when gathering."""
    block: BlockType | None = None
    average: float = 1
    """How many of the item one block or mob gives."""
    use: ItemUse | None = None


def methods_for(
    item: str, registry: Registry, in_sight: Container[str], spared: Collection[str]
) -> tuple[Method, ...]:
    """The methods of getting the item that use up none of `spared`."""
    methods = (
        *_gathering(item, registry, in_sight),
        *_using(item, registry, in_sight, spared),
        *_smelting(item, registry, spared),
        *_crafting(item, registry, spared),
    )
    return tuple(method for method in methods if all(need.accepted for need in method.needs))


def _gathering(item: str, registry: Registry, in_sight: Container[str]) -> Iterator[Method]:
    # Leaves and dead bushes do drop sticks, but a log is always quicker.
    blocks = () if item == "stick" else blocks_dropping(item, registry)
    for name in (name for name in blocks if is_wild(name) or name in CROPS):
        block = registry.blocks[name]
        is_replanted = name in CROPS and CROPS[name].seed == item
        average = block_yields(name, registry)[item] - is_replanted
        seconds = _WALK_SECONDS + block.hardness / 2 + search_seconds(name, in_sight)
        yield Method(
            item, StepKind.GATHER, seconds / average, source=name, block=block, average=average
        )
    for name in mobs_dropping(item):
        if mob := registry.entities.get(name):
            average = mob_yields(name)[item]
            seconds = _FIGHT_SECONDS if mob.hostile else _HUNT_SECONDS
            seconds += search_seconds(name, in_sight)
            yield Method(item, StepKind.GATHER, seconds / average, source=name, average=average)


def _using(
    item: str, registry: Registry, in_sight: Container[str], spared: Collection[str]
) -> Iterator[Method]:
    for use in uses_for(item, registry):
        needs = [_need(item, (use.input,), 1, spared)] if use.input else []
        if use.tools:
            needs.append(Need(use.tools, 1, use.tools, use.tools[:1], is_tool=True))
        seconds = _USE_SECONDS + (search_seconds(use.source, in_sight) if use.source else 0)
        yield Method(item, StepKind.GATHER, seconds / use.average, needs=tuple(needs), use=use)


def _smelting(item: str, registry: Registry, spared: Collection[str]) -> Iterator[Method]:
    # A nugget is no reason to melt down tools and armour.
    inputs = () if item.endswith("_nugget") else smelting_inputs(item, registry)
    if inputs:
        yield Method(item, StepKind.SMELT, _SMELT_SECONDS, needs=(_need(item, inputs, 1, spared),))


def _crafting(item: str, registry: Registry, spared: Collection[str]) -> Iterator[Method]:
    for recipe in registry.recipes.get(item, ()):
        needs = (_need(item, cell, count, spared) for cell, count in recipe.ingredients.items())
        yield Method(item, StepKind.CRAFT, _CRAFT_SECONDS, recipe.makes, tuple(needs), recipe)


def _need(item: str, cell: Ingredient, count: int, spared: Collection[str]) -> Need:
    accepted = tuple(name for name in cell if name != item and name not in spared)
    if cell[0] in DYED_CONTAINERS:
        return Need(cell, count, accepted, tuple(n for n in accepted if n == cell[0]))
    colour, _, kind = item.rpartition("_")
    is_redyed = colour in COLOURS and len(cell) > 1 and cell[0].endswith(f"_{kind}")
    if is_redyed and kind != "dye":
        # Nobody dyes wool blue in order to dye it red, and 16 colours make a vast search.
        return Need(cell, count, accepted, tuple(n for n in accepted if n == f"white_{kind}"))
    # Nobody strips a log in order to saw it.
    with_bark = tuple(name for name in accepted if not name.startswith("stripped_"))
    return Need(cell, count, accepted, with_bark or accepted)
