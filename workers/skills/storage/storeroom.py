"""The fleet's storage as one store. What is known of it is checked at each chest."""

import math
from collections import Counter
from collections.abc import Callable, Collection
from contextlib import suppress

from minefleet.models.geometry import Position, Region
from minefleet.plugins import Code, Failure
from minefleet.store.knowledge import Container, is_store, total_in

from ...bot.wire import Block
from ...context import JobContext
from .. import protection
from ..inventory import holding, stacks
from ..inventory.containers import chest_window, find_container, other_half
from ..inventory.stacks import Transfer, Window
from ..movement import goals
from ..movement.path_options import MAKING_A_WAY
from ..movement.walking import approach, walk

MOST_CONTAINERS = 512
_WIDEST_SEARCH = 96


class Storeroom:
    def __init__(self, context: JobContext, within: float = math.inf) -> None:
        """Containers further away than `within` are left out."""
        self._context = context
        self._within = within
        self._unusable: set[Position] = set()
        self._has_surveyed = False

    def exists(self) -> bool:
        return bool(self.containers())

    def require(self) -> None:
        if not self.exists():
            advice = "Give it some with add_storage, or with [[storage]] in the fleet file."
            raise Failure(
                Code.NO_CONTAINER, "The fleet has no storage that the bot can use.", advice
            )

    def containers(self) -> list[Container]:
        """Nearest first."""
        if not self._has_surveyed:
            self._has_surveyed = True
            self._survey_regions()
        context = self._context
        here, shunned = context.client.last_state.position, context.needs.spared_chests
        usable = (
            box
            for box in self.known()
            if here.distance_to(box.position.foot) <= self._within
            and (self._unusable | shunned).isdisjoint(box.cells)
            and protection.may_open(context, box.position)
        )
        return sorted(usable, key=lambda box: here.distance_to(box.position.foot))

    def known(self) -> list[Container]:
        context = self._context
        boxes = context.shared(lambda known: known.storage(context.settings.storage))
        return [box for box in boxes if box.dimension == context.dimension]

    def stock(self) -> Counter[str]:
        return total_in(self.containers())

    def last_seen(self) -> Counter[str]:
        """Unlike `stock`, this never makes the bot go and look."""
        self._has_surveyed = True
        return self.stock()

    def take(self, names: Collection[str], count: int, *, searching: bool = False) -> Counter[str]:
        """With `searching`, it also opens those that had none when they were last seen."""
        taken, visited = Counter[str](), set[Position]()
        while taken.total() < count:
            boxes = [box for box in self.containers() if visited.isdisjoint(box.cells)]
            likely = [box for box in boxes if not box.contents.keys().isdisjoint(names)]
            likely.sort(key=lambda box: -_most_uses(box, names))
            if not (box := next(iter(likely or (boxes if searching else ())), None)):
                break
            if taken and not any(stacks.has_room_for(self._context, name) for name in taken):
                break
            visited.add(box.position)
            taken += +self._transfer(box, [Transfer(names, count - taken.total(), False)])
        return taken

    def take_all(self, items: Counter[str]) -> Counter[str]:
        """Opens each container once, for all that it has of them."""
        taken, visited = Counter[str](), set[Position]()
        while left := items - taken:
            boxes = (box for box in self.containers() if visited.isdisjoint(box.cells))
            if not (box := next((box for box in boxes if left.keys() & box.contents.keys()), None)):
                break
            visited.add(box.position)
            taken += +self._transfer(box, [Transfer([name], n, False) for name, n in left.items()])
        return taken

    def put(self, items: Counter[str]) -> Counter[str]:
        """Each goes first to a container that holds some already. Returns what was stored."""
        stored = Counter[str]()
        holding.stow_off_hand(self._context, items)

        def offer(box: Container, names: Collection[str]) -> None:
            left = items - stored
            if names:
                stored.update(-self._transfer(box, [Transfer([n], left[n], True) for n in names]))

        boxes = self.containers()
        housed = {name for box in boxes for name in box.contents}
        for box in boxes:
            left = items - stored
            if alike := [name for name in left if name in box.contents]:
                offer(box, alike + [name for name in left if name not in housed])
        for box in self.containers():
            offer(box, list(items - stored))
        return stored

    def find_in(self, region: Region) -> list[Block]:
        """Goes there. Of a double chest, one half is listed."""
        context, bounds = self._context, region.bounds
        approach(context, centre := region.centre)
        radius = min(_WIDEST_SEARCH, math.hypot(*(high - low for low, high in bounds)) / 2 + 2)
        kinds = list(filter(is_store, context.registry.blocks))
        cells = context.client.search(
            kinds, centre, radius, MOST_CONTAINERS, exposed=False, within=bounds
        )
        found: dict[Position, Block] = {}
        for block in context.client.blocks(list(cells)):
            if other_half(block) not in found:
                found[block.position] = block
        return list(found.values())

    def look_into(self, cell: Position) -> bool:
        return self.visit(cell, lambda _: None)

    def _transfer(self, box: Container, transfers: list[Transfer]) -> Counter[str]:
        """Returns what the bot has gained, or lost, even if it fails halfway."""
        gains = Counter[str]()

        def work(window: Window) -> None:
            before = window.view
            try:
                window.transfer(transfers, before.other)
            finally:
                gains.update(stacks.gains(before, window.view))

        self.visit(box.position, work)
        return gains

    def _survey_regions(self) -> None:
        """Those of the fleet file, in which no container is known yet."""
        context = self._context
        for region in context.settings.storage:
            is_near = context.feet().distance_to(region.corners[0]) <= self._within
            cells = (cell for box in self.known() for cell in box.cells)
            is_new = not any(region.holds(cell, context.dimension) for cell in cells)
            if is_near and is_new and region.lies_in(context.dimension):
                with suppress(Failure):
                    for block in self.find_in(region):
                        self.look_into(block.position)

    def visit(self, cell: Position, work: Callable[[Window], None]) -> bool:
        context = self._context
        try:
            with suppress(Failure):
                approach(context, cell)
            if not walk(context, goals.reach([cell])):
                # Out of a quarry or a mine.
                approach(context, cell, MAKING_A_WAY)
                walk(context, goals.reach([cell]), MAKING_A_WAY)
            with chest_window(context, find_container(context, cell, is_store, "chest")) as window:
                work(window)
        except Failure as failure:
            self._unusable.add(cell)
            context.warn(f"The storage at {cell} was left out. {failure.message}")
            return False
        finally:
            if not context.clock.stopped:
                context.client.close()
        context.client.inventory()
        return True


def _most_uses(box: Container, names: Collection[str]) -> float:
    """Of its least worn tool of these. One that is new has no details."""
    worn = [one.uses_left for one in box.details if one.item in names and one.uses_left is not None]
    has_new = sum(box.contents.get(name, 0) for name in names) > len(worn)
    return math.inf if has_new else max(worn, default=0)
