"""Compares drops, recipes and smelting with the game's own data: `make compare-data`.

The bot's tables are compared for any version, and the practice world's for the one it plays.
"""

import argparse
import itertools
import json
import math
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from pathlib import Path

from minefleet.game.drops import block_yields, mob_yields
from minefleet.game.registry import Registry
from minefleet.game.smelting import can_cook, smelting_result
from minefleet.local.toolchain import bridge_directory
from support.game_data import EMPTY, Cell, CraftingRecipe, GameData, Occasion, shaped
from support.registries import evaluate, registry_for, run_node

WORLD_VERSION = "1.21.4"
FURNACES = {"furnace": "smelting", "smoker": "smoking", "blast_furnace": "blasting"}
ROLLS = 20_000

_STATES = """Object.fromEntries(registry.blocksArray.map((block) => [block.name, {
  usual: require('prismarine-block')(registry).fromStateId(block.defaultState).getProperties(),
  values: Object.fromEntries(block.states.map((state) => [state.name,
    state.values ?? (state.type === 'bool' ? [true, false] : [...Array(state.num_values).keys()]),
  ])),
}]))"""

# The bot allows for vines without berries and for sheep of other colours, which no table tells.
_ESTIMATED = ("cave_vines", "cave_vines_plant", "white_wool")
_RARE = 0.05
"""A plan may overlook what a mob drops less often than this."""


def differences(label: str, ours: Mapping, games: Mapping, error: float) -> Iterator[str]:
    """`error` is the share by which an average of 1 may be off."""
    for item in sorted({*ours, *games}):
        our, game = ours.get(item, 0), games.get(item, 0)
        if bool(our) != bool(game) or abs(our - game) > error * max(game, math.sqrt(game)):
            yield f"{label}: {our:.3g} {item}, where the game has {game:.3g}"


def uncovered(
    label: str, recipes: Iterable[CraftingRecipe], others: Iterable[CraftingRecipe]
) -> Iterator[str]:
    by_result: dict[tuple[str, int], list[CraftingRecipe]] = {}
    for other in others:
        by_result.setdefault((other.item, other.makes), []).append(other)
    for recipe in recipes:
        rivals = by_result.get((recipe.item, recipe.makes), ())
        for grid in recipe.grids():
            if not any(rival.takes(grid, recipe.width) for rival in rivals):
                cells = " ".join(name or "-" for name in grid)
                yield f"{label} {recipe.makes} {recipe.item} from {cells}"
                break


def compare_recipes(who: str, ours: list[CraftingRecipe], game: GameData) -> Iterator[str]:
    games = list(game.crafting())
    if game.has_recipe_type("crafting_special_shulkerboxcoloring"):
        # Before 1.21.2 these are in the game's code, not in its data.
        ours = [recipe for recipe in ours if not recipe.item.endswith("_shulker_box")]
    yield from uncovered(f"{who} cannot craft", games, ours)
    yield from uncovered(f"{who} wrongly crafts", ours, games)


def compare_cooking(who: str, furnace: str, ours: Mapping, game: GameData) -> Iterator[str]:
    games = game.cooking(FURNACES[furnace])
    for item in sorted({*ours, *games}):
        if ours.get(item) != games.get(item):
            yield f"{who}: a {furnace} turns {item} into {ours.get(item)}, not {games.get(item)}"


def compare_bot(game: GameData, registry: Registry, states: Mapping) -> Iterator[str]:
    for name, block in registry.blocks.items():
        if block.breakable and name not in _ESTIMATED:
            occasion = Occasion(_harvested(states[name]), "iron_pickaxe")
            games = game.loot(f"blocks/{_standing(name, game)}", occasion)
            yield from differences(f"bot, {name}", block_yields(name, registry), games, 0.02)
    for name in registry.entities:
        if ours := {item: n for item, n in mob_yields(name).items() if item in registry.items}:
            games = game.loot(f"entities/{name}", Occasion(slime_size=1 + (name == "magma_cube")))
            games = {item: n for item, n in games.items() if item in ours or n > _RARE}
            games |= {item: n for item, n in ours.items() if item in _ESTIMATED}
            yield from differences(f"bot, {name}", ours, games, 0.02)
    recipes = [
        shaped(r.item, r.makes, [[Cell(cell) or EMPTY for cell in row] for row in r.grid])
        for r in itertools.chain(*registry.recipes.values())
    ]
    yield from compare_recipes("bot", recipes, game)
    for furnace in FURNACES:
        inputs = (item for item in registry.items if can_cook(furnace, item, registry))
        cooked = {item: smelting_result(item, registry) for item in inputs}
        yield from compare_cooking("bot", furnace, cooked, game)


