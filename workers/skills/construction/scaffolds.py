"""The blocks that builders stand on. Each is recorded first, so a crash leaves none unknown."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from minefleet.blueprints.targets import Work
from minefleet.game.scaffold_blocks import SCAFFOLD_BLOCKS
from minefleet.game.tools import best_tool, dig_seconds, yields_drop
from minefleet.models.geometry import Position
from minefleet.plugins import Failure
from minefleet.store.sites import ScaffoldBlock, SiteStore

from ...bot.client import retry_after_reflex
from ...bot.wire import Drop
from ...context import JobContext
from .. import claims
from ..mining import breaking
from ..mining.collecting import Collector
from ..mining.safety import refusal
from ..movement import goals
from ..movement.path_options import PathOptions
from ..movement.walking import plan, target_of, walk
from .crew import Crew
from .site import BuildingSite

_NAMES = (*SCAFFOLD_BLOCKS, "grass_block", "mycelium")
_WITHIN_REACH = 7
_MOST_WAITS, _WAIT_SECONDS = 20, 0.25


class _NearbyCollector(Collector):
    """A builder does not leave its place for a drop."""

    is_thorough = False

    def lying(self) -> list[Drop]:
        feet = self._context.client.last_state.position
        return [
            drop
            for drop in super().lying()
            if self.is_thorough
            or (drop.position.distance_to(feet) < 4 and self._landing(drop.position).y > feet.y - 2)
        ]


class Scaffolds:
    def __init__(self, context: JobContext, site: BuildingSite, crew: Crew) -> None:
        self._context, self._site, self._crew = context, site, crew
        self.all = crew.stored(SiteStore.scaffolds)
        self.let_go_of_props()
        self.chain = [block for block in self.all if block.owner == context.bot]
        """This bot's, in the order of placing. Taken down from the end, they lead it back."""
        self.removed = 0
        self.collector = _NearbyCollector(context, digging=False)
        self.collector.is_shared = True
        self._in_layout = site.items_for(site.wanted).keys()

    def refresh(self) -> None:
        """Forgets those that have gone, or have never been placed."""
        site, crew = self._site, self._crew
        self.all = crew.stored(SiteStore.scaffolds)
        working = {one.bot for one in crew.members}
        idle = [block.position for block in self.all if block.owner not in working]
        for block in self._context.client.blocks(idle):
            index = site.index_of(block.position)
            is_wanted = index and site.wanted[index] and site.work[index] == Work.NONE
            if block.loaded and (block.name not in _NAMES or is_wanted):
                self._forget(block.position)

    def loose(self) -> list[Position]:
        """Those that nobody needs. A bot that is in sight, but has no job, may need its own."""
        present = {*self._crew.players, *(one.bot for one in self._crew.members)}
        return [block.position for block in self.all if block.owner not in present]

    def in_teammates_use(self) -> set[Position]:
        """Within the building's outline, where no tower stands."""
        site, mates = self._site, {one.bot for one in self._crew.teammates}
        outline = np.broadcast_to(site.wanted.any(axis=0), site.wanted.shape)
        return {b.position for b in self.all if b.owner in mates and site.has(outline, b.position)}

    def options(self, base: PathOptions) -> PathOptions:
        """A route records what it builds, and keeps off what a teammate may take away."""
        theirs = [b.position for b in self.all if b.owner not in ("", self._context.bot)]
        avoid = (*base.avoid, *theirs, *(cell.offset(dy=1) for cell in theirs))
        materials = self.materials() if base.building else ()
        return replace(base, avoid=avoid, materials=materials, before_building=self.note)

    def materials(self) -> tuple[str, ...]:
        """What the bot gets back, the quickest first. The building's own blocks are left to it."""
        blocks, carried = self._context.registry.blocks, self._context.client.last_state.inventory
        names = ["dirt", *(name for name in SCAFFOLD_BLOCKS if name not in self._in_layout)]
        # Mined, these two become something else.
        kinds = [blocks[name] for name in names if name in blocks.keys() - {"stone", "deepslate"}]
        tools = {kind: best_tool(kind, carried) for kind in kinds}
        usable = [kind for kind, tool in tools.items() if yields_drop(kind, tool)]
        return tuple(kind.name for kind in sorted(usable, key=lambda k: dig_seconds(k, tools[k])))

    def carried(self) -> Counter[str]:
        inventory = self._context.client.state().inventory
        return +Counter({name: inventory.get(name, 0) for name in self.materials()})

    def note_prop(self, cell: Position) -> None:
        """A block to click on, and not to stand on. It is not part of the chain."""
        prop = ScaffoldBlock(position=cell, placed_from=cell, owner=self._context.bot, order=-1)
        self._store([prop])

    def let_go_of_props(self) -> None:
        own = (block for block in self.all if block.owner == self._context.bot)
        self._store([block.but(owner="") for block in own if block.order < 0])

    def note(self, cell: Position, feet: Position) -> None:
        self.chain = [block for block in self.chain if block.position != cell]
        order = self.chain[-1].order + 1 if self.chain else 0
        bot = self._context.bot
        self.chain.append(ScaffoldBlock(position=cell, placed_from=feet, owner=bot, order=order))
        self._store(self.chain[-1:])

    def let_go(self, cells: Iterable[Position]) -> None:
        """From now on, anyone may remove them."""
        given = set(cells)
        self._store([block.but(owner="") for block in self.chain if block.position in given])
        self.chain = [block for block in self.chain if block.position not in given]

    def let_go_after(self, length: int) -> None:
        self.let_go(block.position for block in self.chain[length:])

    def retreat(self, length: int) -> bool:
        """Goes back along the chain and takes it down, until this many blocks are left."""
        context = self._context
        while len(self.chain) > length:
            block = self.chain[-1]
            cell, is_pillar = block.position, block.placed_from == block.position
            if context.client.block(cell).name in _NAMES:
                stand = cell.offset(dy=1) if is_pillar else block.placed_from
                if not self._stand_at(stand):
                    return False
                self.sweep()
                if not self._dig(cell, patiently=True):
                    return False
            self._forget(cell)
        return True

    def sweep(self) -> bool:
        """Removes the loose ones that are within reach. False if there were none."""
        context, has_dug = self._context, False
        feet = context.feet()
        near = [cell for cell in self.loose() if cell.distance_to(feet) < _WITHIN_REACH]
        # What the bot stands on stays, and the highest goes first, since it hides the others.
        cells = sorted((c for c in near if not _is_below(c, feet)), key=lambda cell: -cell.y)
        while cells:
            route = plan(context, goals.reach(cells), PathOptions(budget=1))
            if not route.found or route.steps:
                break
            cells.remove(cell := target_of(route))
            has_dug |= self.remove(cell)
        return has_dug

    def remove(self, cell: Position) -> bool:
        with claims.claimed(self._context, cell) as is_ours:
            if is_gone := is_ours and self._dig(cell):
                self._forget(cell)
                self.removed += 1
        return is_gone

    def pick_up(self, *, everywhere: bool = False) -> None:
        self.collector.is_thorough = everywhere
        self.collector.try_again() if everywhere else self.collector.collect()

    def _stand_at(self, cell: Position) -> bool:
        feet = self._context.client.state().position
        if feet.distance_to(cell.foot) < 0.25:
            return True
        return walk(self._context, goals.at(cell), self.options(PathOptions(budget=6000)))

    @retry_after_reflex
    def _dig(self, cell: Position, *, patiently: bool = False) -> bool:
        context = self._context
        for _ in range(_MOST_WAITS if patiently else 1):
            self._crew.look_around()
            if not self._crew.is_near_someone(cell, 1.1, -0.5, 2.5):
                break
            context.client.pause(_WAIT_SECONDS * patiently)
        else:
            return False
        site = breaking.inspect(context, cell)
        if site.target.name not in _NAMES:
            return True
        with suppress(Failure):
            if not refusal(site, waived=["tool", "fluid", "falling"]):
                if is_dug := breaking.dig(context, site, force=True) == "broken":
                    self.collector.expect_from(cell)
                return is_dug
        return False

    def _store(self, blocks: Sequence[ScaffoldBlock]) -> None:
        cells = {block.position for block in blocks}
        self.all = [*(block for block in self.all if block.position not in cells), *blocks]
        self._crew.stored(partial(SiteStore.note_scaffolds, blocks=blocks))

    def _forget(self, cell: Position) -> None:
        self.all = [block for block in self.all if block.position != cell]
        self.chain = [block for block in self.chain if block.position != cell]
        self._crew.stored(partial(SiteStore.forget_scaffold, position=cell))


def _is_below(cell: Position, feet: Position) -> bool:
    return (cell.x, cell.y + 1, cell.z) == feet.xyz
