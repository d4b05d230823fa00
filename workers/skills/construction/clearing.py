"""Breaks what stands in a building's way."""

from collections.abc import Sequence

import numpy as np

from minefleet.blueprints.targets import Work
from minefleet.game.block_states import as_text
from minefleet.game.blocks import is_air, is_lava, is_log, is_natural
from minefleet.models.geometry import Position
from minefleet.plugins import Code, Failure
from minefleet.store.knowledge import is_container

from ...bot.client import retry_after_reflex
from ...bot.wire import Block
from ...context import JobContext
from .. import claims
from ..mining import breaking, trees
from ..mining.collecting import Collector
from ..mining.safety import refusal
from .crew import Crew
from .site import BuildingSite, Mask


class Clearer:
    def __init__(
        self, context: JobContext, site: BuildingSite, crew: Crew, *, breaks: bool, force: bool
    ) -> None:
        self.mined = 0
        self.kept: Mask = np.zeros_like(site.solid)
        """What this job may not or cannot break."""
        self.collector = Collector(context, digging=False)
        self.collector.is_shared = True
        self._context, self._site, self._crew = context, site, crew
        self._breaks, self._force = breaks, force
        self._trunks: dict[Position, bool] = {}

    def breakable(self, cells: Sequence[Position]) -> list[Block]:
        """Those of them that may be broken. The others are added to `kept`."""
        context = self._context
        blocks = context.client.blocks(cells)
        pairs = [(block.name, block.position) for block in blocks]
        ours = context.shared(lambda known: known.were_placed(context.dimension, pairs))
        allowed = [
            b for b, is_ours in zip(blocks, ours, strict=True) if self._may_break(b, is_ours)
        ]
        refused = (b.position for b in blocks if b not in allowed and not is_air(b.name))
        self.kept |= self._site.mask_of(refused)
        return allowed

    @retry_after_reflex
    def dig(self, cell: Position) -> bool:
        """From where the bot is. Raises if it is not safe."""
        context = self._context
        with claims.claimed(context, cell) as is_ours:
            site = breaking.inspect(context, cell)
            there = site.target
            work = self._site.target_at(cell).work_at(there.name, as_text(there.properties))
            self._crew.look_around()
            is_a_floor = there.solid and self._crew.is_near_someone(cell, 0.8, -0.5, 1.6)
            if not is_ours or work != Work.DIG or (is_a_floor and not site.below[0].solid):
                return False
            feet = context.client.last_state.position.block
            is_overhead = (cell.x, cell.z) == (feet.x, feet.z)
            # Sand that comes down is dug in its turn, and water does no harm in the open.
            waived = ["tool", *["falling"] * (not is_overhead)]
            waived += ["fluid"] * (not any(is_lava(block.name) for block in site.inlets))
            if failure := refusal(site, waived=waived):
                raise failure
            if is_dug := breaking.dig(context, site, force=True) == "broken":
                self.mined += 1
                if site.kind.solid:
                    self.collector.expect_from(cell)
            return is_dug

    def why_kept(self, block: Block) -> Failure:
        message = f"It has left the {block}, which it may not or cannot break."
        return Failure(Code.PROTECTED, message, "Pass force=true for blocks that were built.")

    def _may_break(self, block: Block, is_ours: bool) -> bool:
        name = block.name
        if not (self._breaks and block.loaded and self._context.registry.blocks[name].breakable):
            return False
        if self._force or is_natural(name):
            return True
        # A chest may hold anybody's items, whoever placed it.
        return not is_container(name) and (
            is_ours or (is_log(name) and self._is_tree(block.position))
        )

    def _is_tree(self, cell: Position) -> bool:
        if cell not in self._trunks:
            cluster = trees.log_cluster_at(self._context, cell)
            self._trunks |= dict.fromkeys(cluster.cells, not cluster.is_built)
        return self._trunks[cell]