def _harvested(block: Mapping) -> dict[str, str]:
    """Its usual state, but ripe, and the part that carries the item."""
    state = {**block["usual"], "part": "head", "down": True}
    if ages := block["values"].get("age"):
        state["age"] = ages[-1]
    return {key: str(value).lower() for key, value in state.items()}


def _standing(block: str, game: GameData) -> str:
    """What hangs on a wall shares the loot table of what stands on the floor."""
    return block if game.loot_table(f"blocks/{block}") else re.sub("wall_", "", block)


def _world_cases(game: GameData, registry: Registry, states: Mapping) -> Iterator[tuple]:
    for name, block in registry.blocks.items():
        if not block.breakable:
            continue
        table = f"blocks/{_standing(name, game)}"
        text = json.dumps(game.loot_table(table))
        telling = {key: v for key, v in states[name]["values"].items() if f'"{key}":' in text}
        for values in itertools.product(*telling.values()):
            state = states[name]["usual"] | dict(zip(telling, values, strict=True))
            as_text = {key: str(value).lower() for key, value in state.items()}
            for tool in ("", "shears", "iron_pickaxe"):
                yield "blocks", name, state, Occasion(as_text, tool), table
            for levels in ({"silk_touch": 1}, {"fortune": 1}, {"fortune": 3}):
                if min(levels) in text or "silk_touch" in levels:
                    occasion = Occasion(as_text, "iron_pickaxe", enchantments=levels)
                    yield "blocks", name, state, occasion, table
    for name, entity in registry.entities.items():
        if entity.living and name != "player":
            for by_player in (True, False):
                yield "entities", name, {}, Occasion(by_player=by_player), f"entities/{name}"


def compare_world(game: GameData, registry: Registry, states: Mapping) -> Iterator[str]:
    cases, expected = [], []
    for kind, name, state, occasion, table in _world_cases(game, registry, states):
        is_random = re.search(
            "uniform|binomial|chance|weight|ore_drops", json.dumps(game.loot_table(table))
        )
        rolls = ROLLS if is_random else 20
        cases.append(
            asdict(occasion) | {"kind": kind, "name": name, "state": state, "rolls": rolls}
        )
        expected.append(game.loot(table, occasion))
    world = world_tables(cases)
    for case, ours, games in zip(cases, world["drops"], expected, strict=True):
        how = case["tool"] or ("by hand" if case["by_player"] else "with no player")
        label = f"world, {case['name']} {case['state'] or ''} {how} {case['enchantments'] or ''}"
        yield from differences(label, ours, games, 6 / math.sqrt(ROLLS))
    recipes = [
        CraftingRecipe(
            r["result"]["name"], r["result"]["count"], r["width"], tuple(map(Cell, r["cells"]))
        )
        for r in world["recipes"]
    ]
    yield from compare_recipes("world", recipes, game)
    for furnace in FURNACES:
        yield from compare_cooking("world", furnace, world["furnaces"][furnace]["products"], game)


def world_tables(cases: list[dict]) -> dict:
    with tempfile.NamedTemporaryFile("w") as file:
        json.dump(cases, file)
        file.flush()
        return run_node(Path(__file__).with_name("world-tables.js"), bridge_directory(), file.name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the `generated` folder of the data generator")
    parser.add_argument("version", nargs="?", default=WORLD_VERSION)
    arguments = parser.parse_args()
    try:
        game = GameData(arguments.folder)
    except FileNotFoundError as error:
        parser.error(f"{error}. Name the folder that the game's data generator wrote.")
    registry, states = registry_for(arguments.version), evaluate(arguments.version, _STATES)
    found = list(compare_bot(game, registry, states))
    if arguments.version == WORLD_VERSION:
        found += compare_world(game, registry, states)
    print(*found, f"{len(found)} differences from the data of {arguments.version}.", sep="\n")
    sys.exit(bool(found))


if __name__ == "__main__":
    main()
