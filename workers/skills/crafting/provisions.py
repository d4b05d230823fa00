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
from ..survival import night
from .crafter import Crafter
from .searching import WIDE

_MEATS = words("cow pig sheep chicken rabbit mooshroom")
_RATIONS = 80
"""Food points, counted as cooked, for a day or two of mining."""
_LOW_FOOD = 10
_MOST_FORAGING_LEGS = 8
_FORAGING_REST_SECONDS = 240
_LEAST_SWORD_USES = 12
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
        self._tried: set[int | Position] = set()

    def keep_fed(self) -> None:
        """Eats, and looks for food when it has run out."""
        context, client = self._context, self._context.client
        eating.eat_until(context, HUNGRY)
        state = client.last_state
        is_due = client.now() - self._foraged_at > _FORAGING_REST_SECONDS
        needs_food = state.food <= _LOW_FOOD or (
            state.health <= _LOW_FOOD and state.food < FOOD_TO_HEAL
        )
        if not (needs_food and is_due) or self._rations():
            return
        is_unsafe = client.has_monsters() and night.is_night(context)
        if is_unsafe and state.food > STARVING / 2:
            return
        self.stock_up(_MOST_FORAGING_LEGS if state.food <= STARVING or client.has_monsters() else 0)
        self._foraged_at = client.now()
        self.cook()
        eating.eat_until(context, HUNGRY)

    def stock_up(self, legs: int) -> None:
        """Takes the food that is in sight. Finding none, it searches for this many legs."""
        while self._rations() < _RATIONS:
            if self._hunt() or self._pick():
                continue
            if self._rations() >= _RATIONS / 4 or (legs := legs - 1) < 0:
                return
            self._context.report("Looking for food.", always=True)
            if not self._explorer.roam():
                return

    def cook(self) -> None:
        """Cooked, meat feeds five times as well."""
        context = self._context
        for item, count in list(context.client.state().inventory.items()):
            cooked = smelting_result(item, context.registry)
            is_gained = count > context.before.inventory.get(item, 0)
            is_spare = not context.needs.reserved & {item, cooked}
            if cooked and is_food(cooked, context.registry) and is_gained and is_spare:
                self._crafter.make_extra(cooked, count, _INDOORS)

    def arm(self, *, with_shield: bool) -> None:
        """From what is carried, in a world that has monsters."""
        context = self._context
        state = context.client.state()
        uses = sum(n for tool, n in state.tool_uses.items() if tool.endswith("_sword"))
        has_stone = sum(state.inventory.get(stone, 0) for stone in TOOL_STONES) >= 2
        has_iron = not state.inventory.keys().isdisjoint(("raw_iron", "iron_ingot"))
        wants_sword = uses < _LEAST_SWORD_USES and has_stone
        wants_shield = with_shield and has_iron and "shield" not in state.inventory
        if not (wants_sword or wants_shield) or not context.client.has_monsters():
            return
        if wants_sword:
            self._crafter.make_extra("stone_sword", 1)
        if wants_shield:
            self._crafter.make_extra("shield", 1, _INDOORS)
            armour.put_on(context)

    def make_room(self, needed: Counter[str], behind: Callable[[], Point]) -> None:
        """Throws away what this job has picked up and cannot use. It keeps a stack of stone."""
        context = self._context
        state = context.client.state()
        if state.used_slots < _CROWDED:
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
