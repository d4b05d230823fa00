"""Clears an area from the top down. Claims on single blocks divide it among a team."""

import math
from collections import Counter
from contextlib import suppress

from minefleet.actions.results import ClearAreaData
from minefleet.game.blocks import is_fluid, is_natural
from minefleet.game.food import HUNGRY
from minefleet.game.registry import BlockType
from minefleet.game.scaffold_blocks import SCAFFOLD_BLOCKS
from minefleet.models.geometry import Position, Region
from minefleet.plugins import Code, Failure

from ...bot.client import retry_after_reflex
from .. import claims, protection
from ..inventory import eating
from ..inventory.containers import listed
from ..mining import breaking
from ..mining.block_miner import Area, BlockMiner
from ..mining.collecting import Collector, collect_in
from ..mining.harvesting import Harvester
from ..mining.safety import MissingTool
from ..movement import goals, scaffolding
from ..movement.path_options import MAKING_A_WAY, PathOptions
from ..movement.walking import approach, plan, walk
from ..storage import supplies
from ..storage.storeroom import Storeroom
from . import layers
from .layers import Layer
from .sealing import Sealer

_BLOCKS_PER_SURVEY = 8
_TEAMMATE_SECONDS, _DRAINING_SECONDS = 30, 10
"""How long to wait with no progress on a level. Flowing lava is slow to vanish."""
_STEP_HEIGHT = 3
_MOST_PASSES = 4
_FILLER_KEPT = 32
_NEARBY = PathOptions(budget=4000)


class _LayerMiner(BlockMiner):
    """Digs no tunnels to its targets, since they would run outside the area."""

    takes_any_log = False

    def _note_broken(self, cell: Position) -> None:
        pass

    def _require_tree(self, cell: Position) -> None:
        if not self.takes_any_log:
            super()._require_tree(cell)


