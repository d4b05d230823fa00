"""Where a builder's blocks come from: its inventory, storage, teammates, or the land."""

import math
from collections import Counter
from contextlib import AbstractContextManager

from minefleet.blueprints.targets import Work
from minefleet.game.food import HUNGRY
from minefleet.game.registry import BlockType
from minefleet.models.state import INVENTORY_SLOTS
from minefleet.plugins import Failure

from ...bot.client import retry_after_reflex
from ...context import JobContext
from .. import claims
from ..inventory import eating
from ..storage import supplies
from ..storage.storeroom import Storeroom
from .crew import Crew
from .loads import Layers, Loader, from_stock
from .scaffolds import Scaffolds
from .site import BuildingSite, Mask

_SPARE_SLOTS, _SLOTS_FOR_GATHERING = 1, 10
_SMALLEST_LOT, _LARGEST_LOT = 24, 256
_SCAFFOLD_MARGIN = 8
_GATHERING_MARGIN = 3
"""Blocks round the site that gathering leaves alone, so that the ground there can be walked on."""
_WORTH_HANDING_OVER, _HANDOVER_RANGE, _HANDOVER_SECONDS = 12, 7, 1


class Materials:
    def __init__(
        self,
        context: JobContext,
        site: BuildingSite,
        crew: Crew,
        scaffolds: Scaffolds,
        *,
        gather: bool,
    ) -> None:
        self.gathers = gather
        self.obstacle: Failure | None = None
        """Why something could not be obtained."""
        self.stock, self.carried = Counter[str](), Counter[str]()
        self._context, self._site, self._crew, self._scaffolds = context, site, crew, scaffolds
        self._storeroom = Storeroom(context)
        self._items = site.items_for(site.wanted).keys()
        self._sought: set[str] = set()
        self._not_taken: set[str] = set()
        self._refused: set[tuple[str, str]] = set()
        self._has_no_scaffolds = False
        context.needs.reserve(self._items)

    def refresh(self) -> None:
        inventory = self._context.client.inventory()
        self.carried = Counter({item: n for item, n in inventory.items() if item in self._items})
        stock = self._storeroom.stock()
        self.stock = Counter({i: stock[i] for i in self._items - self._not_taken if stock[i]})
        self._crew.tell(carried=dict(self.carried))

    def missing(self) -> Counter[str]:
        site = self._site
        needed = site.items_for(site.wanted & site.needing(Work.PLACE, Work.DIG, Work.UNSEEN))
        return needed - self.carried - self.stock - self._crew.carried_by_teammates()

    def within_reach(self) -> set[str]:
        """The items that somebody has, or is about to have."""
        crew = self._crew
        return {*self.carried, *self.stock, *crew.carried_by_teammates(), *crew.being_gathered()}

    def fetch(self, places: Mask) -> None:
        """From storage, for as many of the places as the inventory allows, the lowest first."""
        context = self._context
        self.fetch_scaffolds()
        load = self._load_for(places)
        if self._free_slots() < self._slots(load - self.carried) + _SPARE_SLOTS:
            self.put_away(keep=load)
        wanted = load - Counter(context.client.inventory())
        self._storeroom.take_all(wanted)
        self.refresh()
        # Or a full inventory would send the bot back to storage for ever.
        self._not_taken |= {item for item in wanted if not self.carried[item]}
        if context.client.state().food < HUNGRY and not eating.next_meal(context):
            supplies.fetch_food(context, self._storeroom)

    def is_time_to_fetch(self, places: Mask, for_last: Mask) -> bool:
        """Although nothing has run out yet. What is `for_last` is carried along."""
        if not self.stock:
            return False
        fixed, movable = self._inventory()
        loader = self._loader(movable, slots_kept=self._slots(self._site.items_for(for_last)))
        return loader.is_time_to_go(self._layers(places, fixed, movable), movable)

    def put_away(self, keep: Counter[str] | None = None) -> None:
        """What this job has taken or dug up, and does not need."""
        context = self._context
        spare = supplies.spare_items(context) - Counter(context.before.inventory)
        if keep is not None:
            spare -= keep + Counter(dict.fromkeys(self._scaffolds.materials()[:1], 128))
        if spare and self._storeroom.exists():
            self._storeroom.put(spare)

    def lacks_scaffolds(self, height: int) -> bool:
        is_short = self._scaffolds.carried().total() < height + _SCAFFOLD_MARGIN // 2
        return is_short and not self._has_no_scaffolds

    def fetch_scaffolds(self, *, or_dig: bool = False, height: int = 0) -> None:
        scaffolds, tall = self._scaffolds, max(height, len(self._site.heights))
        wanted = tall + _SCAFFOLD_MARGIN
        self.equip(self._context.registry.blocks["dirt"], or_make=False)
        for name in scaffolds.materials():
            if (lacking := 2 * wanted - scaffolds.carried().total()) > 0:
                self._storeroom.take([name], self._filling_the_stack(name, lacking))
        if or_dig and (lacking := wanted - scaffolds.carried().total()) > 0:
            self._obtain("dirt", scaffolds.carried()["dirt"] + lacking)
            self._has_no_scaffolds = scaffolds.carried().total() < wanted

    def lacks_tool(self, kind: BlockType) -> bool:
        """Whether a tool for it is worth a trip: it is needed, and has not been sought in vain."""
        can_get = self.gathers or self._storeroom.exists()
        return (
            can_get
            and kind.name not in self._sought
            and not supplies.is_equipped(self._context, kind)
        )

    def equip(self, kind: BlockType, *, or_make: bool = True) -> None:
        context = self._context
        with self._sparing_the_site():
            if not supplies.equip(context, self._storeroom, kind, or_make=or_make and self.gathers):
                self._sought.add(kind.name)

    def get_tool(self, ending: str) -> None:
        if not any(item.endswith(ending) for item in self._context.client.state().inventory):
            stocked = [item for item in self._storeroom.stock() if item.endswith(ending)]
            if not self._storeroom.take(stocked, 1) and self.gathers:
                self._obtain(f"wooden{ending}", 1)

    def choose_lot(self) -> bool:
        """Tells the team what this bot will gather next. False if there is nothing, or no room."""
        context, crew = self._context, self._crew
        if not self.gathers or self._free_slots() < _SLOTS_FOR_GATHERING or not self._shortage():
            return False
        if crew.teammates:
            # Items that are being handed over are nobody's for a moment.
            retry_after_reflex(context.client.pause)(_HANDOVER_SECONDS)
        # The claim keeps two bots from choosing the same lot.
        with claims.in_turn(context, self._site.origin.offset(dy=-1), poll_seconds=0.05):
            # In this order, a block that a teammate has just placed never seems to be missing.
            self.refresh()
            crew.refresh()
            if crew.teammates:
                # A server tells other players of a new block only at the end of its tick.
                retry_after_reflex(context.client.pause)(0.1)
            context.client.synchronise()
            self._site.survey()
            if not (shortage := self._shortage()):
                return False
            # What is crafted goes first, since it may use up the blocks that it is made of.
            site, pending = self._site, self._site.needing(Work.PLACE, Work.DIG)
            storey = {i: site.lowest(pending & site.taking([i])) - site.origin.y for i in shortage}
            item = min(shortage, key=lambda item: (storey[item] // 12, shortage[item], item))
            part = max(_SMALLEST_LOT, math.ceil(shortage.total() / len(crew.members)))
            crew.tell(gathering={item: min(shortage[item], part, _LARGEST_LOT)}, state="working")
        return True

    def gather_lot(self) -> None:
        crew = self._crew
        for item, count in crew.own.gathering.items():
            # `obtain` would take the item from storage, where it has been counted already.
            if not self._obtain(item, self.carried[item] + self.stock[item] + count):
                crew.tell(unobtainable=(*crew.own.unobtainable, item))
        self.refresh()
        crew.tell(gathering={})

    def ask_teammates(self, places: Mask) -> str | None:
        """For a bot with nothing to place. Returns whom to go to."""
        needed = self._site.items_for(places)
        for mate in self._crew.teammates:
            spare = {i: min(n, mate.carried.get(i, 0) // 2) for i, n in needed.items()}
            asked = {
                i: n for i, n in spare.items() if n >= _WORTH_HANDING_OVER and not self.carried[i]
            }
            if asked and not mate.gathering and self._free_slots() > _SPARE_SLOTS:
                self._crew.tell(asks_for=asked)
                return mate.bot
        self._crew.tell(asks_for={})
        return None

    def hand_over(self) -> bool:
        """To a teammate that has come to ask."""
        context, crew = self._context, self._crew
        feet = context.client.last_state.position
        for mate in crew.teammates:
            there = crew.players.get(mate.bot)
            if not there or mate.state != "waiting" or there.distance_to(feet) > _HANDOVER_RANGE:
                continue
            for item, count in mate.asks_for.items():
                count = min(count, self.carried[item] // 2, 256)
                if count >= _WORTH_HANDING_OVER and (mate.bot, item) not in self._refused:
                    gift = {
                        "action_type": "give_item",
                        "to": mate.bot,
                        "item": item,
                        "count": count,
                    }
                    try:
                        context.run(gift)
                        retry_after_reflex(context.client.pause)(0.5)
                    except Failure:
                        self._refused.add((mate.bot, item))
                    return True
        return False

    def _filling_the_stack(self, item: str, count: int) -> int:
        """More scaffolding in the same slots saves a trip, if it leaves enough for the others."""
        context = self._context
        carried = context.client.last_state.inventory.get(item, 0)
        whole = count + -(carried + count) % context.registry.items[item].stack_size
        fair = self._storeroom.stock()[item] // len(self._crew.members)
        return count if item in self._items else max(count, min(whole, fair))

    def _shortage(self) -> Counter[str]:
        lacking = self.missing() - self._crew.being_gathered()
        hopeless = {item for one in self._crew.members for item in one.unobtainable}
        return Counter({i: n for i, n in lacking.items() if i not in hopeless})

    def _obtain(self, item: str, count: int) -> bool:
        context = self._context
        most = (self._free_slots() - _SPARE_SLOTS) * context.registry.items[item].stack_size
        before = context.client.inventory().get(item, 0)
        try:
            with self._sparing_the_site():
                context.run(
                    {
                        "action_type": "obtain",
                        "item": item,
                        "count": max(1, min(count, before + most)),
                    }
                )
        except Failure as failure:
            self.obstacle = Failure(failure.code, failure.message, failure.suggestion)
        return context.client.inventory().get(item, 0) > before

    def _sparing_the_site(self) -> AbstractContextManager[None]:
        margin = _GATHERING_MARGIN
        return self._context.needs.sparing([(a - margin, b + margin) for a, b in self._site.bounds])

    def _load_for(self, places: Mask) -> Counter[str]:
        fixed, movable = self._inventory()
        load = self._loader(movable).load(self._layers(places, fixed, movable))
        return load + (fixed & self._site.items_for(places))

    def _inventory(self) -> tuple[Counter[str], Counter[str]]:
        """What stays with the bot, and what it may put away to make room."""
        context, scaffolding = self._context, self._scaffolds.materials()
        spare = supplies.spare_items(context) - Counter(context.before.inventory)
        movable = Counter({item: n for item, n in spare.items() if item not in scaffolding})
        return Counter(context.client.inventory()) - movable, movable

    def _loader(self, movable: Counter[str], *, slots_kept: int = 0) -> Loader:
        kinds = self._context.registry.items
        room = self._free_slots() + self._slots(movable) - _SPARE_SLOTS - slots_kept
        return Loader(room, lambda item: kinds[item].stack_size)

    def _layers(self, places: Mask, fixed: Counter[str], movable: Counter[str]) -> Layers:
        site = self._site
        heights = range(site.lowest(places), site.highest(places) + 1)
        layers = (site.items_for(places & (site.heights == y)) for y in heights)
        return from_stock(layers, fixed, movable + self.stock)

    def _slots(self, items: Counter[str]) -> int:
        kinds = self._context.registry.items
        return sum(math.ceil(count / kinds[item].stack_size) for item, count in items.items())

    def _free_slots(self) -> int:
        return INVENTORY_SLOTS - self._context.client.state().used_slots
