"""Does the nearest piece of some work: first what is within reach, then a walk to the next."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from minefleet.game.block_states import BlockState
from minefleet.models.geometry import Position
from minefleet.plugins import Code, Failure

from ...bot.wire.routing import BlockChoice, Placement
from ...context import JobContext
from .. import claims
from ..movement import goals
from ..movement.goals import Goal
from ..movement.walking import approach
from .access import Access
from .clearing import Clearer
from .crew import Crew
from .mason import Mason
from .scaffolds import Scaffolds
from .site import BuildingSite, Mask
from .ways import Cells

_AT_HAND, _CANDIDATES = 48, 16
_WITHIN_REACH = 7
_MOST_MISSES, _MOST_WAITS = 3, 15


class Labourer:
    """Each method does one step, or else puts off the places that it has tried."""

    def __init__(
        self,
        context: JobContext,
        site: BuildingSite,
        crew: Crew,
        scaffolds: Scaffolds,
        access: Access,
        clearer: Clearer,
    ) -> None:
        self.mason = Mason(context, site, crew)
        self.is_finishing = False
        """What was put off is being done, by any means."""
        self.obstacle: Failure | None = None
        self.misses = Counter[Position]()
        self._context, self._site, self._crew = context, site, crew
        self._scaffolds, self._access, self._clearer = scaffolds, access, clearer

    def unsupported(self, places: Mask) -> Mask:
        """Those of the nearest that have nothing to be placed against."""
        cells = self._site.nearest(places, self._context.feet(), _AT_HAND)
        found = self._context.client.placeable([self.mason.placement(cell) for cell in cells])
        pairs = zip(cells, found, strict=True)
        return self._site.mask_of(cell for cell, where in pairs if where == "unsupported")

    def place_at_hand(self, places: Mask) -> bool:
        """The lowest and the furthest first, since a near block hides those behind it."""
        context, mason = self._context, self.mason
        feet, has_placed = context.feet(), False
        near = self._site.nearest(places, feet.offset(dy=1), _AT_HAND)
        cells = [
            c for c in near if c.distance_to(feet) < _WITHIN_REACH and not mason.is_occupied(c)
        ]
        held = context.client.last_state.held_item
        cells.sort(key=lambda c: (c.y, self._site.target_at(c).item != held, -c.distance_to(feet)))
        while cells:
            found = context.client.placeable([mason.placement(cell) for cell in cells])
            if not (here := [c for c, where in zip(cells, found, strict=True) if where == "here"]):
                break
            for cell in here:
                cells.remove(cell)
                has_placed |= self._attempt(cell, self._place, counts=False)
        return has_placed

    def place_one(self, places: Mask) -> None:
        context, mason = self._context, self.mason
        near = self._site.nearest(places, context.feet(), 4 * _AT_HAND)
        approach(context, near[0])
        cells = [cell for cell in near if not mason.is_occupied(cell)]
        if not cells:
            context.client.pause(0.5)
            self._miss(near[0])
            return
        placements = [mason.placement(cell) for cell in cells]
        found = zip(placements, context.client.placeable(placements), strict=True)
        ready = [one for one, where in found if where != "unsupported"][:_CANDIDATES]
        if not ready:
            self._prop_up(cells[0])
        elif cell := self._go(goals.place_any(ready), [one.cell for one in ready]):
            self._attempt(cell, self._place)

    def dig_one(self, cells: Sequence[Position]) -> None:
        """Scaffolding, or what is in the way."""
        context, loose = self._context, set(self._scaffolds.loose())
        approach(context, cells[0])
        if not (free := claims.unclaimed(context, cells)):
            context.client.pause(0.2)
            return
        feet = context.feet()
        beside = [cell for cell in free if (cell.x, cell.z) != (feet.x, feet.z) or cell.y > feet.y]
        steps_off = not beside or any(self.misses[cell] for cell in free)
        if cell := self._go(goals.reach(beside or free, step_off=steps_off), free):
            self._attempt(cell, self._scaffolds.remove if cell in loose else self._clearer.dig)

    def adjust_one(self, cells: Sequence[Position]) -> None:
        if cell := self._go(goals.reach(cells, step_off=True), cells):
            self._attempt(cell, self.mason.adjust)

    def pour_one(self, cell: Position) -> None:
        if self._go(goals.reach([cell], step_off=True), [cell]):
            self._attempt(cell, self.mason.pour)

    def step_aside(self, places: Mask) -> None:
        """So that a bot that waits is in nobody's way."""
        context, site = self._context, self._site
        feet = context.feet()
        if not any(site.has(places, feet.offset(dy=up)) for up in (-1, 0, 1)):
            return
        around = [
            feet.offset(x, y, z) for x in range(-3, 4) for y in (-1, 0, 1) for z in range(-3, 4)
        ]
        free = [c for c in around if not any(site.has(places, c.offset(dy=up)) for up in (0, 1))]
        spots = [block.position.foot for block in context.client.blocks(free) if block.standable]
        if spots:
            self._access.ways.reach(goals.near(spots, 0), on_foot=True)

    def _prop_up(self, cell: Position) -> None:
        """Builds something to click on, and takes it away again."""
        mason, scaffolds = self.mason, self._scaffolds
        material = next(iter(scaffolds.carried()), None)
        if not (material and (spots := mason.prop_spots(cell))):
            message = f"Nothing at {cell} can hold {self._site.target_at(cell).state}."
            self.obstacle = Failure(
                Code.PLACE_ERROR, message, "Give it a block to be placed against."
            )
            self._crew.put_off([cell])
            return

        def put(prop: Position) -> bool:
            scaffolds.note_prop(prop)
            return mason.put(material, prop, BlockState(material))

        props = mason.props(cell, spots)
        if not props:
            # It floats far from everything. What the bot stands on will do.
            self._go(goals.near([spot.offset(dy=1).foot for spot in spots], 0), [cell])
        try:
            for prop in props:
                goal = goals.place_any([Placement(prop, [BlockChoice(material, {})])])
                if not (self._go(goal, [cell]) and self._attempt(prop, put)):
                    self._miss(cell)
                    return
            if self._go(goals.place_any([mason.placement(cell)]), [cell]):
                self._attempt(cell, mason.place)
        finally:
            scaffolds.let_go_of_props()

    def _go(self, goal: Goal, cells: Sequence[Position]) -> Position | None:
        ways, site = self._access.ways, self._site
        if isinstance(goal, goals.place_any):
            found = self._context.client.placeable(goal.placements)
            if "here" in found:
                return goal.placements[found.index("here")].cell
            if cell := ways.step_to(replace(goal, plainly=True)):
                return cell
        self._crew.tell(heading_for=cells[0].xyz)
        # A bot that went in through the last hole would shut itself in.
        is_shy = self.is_finishing and not site.has(site.sealed, self._context.feet())
        avoid = tuple(cell for cell in cells if is_shy and site.has(site.shell, cell))
        reached = ways.reach(goal, avoid)
        if not reached and self.is_finishing:
            reached = self._after_teammates(goal, avoid) or ways.from_below(goal, cells[0], avoid)
        if not reached and self.is_finishing:
            self._access.leave()
            self._access.go_below(cells[0])
            reached = (
                ways.reach(goal, avoid)
                or ways.from_below(goal, cells[0], avoid)
                or ways.force(goal, avoid, breaking_in=True)
            )
        elif not reached:
            reached = ways.force(goal, avoid, breaking_in=False)
        if not reached:
            message = f"The bot found no way to {cells[0]}."
            self.obstacle = Failure(
                Code.UNREACHABLE, message, "Give it dirt to stand on, and send it again."
            )
            self._crew.put_off(cells)
        return reached

    def _after_teammates(self, goal: Goal, avoid: Cells) -> Position | None:
        """A teammate's scaffolding may block the stairs, but not for long."""
        scaffolds = self._scaffolds
        blocking = scaffolds.in_teammates_use()
        for _ in range(_MOST_WAITS):
            if not blocking:
                break
            self._context.client.pause(1)
            scaffolds.refresh()
            before, blocking = blocking, scaffolds.in_teammates_use()
            if before - blocking and (reached := self._access.ways.reach(goal, avoid)):
                return reached
        return None

    def _place(self, cell: Position) -> bool:
        is_placed = self.mason.place(cell)
        if is_placed and not self.is_finishing and self.mason.lacks_lower_half(cell):
            self._crew.put_off([cell])
        return is_placed

    def _attempt(
        self, cell: Position, work: Callable[[Position], bool], *, counts: bool = True
    ) -> bool:
        try:
            if work(cell):
                return True
            if counts:
                self._miss(cell)
        except Failure as failure:
            self.obstacle = failure
            self._miss(cell)
        return False

    def _miss(self, cell: Position) -> None:
        self.misses[cell] += 1
        if self.misses[cell] >= _MOST_MISSES:
            self._crew.put_off([cell])
        elif self.misses[cell] > 1:
            # From another place it may work.
            self._access.ways.step_to(goals.away(self._context.feet().foot, 1.5))
