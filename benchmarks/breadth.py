"""How many different items one bot obtains in one `wilds` world, with no model.

It is sent one `obtain` job after another, for the item that the planner thinks cheapest. When its
inventory is nearly full, it is told to throw some away. The console is only read.
"""

import argparse
from collections import Counter

from _shared import carried, events_of, fresh_fleet, game_time

from minefleet import Fleet
from minefleet.game.food import is_ordinary
from minefleet.game.planner.planning import plan
from minefleet.game.planner.prices import Prices
from minefleet.game.planner.types import HuntStep, MineStep, NoRecipe, PlannerInput, StepKind
from minefleet.game.registry import Registry
from minefleet.store.registries import shared_registry

BOT = "alice"
ANY_STEP = StepKind.CRAFT | StepKind.SMELT | StepKind.GATHER
MOST_SLOTS = 24
KEPT = ("crafting_table", "furnace", "stone_pickaxe", "iron_pickaxe", "stone_sword", "stone_axe")
KEPT += ("shield", "shears", "cobblestone", "coal", "stick", "iron_ingot", "raw_iron", "white_bed")


def sources_by_item(registry: Registry) -> dict[str, set[str]]:
    """What each item's plan gathers, the cheapest item first."""
    prices = Prices(registry, ANY_STEP, (), ())
    prices.cover(registry.items)
    sources = {}
    for item in sorted(registry.items, key=prices.price.__getitem__):
        try:
            steps = plan((item,), 1, PlannerInput({}), registry, means=ANY_STEP).steps
        except NoRecipe:
            continue
        if steps:
            sources[item] = {s.items[0] for s in steps if isinstance(s, MineStep | HuntStep)}
    return sources


def make_room(fleet: Fleet, registry: Registry) -> None:
    state = fleet.state(BOT)
    if state.used_slots > MOST_SLOTS:
        for item, count in state.inventory.items():
            is_food = registry.items[item].food_points and is_ordinary(item)
            if item not in KEPT and not is_food and not item.endswith("_log"):
                fleet.submit(BOT, {"action_type": "toss_item", "item": item, "count": count}).wait()
        away = {"action_type": "move_to_block", "blockType": "#logs", "reachDistance": 3}
        fleet.submit(BOT, away).wait()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--items", type=int, default=250, help="stop at this many")
    parser.add_argument("--limit", type=float, default=900, help="game seconds for each job")
    options = parser.parse_args()
    world = {"generator": "wilds", "seed": options.seed, "speed": "max", "rules": "paper"}
    with fresh_fleet(world=world) as (fleet, _):
        registry = shared_registry(fleet.database, fleet.state(BOT).version)
        assert registry
        held: set[str] = set()
        unfound: set[str] = set()
        found: set[str] = set()
        ends: Counter[str] = Counter()
        for item, sources in sources_by_item(registry).items():
            if len(held) >= options.items:
                break
            if item in held or sources & unfound:
                continue
            make_room(fleet, registry)
            action = {"action_type": "obtain", "item": item}
            result = fleet.submit(BOT, action, timeout=options.limit).wait()
            ends[result.status] += 1
            if carried(fleet, BOT)[item]:
                held.add(item)
                found |= sources
            elif result.code != "DIED":
                unfound |= sources - found
            print(f"{game_time(fleet):8} {len(held):3} {item}: {result.message}", flush=True)
        deaths = len(events_of(fleet, BOT, "death"))
        print(
            f"{len(held)} items were asked for and then counted by the server, in "
            f"{game_time(fleet)} ticks with {deaths} deaths. Jobs: {dict(ends)}."
        )


if __name__ == "__main__":
    main()
