"""Crafting recipes, and what minecraft-data leaves out of them."""

from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cache

from minefleet.game.families import (
    COLOURS,
    FUNGI,
    TOOL_STONES,
    TREES,
    WOODS,
    logs_of,
    wood_of,
    words,
)

Ingredient = tuple[str, ...]
"""The items that may fill one cell of the grid, in any mix. Empty for an empty cell."""


@dataclass(frozen=True, slots=True)
class CraftingRecipe:
    item: str
    makes: int
    grid: tuple[tuple[Ingredient, ...], ...]
    """Rows of equal length. A shapeless recipe is laid into the smallest grid that holds it."""

    @property
    def needs_table(self) -> bool:
        return len(self.grid) > 2 or len(self.grid[0]) > 2

    @property
    def ingredients(self) -> Counter[Ingredient]:
        """How many cells each ingredient fills."""
        return Counter(cell for row in self.grid for cell in row if cell)

    def takes_all_of(self, other: "CraftingRecipe") -> bool:
        """Whether each ingredient of the other has a cell here that takes it."""
        return all(
            any(set(cell) <= set(own) for own in self.ingredients) for cell in other.ingredients
        )


# The data for 1.21.4 has these items and lacks their recipes. A dot is an empty cell.
_MISSING = (
    ("resin_block", 1, "aaa aaa aaa", "resin_clump"),
    ("resin_clump", 9, "a", "resin_block"),
    ("resin_bricks", 1, "aa aa", "resin_brick"),
    ("resin_brick_stairs", 4, "a.. aa. aaa", "resin_bricks"),
    ("resin_brick_slab", 6, "aaa", "resin_bricks"),
    ("resin_brick_wall", 6, "aaa aaa", "resin_bricks"),
    ("chiseled_resin_bricks", 1, "a a", "resin_brick_slab"),
    ("creaking_heart", 1, "a b a", "pale_oak_log resin_block"),
    ("orange_dye", 1, "a", "open_eyeblossom"),
    ("gray_dye", 1, "a", "closed_eyeblossom"),
    ("suspicious_stew", 1, "ab cd", "bowl brown_mushroom red_mushroom open_eyeblossom"),
    ("suspicious_stew", 1, "ab cd", "bowl brown_mushroom red_mushroom closed_eyeblossom"),
)
DYED_CONTAINERS = ("shulker_box", "bundle")
"""They keep their contents when dyed, and no version's data has those recipes."""


def missing_recipes(items: Container[str]) -> Iterator[CraftingRecipe]:
    for item, makes, shape, ingredients in _MISSING:
        names = words(ingredients)
        if all(name in items for name in (item, *names)):
            cells = {key: (name,) for key, name in zip("abcd", names, strict=False)}
            grid = tuple(tuple(cells.get(key, ()) for key in row) for row in words(shape))
            yield CraftingRecipe(item, makes, grid)
    dyes = tuple(dye for colour in COLOURS if (dye := f"{colour}_dye") in items)
    if "firework_star" in items:
        # Its recipe is code in the game.
        yield CraftingRecipe("firework_star", 1, ((("gunpowder",), dyes),))
    for plain in DYED_CONTAINERS:
        for colour in COLOURS:
            if (item := f"{colour}_{plain}") in items:
                others = (f"{other}_{plain}" for other in COLOURS if other != colour)
                yield CraftingRecipe(item, 1, (((plain, *others), (f"{colour}_dye",)),))


def restore_alternatives(
    recipe: CraftingRecipe, items: Container[str], *, redyeing: bool
) -> CraftingRecipe:
    """The recipe as the game has it. With `redyeing` any colour takes a dye, not just white."""
    groups = _interchangeable(recipe, redyeing)

    def widen(cell: Ingredient) -> Ingredient:
        for group in groups:
            if any(name in group for name in cell):
                known = tuple(name for name in group if name in items)
                return _shared(known + tuple(name for name in cell if name not in group))
        return cell

    grid = tuple(tuple(map(widen, row)) for row in recipe.grid)
    return recipe if grid == recipe.grid else CraftingRecipe(recipe.item, recipe.makes, grid)


def _interchangeable(recipe: CraftingRecipe, redyeing: bool) -> list[Ingredient]:
    """The groups within which this recipe takes any member for any other."""
    item = recipe.item
    if wood := wood_of(item):
        return [logs_of(wood)] if item.endswith("_planks") else []
    if item == "creaking_heart":
        return []
    groups = [*_any_wood(), *_groups_by_item().get(item, ())]
    colour, _, kind = item.rpartition("_")
    is_dyed = any(f"{colour}_dye" in cell for cell in recipe.ingredients)
    if redyeing and is_dyed and kind in ("wool", "bed", "carpet", "harness"):
        groups.append(tuple(f"{other}_{kind}" for other in COLOURS if other != colour))
    return groups


@cache
def _shared(ingredient: Ingredient) -> Ingredient:
    """One tuple for all the cells that take the same items."""
    return ingredient


@cache
def _any_wood() -> tuple[Ingredient, ...]:
    return (
        tuple(f"{wood}_planks" for wood in WOODS),
        tuple(f"{wood}_slab" for wood in WOODS),
        tuple(log for wood in (*TREES, *FUNGI) for log in logs_of(wood)),
    )


@cache
def _groups_by_item() -> dict[str, list[Ingredient]]:
    users_by_group = {
        " ".join(TOOL_STONES): (
            "furnace brewing_stand stone_pickaxe stone_axe stone_shovel stone_hoe stone_sword "
            "stone_spear"
        ),
        "coal charcoal": "torch soul_torch copper_torch campfire fire_charge",
        "soul_sand soul_soil": "soul_torch soul_campfire",
        "sand red_sand": "tnt",
        "egg brown_egg blue_egg": "cake pumpkin_pie",
        "sandstone chiseled_sandstone": "sandstone_slab",
        "sandstone chiseled_sandstone cut_sandstone": "sandstone_stairs",
        "red_sandstone chiseled_red_sandstone": "red_sandstone_slab",
        "red_sandstone chiseled_red_sandstone cut_red_sandstone": "red_sandstone_stairs",
        "quartz_block chiseled_quartz_block quartz_pillar": "quartz_slab quartz_stairs",
        "purpur_block purpur_pillar": "purpur_slab purpur_stairs",
        " ".join(f"{colour}_wool" for colour in COLOURS): "painting",
    }
    groups: dict[str, list[Ingredient]] = {}
    for group, users in users_by_group.items():
        for item in words(users):
            groups.setdefault(item, []).append(words(group))
    return groups
