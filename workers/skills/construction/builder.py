"""Decides what a builder does next. It works on the difference between the layout and the world.

The site is cleared from the top down, and the building then rises layer by layer. What cannot be
done in its turn, such as a lantern that hangs from the next layer, is put off and finished last.
"""

import numpy as np

from minefleet.actions.results import BuildData
from minefleet.blueprints.layout import Layout
from minefleet.blueprints.targets import Work
from minefleet.models.geometry import Position, Xyz
from minefleet.plugins import Failure

from ...bot.client import retry_after_reflex
from ...bot.wire import cell_at
from ...context import JobContext
from .. import protection
from ..mining.collecting import collect_in
from ..movement import goals
from ..movement.walking import approach
from .access import Access
from .clearing import Clearer
from .crew import Crew
from .labourer import Labourer
from .materials import Materials
from .places import Places
from .reporting import BuildReporter
from .scaffolds import Scaffolds
from .site import BuildingSite, Mask, above, widened

_NEARBY = 8
_CANDIDATES = 24
_LAYERS_DUG_AT_ONCE = 3
_MANY_PLACES = 8
"""If so many are out of reach at once, it is the bot that stands in the wrong place."""
_NEARLY_DONE = 0.03
"""So few places are not worth a tower."""
_PATIENCE_SECONDS, _STALL_SECONDS = 120, 600
_INSTANT_SECONDS, _MOST_INSTANT_STEPS = 0.04, 50


