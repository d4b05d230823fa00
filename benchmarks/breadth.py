"""How many different items one bot obtains in one `wilds` world, with no model.

It is sent one `obtain` job after another, for items whose sources it has found or can see. When its
inventory is nearly full, it is told to throw some away. The console is only read.
"""

import argparse
from collections import Counter
from collections.abc import Collection
from contextlib import suppress

from _shared import carried, events_of, fresh_fleet, game_time, position_of

from minefleet import Fleet, Result
from minefleet.game.blocks import is_ore
from minefleet.game.food import is_ordinary
from minefleet.game.planner.planning import plan
from minefleet.game.planner.prices import Prices
from minefleet.game.planner.types import (
    HuntStep,
    MineStep,
    NoRecipe,
    PlannerInput,
    Step,
    StepKind,
    UseStep,
)
from minefleet.game.registry import Registry
from minefleet.game.sources import FAR_AWAY, digging_depth, search_seconds
from minefleet.store.registries import shared_registry

BOT = "alice"
ANY_STEP = StepKind.CRAFT | StepKind.SMELT | StepKind.GATHER
MOST_SLOTS, MOST_ORE, MOST_AT_ONCE = 26, 6, 48
KEPT = ("crafting_table", "furnace", "stone_pickaxe", "iron_pickaxe", "stone_sword", "stone_axe")
KEPT += ("shield", "shears", "cobblestone", "coal", "stick", "iron_ingot", "raw_iron", "white_bed")
KEPT += ("oak_log", "white_wool", "sand")


def gathering_by_item(registry: Registry) -> dict[str, dict[str, Step]]:
    """Each item's gathering steps by their block or mob. The cheapest item comes first."""
    prices = Prices(registry, ANY_STEP, (), ())
    prices.cover(registry.items)
    equipped = PlannerInput({"iron_pickaxe": 1}, stations=frozenset({"crafting_table", "furnace"}))
    gathering = {}
    for item in sorted(registry.items, key=prices.price.__getitem__):
        with suppress(NoRecipe):
            steps = plan((item,), 1, equipped, registry, means=ANY_STEP).steps
            ore = (s.count for s in steps if isinstance(s, MineStep) and is_ore(s.blocks[0]))
            if steps and sum(ore) <= MOST_ORE:
                gathering[item] = {name: step for step in steps if (name := source_of(step))}
    return gathering


def source_of(step: Step) -> str:
    match step:
        case MineStep():
            return step.blocks[0]
        case HuntStep():
            return step.mobs[0]
        case UseStep():
            return step.use.source
    return ""


class Chooser:
    """Takes what is known to be at hand first, then the source that opens the most items."""

    def __init__(self, fleet: Fleet, registry: Registry) -> None:
        self.kept = set(KEPT)
        self._found: set[str] = set()
        self._latest = "", ""
        self._fleet, self._registry = fleet, registry
        self._waiting = gathering_by_item(registry)
        self._tried: set[str] = set()

    def next(self) -> tuple[str, int] | None:
        """An item and a count. From a new source, enough for all that is made of it."""
        new = {item: steps.keys() - self._found for item, steps in self._waiting.items()}
        inventory = carried(self._fleet, BOT)
        at_hand = (item for item, sources in new.items() if not sources)
        if item := next((item for item in at_hand if not self._needs_a_dig(item, inventory)), None):
            del self._waiting[item]
            return item, 1
        opened = Counter(min(sources) for sources in new.values() if len(sources) == 1)
        for source, _ in opened.most_common():
            if source not in self._tried and self._is_promising(source):
                self._tried.add(source)
                steps = [self._waiting[item][source] for item in new if new[item] == {source}]
                item = steps[0].use.item if isinstance(steps[0], UseStep) else steps[0].items[0]
                self.kept, self._latest = {*KEPT, item}, (source, item)
                return item, min(MOST_AT_ONCE, sum(step.count for step in steps))
        return None

    def note_find(self, item: str) -> None:
        if item == self._latest[1]:
            self._found.add(self._latest[0])

    def _needs_a_dig(self, item: str, inventory: Counter[str]) -> bool:
        """Another trip below is not worth one item."""
        return any(
            isinstance(step, MineStep)
            and (is_ore(source) or source == "deepslate")
            and inventory[step.items[0]] < step.count
            for source, step in self._waiting[item].items()
        )

    def _is_promising(self, source: str) -> bool:
        """Rock, the ore of the overworld, a farm animal, or a block that the bot can see."""
        if search_seconds(source, ()) >= FAR_AWAY:
            return False
        if source not in self._registry.blocks:
            return source.removeprefix("white_") in ("cow", "pig", "sheep", "chicken")
        if digging_depth([source], self._registry, 64) is not None:
            return source != "emerald_ore"
        look = {"action_type": "find_block", "block": source, "radius": 64}
        return bool(self._fleet.submit(BOT, look).wait().data.get("blocks"))


def make_room(fleet: Fleet, registry: Registry, kept: Collection[str]) -> None:
    """It throws them ahead and walks back, so that it does not pick them up again."""

    def do(action_type: str, **parameters: object) -> Result:
        return fleet.submit(BOT, {"action_type": action_type, **parameters}).wait()

    if (state := fleet.state(BOT)).used_slots <= MOST_SLOTS:
        return
    do("go_to_surface")
    x, _, z = position_of(fleet, BOT).xyz
    ways = ((-8, 0), (0, -8), (8, 0), (0, 8))
    any(do("move", position={"x": x + dx, "z": z + dz}).success for dx, dz in ways)
    for item, count in state.inventory.items():
        is_food = registry.items[item].food_points and is_ordinary(item)
        if item not in kept and not is_food:
            do("toss_item", item=item, count=count)
    do("move", position={"x": x, "z": z})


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
        ends: Counter[str] = Counter()
        chooser = Chooser(fleet, registry)
        while len(held) < options.items and (choice := chooser.next()):
            item, count = choice
            make_room(fleet, registry, chooser.kept)
            action = {"action_type": "obtain", "item": item, "count": count}
            result = fleet.submit(BOT, action, timeout=options.limit).wait()
            if result.code == "DIED":
                ends["died"] += 1
                result = fleet.submit(BOT, action, timeout=options.limit).wait()
            ends[result.status.value] += 1
            if carried(fleet, BOT)[item]:
                held.add(item)
                chooser.note_find(item)
            print(f"{game_time(fleet):8} {len(held):3} {item}: {result.message}", flush=True)
        deaths = len(events_of(fleet, BOT, "death"))
        print(
            f"{len(held)} items were asked for and then counted by the server, in "
            f"{game_time(fleet)} ticks with {deaths} deaths. Jobs: {dict(ends)}."
        )


if __name__ == "__main__":
    main()