class Quarry:
    def __init__(self, harvester: Harvester, region: Region, *, force: bool) -> None:
        self._harvester, self._context = harvester, harvester.context
        self._bounds, self._middle, self._force = region.bounds, region.centre, force
        self._storeroom = Storeroom(self._context)
        self._sealer = Sealer(harvester)
        self._remaining: dict[int, int] = {}
        self._kept: dict[int, Counter[str]] = {}
        self._stored: Counter[str] = Counter()
        self._lacks_tool: dict[str, Failure] = {}
        self._obstacle: Failure | None = None
        self._miners: dict[frozenset[str], _LayerMiner] = {}
        harvester.collector = Collector(self._context, digging=False)
        harvester.collector.is_shared = True

    def clear(self) -> None:
        """Raises Failure if blocks remain."""
        context, (bottom, top) = self._context, self._bounds[1]
        protection.refuse_if_any_protected(context, self._bounds)
        approach(context, self._centre(top))
        home, levels = context.feet(), range(top, bottom - 1, -1)
        for y in levels:
            self._survey(y)
        self._sweep()
        for _ in range(_MOST_PASSES):
            mined = self._harvester.mined
            for y in levels:
                self._miners.clear()
                if y > bottom and any(self._remaining[below] for below in range(bottom, y + 1)):
                    self._dig_step(y)
                self._clear_layer(y)
                if self._survey(y).flooded:
                    # What could not be sealed would pour onto the bots below.
                    break
            scaffolding.take_down(context)
            self._harvester.collector.collect()
            # Teammates' scaffolding, or what has fallen or flowed in, may lie in the levels above.
            left = [self._survey(y) for y in levels]
            if any(block.name in SCAFFOLD_BLOCKS for one in left for block in one.kept):
                # A teammate records a block just after placing it.
                retry_after_reflex(context.client.pause)(0.5)
                left, mined = [self._survey(y) for y in levels], -1
            if mined == self._harvester.mined or all(one.is_done for one in left):
                break
        self._sweep()
        self._leave(home)
        if remaining := sum(self._remaining.values()):
            raise self._shortfall(remaining)

    def _clear_layer(self, y: int) -> None:
        client, sealer = self._context.client, self._sealer
        worked_at, left = client.now(), math.inf
        while True:
            if (layer := self._survey(y)).is_done:
                # The last block may have laid a leak open.
                if sealer.plug(layer):
                    continue
                break
            if layer.remaining < left:
                worked_at = client.now()
            left = layer.remaining
            self._look_after_bot(layer, y)
            if sealer.plug(layer) or self._mine(layer, y) or sealer.open_one(layer):
                worked_at = client.now()
                continue
            cells = [
                block.position for block in (*layer.dry, *layer.wet, *layer.leaks, *layer.sources)
            ]
            is_shared = len(claims.unclaimed(self._context, cells)) < len(cells)
            patience = _TEAMMATE_SECONDS if is_shared else _DRAINING_SECONDS * bool(layer.flooded)
            if not is_shared and self._make_way(layer, y):
                continue
            if client.now() - worked_at >= patience:
                break
            self._harvester.collector.collect()
            retry_after_reflex(client.pause)(0.2)

    def _mine(self, layer: Layer, y: int) -> bool:
        names = frozenset(block.name for block in layer.dry).difference(self._lacks_tool)
        if not names:
            return False
        if not (miner := self._miners.get(names)):
            miner = self._miners[names] = _LayerMiner(self._harvester, sorted(names))
        miner.takes_any_log = self._force
        miner.spared = {block.position for block in (*layer.wet, *layer.kept)}
        miner.retry_unreached()
        before, area = self._harvester.mined, self._area(y)
        try:
            while self._harvester.mined < before + _BLOCKS_PER_SURVEY and miner.mine_one(area):
                self._remaining[y] -= 1
                self._context.advance(f"Mined {self._harvester.mined}.", self._progress())
        except Failure as failure:
            if failure.code is Code.INVENTORY_FULL and self._unload():
                return True
            if failure.data.get("check") != "tool":
                raise
            return True
        if self._harvester.mined == before:
            self._obstacle = miner.why_none(area, min(names))
        return self._harvester.mined > before

    def _make_way(self, layer: Layer, y: int) -> bool:
        """To a tree's crown, across a cave, or down to a buried area. False if that is no help."""
        context = self._context
        obstacle = self._obstacle.code if self._obstacle else None
        if obstacle not in (Code.UNREACHABLE, Code.NO_BLOCK):
            return False
        self._obstacle, start = None, context.feet()
        cells = [block.position for block in layer.dry if block.name not in self._lacks_tool]
        if not (cells := sorted(cells, key=start.distance_to)[:8]):
            return False
        if not walk(context, goals.reach(cells, step_off=True), MAKING_A_WAY):
            scaffolding.take_down(context)
            walk(context, goals.reach(cells, step_off=True), MAKING_A_WAY)
        return self._mine(self._survey(y), y)

    def _dig_step(self, y: int) -> None:
        """Of the stairs that wind down in the wall. Each level has its own place in the ring."""
        context = self._context
        ring = layers.ring(self._bounds, y)
        step = ring[(self._bounds[1][1] - y) % len(ring)]
        with claims.claimed(context, step) as is_ours:
            for up in reversed(range(_STEP_HEIGHT if is_ours else 0)):
                with suppress(Failure):
                    self._dig_if_natural(step.offset(dy=up))

    @retry_after_reflex
    def _dig_if_natural(self, cell: Position) -> None:
        context = self._context
        block = context.client.block(cell)
        if not (block.solid and is_natural(block.name)) or is_fluid(block.name):
            return
        self._equip(context.registry.blocks[block.name])
        if walk(context, goals.reach([cell], step_off=True), _NEARBY):
            breaking.clear(context, cell, force=False)
            self._harvester.collector.expect_from(cell)

    def _look_after_bot(self, layer: Layer, y: int) -> None:
        context = self._context
        for name in sorted({block.name for block in (*layer.dry, *layer.wet)}):
            self._equip(context.registry.blocks[name])
        if context.client.state().food < HUNGRY and not eating.next_meal(context):
            supplies.fetch_food(context, self._storeroom)
        if (layer.leaks or layer.sources) and not self._sealer.filler():
            self._harvester.collector.collect()
            self._storeroom.take(SCAFFOLD_BLOCKS, _FILLER_KEPT)
        approach(context, self._centre(y))

    def _equip(self, kind: BlockType) -> None:
        """With storage, it fetches a tool or else makes one."""
        context = self._context
        if supplies.is_equipped(context, kind):
            self._lacks_tool.pop(kind.name, None)
            return
        if kind.name in self._lacks_tool:
            return
        self._harvester.collector.collect()
        if not supplies.equip(context, self._storeroom, kind, or_make=self._storeroom.exists()):
            self._lacks_tool[kind.name] = MissingTool(kind)

    def _unload(self, filler_kept: int = _FILLER_KEPT) -> bool:
        """What this job has gathered."""
        context = self._context
        spoil = supplies.spare_items(context) - Counter(context.before.inventory)
        spoil -= Counter({self._sealer.filler() or "": filler_kept})
        stored = self._storeroom.put(spoil) if spoil else Counter()
        self._stored += stored
        context.record(self._progress())
        if self._storeroom.exists() and (left := spoil - stored):
            context.warn(f"Storage has no room for {', '.join(left)}.")
        return bool(stored)

    def _sweep(self) -> None:
        if self._harvester.collects:
            collect_in(self._context, self._bounds)

    def _leave(self, home: Position) -> None:
        context = self._context
        out = goals.near([cell.foot for cell in layers.ring(self._bounds, home.y)] + [home.foot], 2)
        if self._harvester.mined and not plan(context, out).found:
            # A pillar in the area would be work again, when teammates have already ended.
            with context.needs.sparing(self._bounds):
                is_out = walk(context, out, MAKING_A_WAY)
            if not is_out:
                walk(context, out, MAKING_A_WAY)
        self._unload(filler_kept=0)

    def _survey(self, y: int) -> Layer:
        layer = layers.survey(self._context, self._bounds, y, force=self._force)
        self._remaining[y] = layer.remaining
        self._kept[y] = Counter(block.name for block in layer.kept)
        self._context.record(self._progress())
        return layer

    def _progress(self) -> ClearAreaData:
        return ClearAreaData(
            mined=self._harvester.mined,
            remaining=sum(self._remaining.values()),
            kept=sum(self._kept.values(), Counter()),
            sealed=self._sealer.sealed,
            stored=self._stored,
        )

    def _shortfall(self, remaining: int) -> Failure:
        kept = self._progress().kept
        if cause := next(iter(self._lacks_tool.values()), None):
            return cause
        if remaining == sum(kept.values()):
            message = f"It has left {listed(kept)}, which it may not or cannot break."
            return Failure(Code.PROTECTED, message, "Pass force=true for blocks that were built.")
        message = f"{remaining} blocks remain that it could not reach, or keep dry."
        unreached = Failure(Code.UNREACHABLE, message, "Give it cobblestone, and send it again.")
        is_refusal = self._obstacle and self._obstacle.code not in (Code.NO_BLOCK, Code.CLAIMED)
        return self._obstacle if self._obstacle and is_refusal else unreached

    def _centre(self, y: int) -> Position:
        return self._middle.offset(dy=y - self._middle.y)

    def _area(self, y: int) -> Area:
        across, _, along = self._bounds
        radius = math.ceil(math.hypot(across[1] - across[0], along[1] - along[0]) / 2) + 2
        return Area(self._centre(y), radius, budget=8000, within=[across, (y, y), along])
