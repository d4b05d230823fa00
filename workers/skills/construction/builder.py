"""Decides what a builder does next. It works on the difference between the layout and the world.

The site is cleared from the top down, and the building then rises layer by layer. What cannot be
done in its turn, such as a lantern that hangs from the next layer, is put off and finished last.
"""

from collections import Counter

import numpy as np

from minefleet.actions.results import BuildData, NamedBlock
from minefleet.blueprints.layout import Layout
from minefleet.blueprints.targets import Work
from minefleet.models.geometry import Position
from minefleet.plugins import Code, Failure

from ...bot.client import retry_after_reflex
from ...context import JobContext
from .. import protection
from ..inventory.containers import listed
from ..movement import goals
from ..movement.walking import approach
from .access import Access
from .clearing import Clearer
from .crew import Crew
from .labourer import Labourer
from .materials import Materials
from .scaffolds import Scaffolds
from .site import Mask, Site

_NEARBY = 8
_CANDIDATES = 24
_LAYERS_DUG_AT_ONCE = 3
_LEAD = 3
"""Layers by which a bot may be ahead of the team."""
_TRIP_SECONDS, _PATIENCE_SECONDS = 60, 120
_LISTED = 20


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
        self._context, self._breaks = context, breaks
        self._site = site = Site(context, layout, origin)
        protection.refuse_if_any_protected(context, site.bounds)
        self._crew = crew = Crew(context, site)
        self._scaffolds = scaffolds = Scaffolds(context, site, crew)
        self._access = Access(context, site, crew, scaffolds)
        self._clearer = Clearer(context, site, crew, breaks=breaks, force=force)
        self._materials = Materials(context, site, crew, scaffolds, gather=gather)
        self._labourer = Labourer(context, site, crew, scaffolds, self._access, self._clearer)
        self._fluids = site.where(target.is_fluid for target in layout.targets)
        self._doors = site.where("hinge" in target.state.properties for target in layout.targets)
        self._done, self._idle_since = 0, 0.0

    def build(self) -> BuildData:
        """Raises Failure if anything remains."""
        context, labourer = self._context, self._labourer
        approach(context, self._site.region.centre)
        # Teammates who were sent at the same time are then known.
        retry_after_reflex(context.client.pause)(0.25)
        self._look()
        if self._scaffolds.chain:
            self._access.leave()
        least = np.inf
        while (left := self._left()) and (left < least or self._await_team(left)):
            least = min(least, left)
            for labourer.is_finishing in (False, True):
                self._crew.tell(put_off=(), is_busy=True)
                labourer.misses.clear()
                self._work()
            labourer.mason.takes_any_hinge = True
            self._tidy_up()
        self._crew.tell(is_busy=False, carried={})
        self._materials.put_away()
        self._look()
        context.record(data := self._outcome())
        if data.remaining or data.scaffolding:
            raise self._shortfall(data)
        return data

    def _work(self) -> None:
        client, crew = self._context.client, self._crew
        left, waited_since = self._left(), client.now()
        while True:
            self._look(nearby=True)
            if not self._step():
                self._look()
                if not self._step():
                    if self._labourer.is_finishing or not (awaited := self._front()).any():
                        return
                    if self._left() < left or crew.being_gathered():
                        left, waited_since = self._left(), client.now()
                    if client.now() - waited_since > _PATIENCE_SECONDS:
                        crew.put_off(self._site.nearest(awaited, self._site.origin))
                    self._wait()
                    continue
            crew.tell(is_busy=True, asks_for={})
            waited_since = self._idle_since = client.now()

    @retry_after_reflex
    def _step(self) -> bool:
        """False if there is nothing that this bot can do now."""
        if (
            self._scaffolds.sweep()
            or self._materials.hand_over()
            or self._clear()
            or self._gather()
        ):
            return True
        if self._labourer.is_finishing:
            return self._finish()
        return self._remove_scaffolds(within=_NEARBY) or self._rise()

    def _clear(self) -> bool:
        site, clearer, access = self._site, self._clearer, self._access
        scaffolds = site.mask_of(block.position for block in self._scaffolds.all)
        spared = clearer.kept | scaffolds | self._labourer.mason.own_work
        feet, places = self._context.feet(), self._to_do(Work.DIG, Work.UNSEEN) & ~spared
        if not places.any():
            if clearer.collector.pending and not access.has_tower:
                access.end_trip()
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
        if clearer.collector.pending >= _CANDIDATES and not access.is_on_a_trip:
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
        site, materials, feet = self._site, self._materials, self._context.feet()
        if not (front := self._front()).any():
            return False
        lowest, carried = site.lowest(front), site.taking(materials.carried)
        ready = self._open() & (site.heights <= lowest + _LEAD)
        share = ready & self._crew.share & (carried | site.taking(materials.stock))
        if self._context.client.now() - self._idle_since > _TRIP_SECONDS:
            # By now, the bot whose share it is would have fetched it.
            carried_or_stocked = carried | site.taking(materials.stock)
        else:
            carried_or_stocked = carried
        if not (places := share if share.any() else front & carried_or_stocked).any():
            return False
        level = site.lowest(places)
        places &= site.heights == level
        if not (places & carried).any():
            return self._fetch(places | (self._to_do(Work.PLACE) & self._crew.share))
        places &= carried
        if (places & self._doors).any():
            # The walls beside a door would decide its hinge.
            places &= self._doors
        nearest = site.nearest(places, feet, 1)[0]
        approach(self._context, nearest)
        # Inside a room that will be closed, the bot must get onto the walls while it can.
        highest = feet.y + (1 if site.has(site.sealed, feet) else 2)
        if level > highest and self._access.may_climb_to(level):
            if not self._fetch_scaffolds(level - feet.y):
                self._access.climb(nearest)
            return True
        self._access.keep_way_down()
        is_in_turn = (site.heights <= level) & (~(self._doors & places).any() | self._doors)
        at_hand = self._placeable() & carried & is_in_turn & (self._crew.share | places)
        if not self._labourer.place_at_hand(at_hand):
            self._place_one(places)
        return True

    def _finish(self) -> bool:
        site, materials, labourer = self._site, self._materials, self._labourer
        feet, places = self._context.feet(), self._placeable()
        if site.has(site.sealed, feet):
            places &= ~site.shell
        carried = site.taking(materials.carried)
        if (places & carried).any():
            height = site.nearest(places & carried, feet, 1)[0].y - feet.y
            if not (labourer.place_at_hand(places & carried) or self._fetch_scaffolds(height - 2)):
                self._place_one(places & carried)
            return True
        if self._remove_scaffolds(within=np.inf):
            return True
        fluids = self._to_do(Work.PLACE) & self._fluids
        if (stocked := (places | fluids) & ~carried & site.taking(materials.stock)).any():
            return self._fetch(stocked)
        if cells := site.nearest(self._to_do(Work.ADJUST), feet, _CANDIDATES):
            if tool := site.target_at(cells[0]).tool:
                materials.get_tool(tool)
            labourer.adjust_one(cells)
        elif cells := site.nearest(fluids & carried, feet, 1):
            labourer.pour_one(cells[0])
        return bool(cells)

    def _place_one(self, places: Mask) -> None:
        """A block that needs a prop, or a place out of reach, is the first use of scaffolding."""
        crew, put_off = self._crew, self._crew.own.put_off
        self._labourer.place_one(places)
        if crew.own.put_off != put_off and self._fetch_scaffolds(1):
            crew.tell(put_off=put_off)

    def _remove_scaffolds(self, within: float) -> bool:
        feet, put_off = self._context.feet(), set(self._crew.own.put_off)
        loose = (cell for cell in self._scaffolds.loose() if cell.xyz not in put_off)
        cells = sorted((c for c in loose if c.distance_to(feet) < within), key=feet.distance_to)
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

    def _to_do(self, *kinds: Work) -> Mask:
        return self._site.needing(*kinds) & ~self._crew.put_off_by([self._crew.own])

    def _placeable(self) -> Mask:
        """Without the holes that bots need, and the column above anyone in a closed room."""
        site, crew = self._site, self._crew
        places = self._to_do(Work.PLACE) & ~self._fluids & ~crew.ways_out()
        for feet in crew.players.values():
            if site.has(site.sealed, feet.block) and (index := site.index_of(feet.block)):
                places[index[0] :, index[1], index[2]] = False
        return places

    def _open(self) -> Mask:
        """What the team can still place in its turn."""
        site, crew = self._site, self._crew
        return (
            self._placeable()
            & ~crew.put_off_by(crew.teammates)
            & site.taking(self._materials.within_reach())
        )

    def _front(self) -> Mask:
        places = self._open()
        return np.asarray(places & (self._site.heights == self._site.lowest(places)))

    def _wait(self) -> None:
        crew, site = self._crew, self._site
        crew.tell(is_busy=False)
        self._access.end_trip()
        giver = self._materials.ask_teammates(self._open() & crew.share)
        there, feet = crew.players.get(giver or ""), self._context.client.last_state.position
        if there and there.distance_to(feet) > 5:
            self._access.reach(goals.near([there], 4), on_foot=True)
        self._labourer.step_aside(site.needing(Work.PLACE))
        retry_after_reflex(self._context.client.pause)(0.5)

    def _await_team(self, left: int) -> bool:
        """Until no teammate is at work. Whether they have changed anything."""
        self._crew.tell(is_busy=False)
        while any(mate.is_busy for mate in self._crew.teammates) and self._left():
            retry_after_reflex(self._context.client.pause)(1)
            self._look()
        return self._left() < left

    def _tidy_up(self) -> None:
        if self._labourer.mason.placed or self._clearer.mined or self._scaffolds.collector.pending:
            self._access.leave()
            self._scaffolds.pick_up(everywhere=True)
            self._access.leave()
        self._look()

    def _look(self, *, nearby: bool = False) -> None:
        context = self._context
        self._site.survey(context.feet() if nearby else None, _NEARBY)
        self._crew.refresh()
        self._scaffolds.refresh()
        self._materials.refresh()
        placed, mined = self._labourer.mason.placed, self._clearer.mined
        data = BuildData(placed=placed, mined=mined, remaining=int(self._remaining().sum()))
        if placed + mined > self._done:
            self._done = placed + mined
            context.advance(f"Placed {placed}.", data)
        context.record(data)

    def _remaining(self) -> Mask:
        kinds = (Work.PLACE, Work.ADJUST, Work.UNSEEN, *[Work.DIG] * self._breaks)
        return self._site.needing(*kinds)

    def _left(self) -> int:
        return int(self._remaining().sum()) + len(self._scaffolds.all)

    def _outcome(self) -> BuildData:
        site, remaining = self._site, self._remaining()
        counts = np.bincount(site.layout.cells.ravel(), minlength=len(site.layout.targets))
        unplaceable = Counter[str]()
        for target, count in zip(site.layout.targets, counts.tolist(), strict=True):
            unplaceable[target.unplaceable] += count * bool(target.unplaceable)
        first = site.nearest(remaining, site.origin, _LISTED)
        return BuildData(
            placed=self._labourer.mason.placed,
            remaining=int(remaining.sum()),
            wrong=int((remaining & site.needing(Work.DIG, Work.ADJUST)).sum()),
            first_remaining=[
                NamedBlock(name=str(site.target_at(c).state), position=c) for c in first
            ],
            missing=self._materials.missing() if remaining.any() else {},
            unplaceable=+unplaceable,
            scaffolding=len(self._scaffolds.all),
        )

    def _shortfall(self, data: BuildData) -> Failure:
        site, crew, materials = self._site, self._crew, self._materials
        left = f"{data.remaining} places remain."
        if not data.remaining:
            left = f"{data.scaffolding} blocks of scaffolding remain."
        if data.missing:
            why = f" {materials.obstacle.message}" if materials.obstacle else ""
            advice = "Give it to the bot or to storage, or name substitutes. Then send it again."
            return Failure(
                Code.MISSING_ITEMS, f"{left} It lacks {listed(data.missing)}.{why}", advice
            )
        if kept := site.nearest(self._clearer.kept & site.needing(Work.DIG), site.origin, 1):
            cause = self._clearer.why_kept(self._context.client.block(kept[0]))
        elif inside := [n for n, feet in crew.players.items() if site.index_of(feet.block)]:
            cause = Failure(
                Code.PLACE_ERROR,
                f"{inside[0]} is in the way, or would be shut in.",
                "Have them leave the site, and send it again.",
            )
        else:
            advice = "Look at `first_remaining`, and send it again."
            cause = self._labourer.obstacle or Failure(
                Code.PLACE_ERROR, "They differ from the blueprint.", advice
            )
        return Failure(cause.code, f"{left} {cause.message}", cause.suggestion)
