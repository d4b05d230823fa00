"""What a bot gets for itself on a long job: food, a weapon, and room in its inventory."""

from collections import Counter
from collections.abc import Callable, Collection
from contextlib import suppress

from minefleet.game.crops import CROPS
from minefleet.game.drops import block_yields, mob_yields
from minefleet.game.families import TOOL_STONES, words
from minefleet.game.food import FOOD_TO_HEAL, HUNGRY, STARVING, is_food, is_ordinary
from minefleet.game.planner.types import StepKind
from minefleet.game.scaffold_blocks import SCAFFOLD_BLOCKS
from minefleet.game.smelting import smelting_result
from minefleet.models.geometry import Point, Position
from minefleet.plugins import Failure

from ...context import JobContext
from .. import protection
from ..combat import hunting
from ..farming.crops import CropPicker
from ..inventory import armour, eating
from ..inventory.throwing import throw
from ..movement.exploring import Explorer
from ..storage import supplies
from ..survival import night
from .crafter import Crafter
from .searching import WIDE
from .stations import FURNACE

_MEATS = words("cow pig sheep chicken rabbit mooshroom")
_RATIONS = 80
"""Food points, counted as cooked, for a day or two of mining."""
_LOW_FOOD, _HURT = 10, 14
_STONES_TO_COOK = 14
"""For a furnace, with some left for tools."""
_MOST_FORAGING_LEGS = 8
_FORAGING_REST_SECONDS = 240
_LEAST_SWORD_USES = 12
LONG_DIG = 12
"""Ore that is worth a full store of food."""
_WORTH_A_SHIELD, _WORTH_ARMOUR = 3, 64
_ARMOUR = {"chestplate": 8, "leggings": 7, "helmet": 5, "boots": 4}
"""With the ingots that each takes."""
_CROWDED, _BLOCKS_KEPT = 32, 64
_RUBBISH = (
    *words("gravel flint sand red_sand clay_ball snowball pointed_dripstone wheat_seeds"),
    *words("feather egg bone arrow string spider_eye gunpowder leather white_wool raw_copper"),
)
_INDOORS = StepKind.CRAFT | StepKind.SMELT