class Builder:
    def __init__(
        self,
        context: JobContext,
        layout: Layout,
        origin: Position,
        *,
        breaks: bool,
        force: bool,
        gather: bool,
    ) -> None:
        self._context = context
        self._site = site = BuildingSite(context, layout, origin)
        protection.refuse_if_any_protected(context, site.bounds)
        self._crew = crew = Crew(context, site)
        self._scaffolds = scaffolds = Scaffolds(context, site, crew)
        self._access = Access(context, site, crew, scaffolds)
        self._clearer = Clearer(context, site, crew, breaks=breaks, force=force)
        self._materials = Materials(context, site, crew, scaffolds, gather=gather)
        self._labourer = Labourer(context, site, crew, scaffolds, self._access, self._clearer)
        self._places = Places(site, crew, scaffolds, self._materials)
        self._reporter = BuildReporter(context, site, crew, breaks=breaks)
        self._idle_since, self._is_first_round = 0.0, True
        self._offered = site.mask_of(())
        """The places that were free when this bot last gave up, or have ended its wait."""
        self._spot: Position | None = None
        self._put_off_on_arrival: tuple[Xyz, ...] = ()
        """What had been put off when the bot came to the spot where it stands."""
        self._level = origin.y - 1
        """The highest layer that this bot has begun."""

    def build(self) -> BuildData:
        """Raises Failure if anything remains."""
        context, labourer = self._context, self._labourer
        approach(context, self._site.region.centre)
        # Teammates who were sent at the same time are then known, with what they carry.
        self._materials.refresh()
        retry_after_reflex(context.client.pause)(0.25)
        self._look()
        if self._scaffolds.chain:
            self._access.leave()
        collect_in(context, self._site.bounds, {*self._site.items_for(self._site.wanted), "dirt"})
        least = np.inf
        while True:
            has_new_work = False
            if (left := self._left()) >= least:
                left, has_new_work = self._await_team(int(least))
            if not left or (left >= least and not has_new_work):
                break
            least, done = min(least, left), self._work_done()
            if left >= _NEARLY_DONE * int(self._site.wanted.sum()):
                self._work(is_finishing=False)
            self._work(is_finishing=True)
            if self._left():
                # While the bot is still in the building. A teammate may yet free a door's hinge.
                labourer.mason.takes_any_hinge |= not self._is_anyone_working()
                self._work(is_finishing=True)
            labourer.mason.takes_any_hinge = True
            self._is_first_round = False
            self._tidy_up(has_worked=self._work_done() > done)
        self._crew.tell(state="done", carried={}, gave_up_at=0)
        self._materials.put_away()
        self._look()
        data = self._reporter.conclude(self._materials.missing(), len(self._scaffolds.all))
        if data.remaining or data.scaffolding:
            raise self._reporter.shortfall(data, self._materials, self._clearer, labourer.obstacle)
        return data

    def _work(self, *, is_finishing: bool) -> None:
        """Until this bot has nothing more to do, or the work has stopped getting on."""
        clock, crew = self._context.clock, self._crew
        for_last = crew.own.put_off if is_finishing else ()
        crew.tell(put_off=(), left_for_last=for_last, state="working")
        self._labourer.is_finishing = self._access.ways.keeps_ways_clear = is_finishing
        self._labourer.misses.clear()
        self._spot = None
        least, advanced_at, steps = np.inf, clock.elapsed, 0
        self._look()
        while clock.elapsed - advanced_at < _STALL_SECONDS:
            before, has_acted = self._context.client.now(), True
            if self._step():
                crew.tell(state="working", asks_for={})
                self._idle_since = self._context.client.now()
            elif has_acted := bool(steps):
                if is_finishing or not self._places.has_part_to_play():
                    return
                awaited = self._places.front()
                if clock.elapsed - advanced_at > _PATIENCE_SECONDS:
                    crew.put_off(self._site.nearest(awaited, self._site.origin))
                self._wait()
            # Nothing to do, or a step that takes no time, may follow from an old view of the site.
            took_time = has_acted and self._context.client.now() - before > _INSTANT_SECONDS
            steps = 0 if took_time else steps + 1
            if steps > _MOST_INSTANT_STEPS:
                retry_after_reflex(self._context.client.pause)(1)
            self._look(nearby=steps == 0)
            # Gathering is progress too.
            if (
                left := self._left() + self._materials.missing().total()
            ) < least or crew.being_gathered():
                least, advanced_at = min(least, left), clock.elapsed

    @retry_after_reflex
    def _step(self) -> bool:
        """False if there is nothing that this bot can do now."""
        self._access.ways.may_cross = False
        if self._scaffolds.sweep() or self._hand_over() or self._clear() or self._gather():
            return True
        if self._labourer.is_finishing:
            return self._finish()
        return self._remove_scaffolds(only_in_the_way=True) or self._rise()

    def _hand_over(self) -> bool:
        """What is thrown high up may fall out of reach."""
        return not self._access.top and self._materials.hand_over()

    def _clear(self) -> bool:
        site, clearer, access = self._site, self._clearer, self._access
        scaffolds = site.mask_of(block.position for block in self._scaffolds.all)
        spared = clearer.kept | scaffolds | self._labourer.mason.own_work
        feet, places = self._context.feet(), self._places.to_do(Work.DIG, Work.UNSEEN) & ~spared
        if not places.any():
            if clearer.collector.pending and not access.top:
                access.ways.end_trip()
                clearer.collector.collect()
            return False
        places &= site.heights > site.highest(places) - _LAYERS_DUG_AT_ONCE
        cells = site.nearest(places, feet, _CANDIDATES)
        if site.has(site.needing(Work.UNSEEN), cells[0]):
            return self._go_and_look(cells[0])
        if not (blocks := clearer.breakable(cells)):
            return True
        kind = self._context.registry.blocks[blocks[0].name]
        if self._materials.lacks_tool(kind):
            access.leave()
            self._materials.equip(kind)
        elif not self._fetch_scaffolds(blocks[0].position.y - feet.y - 4):
            self._labourer.dig_one([block.position for block in blocks])
        if clearer.collector.pending >= _CANDIDATES and not access.ways.is_on_a_trip:
            clearer.collector.collect()
        return True

    def _go_and_look(self, cell: Position) -> bool:
        self._access.leave()
        try:
            approach(self._context, cell)
        except Failure:
            self._crew.put_off([cell])
        self._site.survey()
        return True

    def _gather(self) -> bool:
        if not self._materials.choose_lot():
            return False
        self._access.leave()
        self._materials.gather_lot()
        self._return_to_site()
        return True

    def _return_to_site(self) -> None:
        self._access.come_back()
        self._look()

    def _rise(self) -> bool:
        site, materials, access = self._site, self._materials, self._access
        feet, carried = self._context.feet(), site.taking(materials.carried)
        idle_seconds = self._context.client.now() - self._idle_since
        if not (places := self._places.next(feet, idle_seconds)).any():
            return False
        level = site.lowest(places)
        own, hangs = self._places.to_do(Work.PLACE) & self._crew.share, self._places.hanging
        is_new_layer, self._level = level > self._level, max(level, self._level)
        if not (places & carried & (site.heights == level)).any() or (
            is_new_layer and materials.is_time_to_fetch(own & ~hangs, own & hangs)
        ):
            return self._fetch(places | own)
        # A bot that stands on one layer lays the next as it goes. More would wall it in.
        places &= carried & (site.heights <= np.clip(feet.y, level, level + 1))
        # A place that needs a prop must stay open from above, and so must those beside it.
        places &= ~above(widened(self._labourer.unsupported(places & (site.heights == level))))
        if (doors := places & self._places.doors).any():
            # The walls beside a door would decide its hinge.
            places = doors
        access.ways.may_cross = True
        access.keep_way_down()
        # What hangs is left for last, unless the bot happens to pass below it.
        hanging = hangs & site.needing(Work.PLACE) & carried & (site.heights < level)
        if self._labourer.place_at_hand(places | hanging):
            return True
        nearest = site.nearest(places, feet, 1)[0]
        approach(self._context, nearest)
        # Inside a room that will be closed, the bot must get onto the walls while it can.
        highest = feet.y + (1 if site.has(site.sealed, feet) else 2)
        if level > highest and access.may_climb_to(level):
            if not self._fetch_scaffolds(level - feet.y):
                access.climb(nearest)
        else:
            self._place_one(places)
        return True

    def _finish(self) -> bool:
        site, crew, materials, labourer = self._site, self._crew, self._materials, self._labourer
        feet, places = self._context.feet(), self._places.placeable() & ~crew.teammates_work()
        self._access.close_holes_if_free()
        if site.has(site.sealed, feet):
            places &= ~site.shell
        carried = site.taking(materials.carried)
        if (ready := places & carried).any():
            # Or all would set out for the same place.
            own = ready & crew.share
            first = own if own.any() else ready
            height = site.nearest(first, feet, 1)[0].y - feet.y
            if not (labourer.place_at_hand(ready) or self._fetch_scaffolds(height - 2)):
                self._place_one(first)
            return True
        if self._remove_scaffolds(only_in_the_way=False):
            return True
        fluids = self._places.to_do(Work.PLACE) & self._places.fluids
        if (stocked := (places | fluids) & ~carried & site.taking(materials.stock)).any():
            return self._fetch(stocked)
        cells = site.nearest(self._places.to_do(Work.ADJUST), feet, _CANDIDATES)
        if self._is_first_round:
            # A door may be open only because a teammate is passing through it.
            cells = [c for c in cells if not (site.has(site.was_built, c) and crew.has_nearer(c))]
        if cells:
            if tool := site.target_at(cells[0]).tool:
                materials.get_tool(tool)
            labourer.adjust_one(cells)
        elif cells := site.nearest(fluids & carried, feet, 1):
            labourer.pour_one(cells[0])
        elif crew.own.way_out or site.has(site.sealed, feet):
            return self._access.leave()
        return bool(cells)

    def _place_one(self, places: Mask) -> None:
        """A block that needs a prop, or a place out of reach, is the first use of scaffolding."""
        crew, access, before = self._crew, self._access, self._crew.own.put_off
        # A bot that is walled in gives up a few places at a time, so all from one spot count.
        if (feet := self._context.feet()) != self._spot:
            self._spot, self._put_off_on_arrival = feet, before
        put_off = self._put_off_on_arrival
        self._labourer.place_one(places)
        if {*crew.own.put_off} <= {*before}:
            return
        failed = list(map(cell_at, sorted({*crew.own.put_off} - {*put_off})))
        lowest = min(failed, key=lambda cell: cell.y)
        is_cornered = len(failed) >= _MANY_PLACES and not self._labourer.is_finishing
        if self._fetch_scaffolds(1):
            crew.tell(put_off=put_off)
        elif is_cornered and access.may_climb_to(lowest.y):
            crew.tell(put_off=put_off)
            access.climb(lowest)

    def _remove_scaffolds(self, *, only_in_the_way: bool) -> bool:
        """Those in a block's place, or in a room that will be closed, cannot wait."""
        site, crew, feet = self._site, self._crew, self._context.feet()
        put_off, urgent = set(crew.own.put_off), site.wanted | site.sealed
        cells = [
            cell
            for cell in self._scaffolds.loose()
            if cell.xyz not in put_off and not crew.is_teammates_work(cell)
            if not only_in_the_way or (site.has(urgent, cell) and cell.distance_to(feet) < _NEARBY)
        ]
        cells.sort(key=feet.distance_to)
        if cells and not self._fetch_scaffolds(cells[0].y - feet.y - 4):
            self._labourer.dig_one(cells[:_CANDIDATES])
        return bool(cells)

    def _fetch(self, places: Mask) -> bool:
        self._access.leave()
        self._scaffolds.pick_up()
        self._materials.fetch(places)
        self._return_to_site()
        return True

    def _fetch_scaffolds(self, height: int) -> bool:
        """Before a climb of this many blocks. False if the bot has enough, or can get no more."""
        if height <= 0 or not self._materials.lacks_scaffolds(height):
            return False
        self._access.leave()
        self._materials.fetch_scaffolds(or_dig=True, height=height)
        self._return_to_site()
        return True

    def _wait(self) -> None:
        crew, site = self._crew, self._site
        crew.tell(state="waiting", heading_for=None)
        self._access.ways.end_trip()
        is_down = not self._access.top
        giver = (
            self._materials.ask_teammates(self._places.in_turn() & crew.share) if is_down else None
        )
        there, feet = crew.players.get(giver or ""), self._context.client.last_state.position
        if there and there.distance_to(feet) > 5:
            self._access.ways.reach(goals.near([there], 4), on_foot=True)
        self._labourer.step_aside(site.needing(Work.PLACE))
        retry_after_reflex(self._context.client.pause)(0.5)

    def _await_team(self, gave_up_at: int) -> tuple[int, bool]:
        """Until every teammate has done what it can, or has freed a place for this bot.

        Returns what is left then, and whether there is such a place.
        """
        crew = self._crew
        self._offered |= self._ready()
        crew.tell(state="done", heading_for=None, gave_up_at=gave_up_at)
        while (left := self._left()) and (
            self._is_anyone_working()
            or gave_up_at <= left < max((mate.gave_up_at for mate in crew.teammates), default=0)
        ):
            retry_after_reflex(self._context.client.pause)(1)
            self._look()
            if (self._ready() & ~self._offered).any():
                self._offered |= self._ready()
                return self._left(), True
        return left, False

    def _ready(self) -> Mask:
        return self._places.placeable() & self._site.taking(self._materials.carried)

    def _is_anyone_working(self) -> bool:
        return any(mate.state != "done" for mate in self._crew.teammates)

    def _work_done(self) -> int:
        return self._labourer.mason.placed + self._clearer.mined + self._scaffolds.removed

    def _tidy_up(self, *, has_worked: bool) -> None:
        if self._work_done() or self._scaffolds.collector.pending:
            self._access.come_down()
            if has_worked:
                self._scaffolds.pick_up(everywhere=True)
            self._access.leave()
        self._look()

    def _look(self, *, nearby: bool = False) -> None:
        context = self._context
        self._site.survey(context.feet() if nearby else None, _NEARBY)
        self._crew.refresh()
        self._scaffolds.refresh()
        self._materials.refresh()
        self._reporter.progress(self._labourer.mason.placed, self._clearer.mined)

    def _left(self) -> int:
        return int(self._reporter.remaining().sum()) + len(self._scaffolds.all)
