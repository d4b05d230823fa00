"""Reads the loot tables, recipes and tags that the game's data generator writes."""

import json
import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Json = Any
Cell = frozenset[str]
EMPTY = Cell([""])


def plain(name: str) -> str:
    return name.replace("minecraft:", "")


@dataclass(frozen=True)
class CraftingRecipe:
    item: str
    makes: int
    width: int
    """0 for a shapeless one."""
    cells: tuple[Cell, ...]

    def grids(self) -> Iterator[tuple[str, ...]]:
        """Enough ways to fill it that every item has been in every cell that takes it."""
        first = tuple(min(cell) for cell in self.cells)
        yield first
        for index, cell in enumerate(self.cells):
            for name in sorted(cell)[1:]:
                yield (*first[:index], name, *first[index + 1 :])

    def takes(self, grid: tuple[str, ...], width: int) -> bool:
        if not (self.width and width):
            return _fits([name for name in grid if name], [c for c in self.cells if c != EMPTY])
        rows = [grid[start : start + width] for start in range(0, len(grid), width)]
        mirrored = [name for row in rows for name in reversed(row)]
        return (width, len(grid)) == (self.width, len(self.cells)) and any(
            all(map(Cell.__contains__, self.cells, names)) for names in (grid, mirrored)
        )


def _fits(names: list[str], cells: list[Cell]) -> bool:
    if len(names) != len(cells) or not names:
        return len(names) == len(cells)
    return any(
        names[0] in cell and _fits(names[1:], cells[:index] + cells[index + 1 :])
        for index, cell in enumerate(cells)
        if cell not in cells[:index]
    )


@dataclass(frozen=True)
class Occasion:
    """A block that a player breaks, or a mob that dies."""

    state: Mapping[str, str] = field(default_factory=dict)
    tool: str = ""
    by_player: bool = True
    slime_size: int = 1
    enchantments: Mapping[str, int] = field(default_factory=dict)
    """Those of the tool."""


class GameData:
    def __init__(self, folder: Path) -> None:
        """`folder` is `generated`, or the `data/minecraft` in it."""
        self._root = next(
            (path for path in (folder / "data/minecraft", folder) if (path / "tags").is_dir()),
            folder,
        )
        self._recipes = [json.loads(p.read_text()) for p in self._folder("recipe").glob("*.json")]

    def _folder(self, name: str) -> Path:
        # The folders' names were plural before 1.21.
        for folder in (self._root / name, self._root / f"{name}s"):
            if folder.is_dir():
                return folder
        raise FileNotFoundError(f"{self._root} has no {name} folder")

    def items(self, ingredient: Json) -> Cell:
        """What an ingredient stands for, in any of the ways that it has been written."""
        if isinstance(ingredient, list):
            return Cell().union(*map(self.items, ingredient))
        if isinstance(ingredient, dict):
            return self.items(
                ingredient.get("item") or ingredient.get("id") or f"#{ingredient['tag']}"
            )
        if not ingredient.startswith("#"):
            return Cell([plain(ingredient)])
        tag = self._folder("tags/item") / f"{plain(ingredient[1:])}.json"
        return self.items(json.loads(tag.read_text())["values"])

    def has_recipe_type(self, kind: str) -> bool:
        return any(plain(recipe["type"]) == kind for recipe in self._recipes)

    def cooking(self, kind: str) -> dict[str, str]:
        """The product of each input, for `smelting`, `smoking` or `blasting`."""
        return {
            name: min(self.items(recipe["result"]))
            for recipe in self._recipes
            if plain(recipe["type"]) == kind
            for name in self.items(recipe["ingredient"])
        }

    def crafting(self) -> Iterator[CraftingRecipe]:
        """Leaves out the recipes that copy or alter an item's components, such as a book's text."""
        for recipe in self._recipes:
            kind = plain(recipe["type"])
            if kind not in ("crafting_shaped", "crafting_shapeless", "crafting_transmute"):
                continue
            result = recipe["result"]
            (item,) = self.items(result)
            makes = result.get("count", 1) if isinstance(result, dict) else 1
            if kind == "crafting_shaped":
                keys = {key: self.items(value) for key, value in recipe["key"].items()}
                yield shaped(
                    item, makes, [[keys.get(k, EMPTY) for k in r] for r in recipe["pattern"]]
                )
            elif kind == "crafting_shapeless":
                yield CraftingRecipe(item, makes, 0, tuple(map(self.items, recipe["ingredients"])))
            elif inputs := self.items(recipe["input"]) - {item}:
                yield CraftingRecipe(item, makes, 0, (inputs, self.items(recipe["material"])))

    def loot_table(self, name: str) -> Json:
        path = self._folder("loot_table") / f"{plain(name)}.json"
        return json.loads(path.read_text()) if path.exists() else {}

    def loot(self, name: str, occasion: Occasion) -> dict[str, float]:
        """The average number of each item from a table, such as `blocks/stone`."""
        total: Counter[str] = Counter()
        for pool in self.loot_table(name).get("pools", ()):
            times = self._chance(pool, occasion) * _mean(_distribution(pool["rolls"]))
            entries = [e for e in pool["entries"] if self._chance(e, occasion)]
            weights = sum(entry.get("weight", 1) for entry in entries)
            for entry in entries:
                share = times * entry.get("weight", 1) / weights
                for item, count in self._entry(entry, pool.get("functions", []), occasion):
                    total[item] += share * count
        return {item: count for item, count in total.items() if count > 0}

    def _entry(self, entry: Json, later: Json, occasion: Occasion) -> Iterator[tuple[str, float]]:
        chance, kind = self._chance(entry, occasion), plain(entry["type"])
        if kind == "alternatives":
            for child in entry["children"]:
                for item, count in self._entry(child, later, occasion):
                    yield item, chance * count
                chance *= 1 - self._chance(child, occasion)
        elif kind == "loot_table":
            for item, count in self.loot(entry.get("value") or entry["name"], occasion).items():
                yield item, chance * count
        elif kind == "dynamic" and plain(entry["name"]) == "sherds":
            yield "brick", chance * 4
        elif kind == "item":
            functions = [*entry.get("functions", ()), *later]
            yield plain(entry["name"]), chance * self._count(functions, occasion)

    def _count(self, functions: Json, occasion: Occasion) -> float:
        counts = {1: 1.0}
        for function in functions:
            kind = plain(function["function"])
            if not self._chance(function, occasion):
                continue
            if kind == "set_count":
                rolled = _distribution(function["count"])
                counts = _sum(counts, rolled) if function.get("add") else rolled
            elif kind == "apply_bonus":
                counts = _with_fortune(counts, function, occasion.enchantments.get("fortune", 0))
            elif kind == "limit_count":
                counts = _limited(counts, function["limit"])
        return _mean(counts)

    def _chance(self, owner: Json, occasion: Occasion) -> float:
        return math.prod(self._holds(term, occasion) for term in owner.get("conditions", ()))

    def _holds(self, term: Json, occasion: Occasion) -> float:
        predicate = term.get("predicate", {})
        match plain(term["condition"]):
            case "survives_explosion":
                return 1
            case "location_check":
                # A tall plant drops once, whichever half is broken. Count the lower one.
                return term["offsetY"] > 0
            case "damage_source_properties":
                return 0
            case "killed_by_player":
                return occasion.by_player
            case "inverted":
                return 1 - self._holds(term["term"], occasion)
            case "any_of" | "alternative":
                return 1 - math.prod(1 - self._holds(one, occasion) for one in term["terms"])
            case "random_chance" | "random_chance_with_looting":
                return term["chance"]
            case "random_chance_with_enchanted_bonus":
                return term["unenchanted_chance"]
            case "table_bonus":
                return term["chances"][occasion.enchantments.get("fortune", 0)]
            case "match_tool" if "silk_touch" in json.dumps(predicate):
                return "silk_touch" in occasion.enchantments
            case "match_tool":
                tools = predicate.get("items") or predicate.get("item")
                tools = tools or ("tag" in predicate and f"#{predicate['tag']}")
                return bool(tools) and occasion.tool in self.items(tools)
            case "block_state_property":
                wanted = term["properties"].items()
                return all(occasion.state.get(key) == str(value).lower() for key, value in wanted)
            case "entity_properties":
                return _describes(predicate, occasion)
        raise ValueError(f"Unknown loot condition: {term['condition']}")