class Provisions:
    def __init__(self, context: JobContext, crafter: Crafter) -> None:
        self._context = context
        self._crafter = crafter
        self._explorer = Explorer(context)
        self._foraged_at = -float(_FORAGING_REST_SECONDS)
        self._has_raw_food = False
        self._tried: set[int | Position] = set()

    def keep_fed(self) -> None:
        """Eats, and looks for food when it has run out."""
        context, client = self._context, self._context.client
        if self._has_raw_food:
            self.cook()
        eating.eat_until(context, HUNGRY)
        state = client.last_state
        if state.food >= FOOD_TO_HEAL or client.now() - self._foraged_at < _FORAGING_REST_SECONDS:
            return
        is_urgent = min(state.food, state.health) <= _LOW_FOOD
        has_monsters = client.has_monsters()
        # Among monsters, one who cannot heal does not last.
        if not (is_urgent or has_monsters) or self._rations():
            return
        if supplies.fetch_food(context, self._crafter.storeroom):
            eating.eat_until(context, HUNGRY)
            return
        is_hurt = state.health <= _HURT
        if has_monsters and night.is_night(context) and state.food > STARVING / 2:
            return
        searches = state.food <= STARVING or (has_monsters and (is_urgent or is_hurt))
        self.stock_up(_MOST_FORAGING_LEGS if searches else 0)
        self._foraged_at = client.now()
        self.cook()
        eating.eat_until(context, HUNGRY)

    def pack_for_dig(self, ore: int) -> None:
        """While it is still on the surface, in a world that has monsters."""
        context = self._context
        is_packed = self._rations() >= _RATIONS / (2 if ore >= LONG_DIG else 8)
        if is_packed or context.client.last_state.underground or not context.client.has_monsters():
            return
        if supplies.fetch_food(context, self._crafter.storeroom):
            return
        if not any(name.endswith("_sword") for name in context.client.state().inventory):
            self._crafter.make_extra("wooden_sword", 1)
        self._crafter.stations.take_back()
        rations = _RATIONS if ore >= LONG_DIG else _RATIONS // 2
        self.stock_up(0 if night.is_night(context) else _MOST_FORAGING_LEGS, rations)

    def stock_up(self, legs: int, rations: int = _RATIONS) -> None:
        """Takes the food that is in sight. Finding none, it searches for this many legs."""
        while self._rations() < rations:
            if self._hunt() or self._pick():
                self._has_raw_food = True
                continue
            if self._rations() >= rations / 2 or (legs := legs - 1) < 0:
                return
            self._context.report("Looking for food.", always=True)
            if not self._explorer.roam():
                return

    def cook(self) -> None:
        """Cooked, meat feeds five times as well."""
        context = self._context
        inventory = context.client.state().inventory
        has_stone = any(inventory.get(stone, 0) >= _STONES_TO_COOK for stone in TOOL_STONES)
        if not (has_stone or FURNACE in inventory or self._crafter.stations.nearby(FURNACE)):
            return
        self._has_raw_food = False
        for item, count in list(inventory.items()):
            cooked = smelting_result(item, context.registry)
            is_gained = count > context.before.inventory.get(item, 0)
            is_spare = not context.needs.reserved & {item, cooked}
            if cooked and is_food(cooked, context.registry) and is_gained and is_spare:
                self._crafter.make_extra(cooked, count, _INDOORS)

    def arm(self, ore: int) -> None:
        """From what is carried, in a world that has monsters. More `ore` to dig is worth more."""
        context = self._context
        state = context.client.state()
        swords = (tool for tool in state.tool_uses if tool.endswith("_sword"))
        uses = sum(state.tool_uses[tool] for tool in swords if tool != "wooden_sword")
        has_stone = sum(state.inventory.get(stone, 0) for stone in TOOL_STONES) >= 2
        # Only what this job has mined. A plan would take the user's ingots first.
        gained = Counter(state.inventory) - Counter(context.before.inventory)
        had_ingots = "iron_ingot" in context.before.inventory
        iron = 0 if had_ingots else gained["raw_iron"] + gained["iron_ingot"]
        owned = {name.rpartition("_")[2] for name in (*state.inventory, *state.equipment.values())}
        wanted = ["stone_sword"] if uses < _LEAST_SWORD_USES and has_stone else []
        if ore >= _WORTH_A_SHIELD and iron and "shield" not in owned:
            wanted.append("shield")
        lacking = next((piece for piece in _ARMOUR if piece not in owned), None)
        if ore >= _WORTH_ARMOUR and lacking and iron >= _ARMOUR[lacking]:
            wanted.append(f"iron_{lacking}")
        if wanted and context.client.has_monsters():
            for item in wanted:
                self._crafter.make_extra(item, 1, _INDOORS)
            if context.session.upkeep.armour:
                armour.put_on(context)

    def make_room(self, needed: Counter[str], behind: Callable[[], Point]) -> None:
        """Stores or throws away what this job has picked up and cannot use."""
        context = self._context
        state = context.client.state()
        if state.used_slots < _CROWDED:
            return
        if self._crafter.storeroom.exists():
            spare = supplies.spare_items(
                context, context.needs.reserved | {*context.before.inventory}
            )
            self._crafter.storeroom.put(spare - needed - Counter({"cobblestone": _BLOCKS_KEPT}))
            if (state := context.client.state()).used_slots < _CROWDED:
                return
        context.client.look(behind())
        gained = Counter(state.inventory) - Counter(context.before.inventory) - needed
        kept = max(TOOL_STONES, key=gained.__getitem__)
        gained[kept] -= _BLOCKS_KEPT
        gained["coal"] -= _BLOCKS_KEPT
        for group in (SCAFFOLD_BLOCKS, _RUBBISH, ("coal",)):
            for item in group:
                if gained[item] > 0 and item not in context.needs.reserved:
                    throw(context, [item], gained[item])
            if context.client.state().used_slots < _CROWDED - 4:
                return

    def _rations(self) -> int:
        context = self._context
        registry, inventory = context.registry, context.client.inventory()
        return sum(
            count * registry.items[smelting_result(item, registry) or item].food_points
            for item, count in inventory.items()
            if self._feeds([item]) and (is_ordinary(item) or item == "chicken")
        )

    def _feeds(self, items: Collection[str]) -> bool:
        context = self._context
        return any(is_food(i, context.registry) and i not in context.needs.reserved for i in items)

    def _hunt(self) -> bool:
        context = self._context
        for mob in context.client.mobs(WIDE):
            is_meat = mob.name in _MEATS and self._feeds(mob_yields(mob.name))
            if is_meat and mob.id not in self._tried:
                if abs(mob.position.y - context.client.last_state.position.y) > WIDE / 3:
                    continue
                self._tried.add(mob.id)
                with suppress(Failure):
                    if hunting.is_fair_game(context, mob):
                        hunting.hunt(context, mob.id)
                return True
        return False

    def _pick(self) -> bool:
        context, registry = self._context, self._context.registry
        ripe = {n: crop.ripe for n, crop in CROPS.items() if self._feeds(block_yields(n, registry))}
        found = context.client.search(
            ripe,
            context.feet(),
            WIDE / 2,
            4,
            without=[cell for cell in self._tried if isinstance(cell, Position)],
            spared=protection.protected_boxes(context),
        )
        picker = CropPicker(context)
        for cell in found:
            self._tried.add(cell)
            with suppress(Failure):
                picker.take(context.client.block(cell))
        picker.collect()
        return bool(found)