def shaped(item: str, makes: int, rows: list[list[Cell]]) -> CraftingRecipe:
    """Without the empty margins."""
    for _ in range(2):
        used = [index for index, row in enumerate(rows) if set(row) != {EMPTY}]
        rows = [list(column) for column in zip(*rows[used[0] : used[-1] + 1], strict=True)]
    return CraftingRecipe(item, makes, len(rows[0]), tuple(cell for row in rows for cell in row))


def _describes(predicate: Json, occasion: Occasion) -> bool:
    """The mob is grown, on foot and not on fire. A sheep is white and has its wool."""
    specific = predicate.get("type_specific", {})
    if size := specific.get("size"):
        return (
            occasion.slime_size >= size["min"]
            if isinstance(size, dict)
            else occasion.slime_size == size
        )
    colour = specific.get("color") or predicate.get("components", {}).get("minecraft:sheep/color")
    return not predicate or colour == "white"


def _distribution(number: Json) -> dict[int, float]:
    if not isinstance(number, dict):
        return {int(number): 1}
    if "n" in number:
        n, p = int(number["n"]), number["p"]
        return {k: math.comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1)}
    values = range(int(number["min"]), int(number["max"]) + 1)
    return dict.fromkeys(values, 1 / len(values))


def _sum(first: dict[int, float], second: dict[int, float]) -> dict[int, float]:
    total: Counter[int] = Counter()
    for a, p in first.items():
        for b, q in second.items():
            total[a + b] += p * q
    return total


def _with_fortune(counts: dict[int, float], function: Json, level: int) -> dict[int, float]:
    given = function.get("parameters", {})
    if "binomial" in function["formula"]:
        return _sum(counts, _distribution({"n": given["extra"] + level, "p": given["probability"]}))
    if "uniform" in function["formula"]:
        return _sum(counts, _distribution({"min": 0, "max": given["bonusMultiplier"] * level}))
    total: Counter[int] = Counter()
    for roll in range(level + 2):
        for count, chance in counts.items():
            total[count * max(1, roll)] += chance / (level + 2)
    return total


def _limited(counts: dict[int, float], limit: Json) -> dict[int, float]:
    total: Counter[int] = Counter()
    for count, chance in counts.items():
        total[int(min(limit.get("max", count), max(limit.get("min", count), count)))] += chance
    return total


def _mean(counts: dict[int, float]) -> float:
    return sum(max(count, 0) * chance for count, chance in counts.items())
