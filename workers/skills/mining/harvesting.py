"""What the three mining actions and `obtain` share: one block, from its checks to its drop."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from minefleet.actions.results import CollectedData, MiningData
from minefleet.game.blocks import is_natural
from minefleet.game.drops import drops_of
from minefleet.game.tools import best_tool, yields_drop
from minefleet.models.geometry import Position
from minefleet.models.state import INVENTORY_SLOTS
from minefleet.plugins import Code, Failure

from ...bot.wire.answers import DigOutcome
from ...context import JobContext
from ..inventory import stacks
from ..sensing.line_of_sight import forget_block
from . import breaking
from .collecting import Collector
from .safety import Site, refusal

_DROPS_PER_ROUND = 12


class Harvester:
    def __init__(self, context: JobContext, *, force: bool = False, collect: bool = True) -> None:
        self.context = context
        self.force = force
        self.collector = Collector(context)
        self.mined = 0
        self.collects = collect

    def mine(
        self, site: Site, *, close_in: bool = False, then: Iterable[Position] = ()
    ) -> DigOutcome:
        """Breaks a block that is within reach. `then` are likely to be mined next."""
        context, cell = self.context, site.target.position
        if not refusal(site, force=self.force):
            self.require_room(site)
        close_in &= self.collects
        dug = breaking.dig(context, site, force=self.force, close_in=close_in, then=then)
        if dug == "broken":
            self.mined += 1
            forget_block(context, site.target.name, cell)
            if not is_natural(site.target.name):
                context.shared(lambda known: known.forget_container(context.dimension, cell))
            if self.collects:
                self.collector.expect_from(cell)
        return dug

    def report(self, message: str) -> None:
        self.context.advance(message, MiningData(mined=self.mined))

    def collect_if_due(self) -> None:
        """With few free slots, it must be known after each block whether the next will fit."""
        is_tight = self.context.client.state().used_slots >= INVENTORY_SLOTS - 1
        if self.collector.pending >= (1 if is_tight else _DROPS_PER_ROUND):
            self.collector.collect()

    def require_room(self, site: Site) -> None:
        context = self.context
        drops = drops_of(site.target.name, context.registry)[:1]
        harvests = yields_drop(site.kind, best_tool(site.kind, site.carried))
        if self.collects and harvests and drops and not stacks.has_room_for(context, drops[0]):
            raise Failure(
                Code.INVENTORY_FULL,
                f"There is no room for {drops[0]}.",
                "Store or toss something first, or pass collect=false.",
            )


@contextmanager
def mining_job(context: JobContext, *, force: bool, collect: bool) -> Iterator[Harvester]:
    """Collects the drops at the end, also when the work has fallen short."""
    context.record(MiningData(mined=0))
    context.count_gains_as("collected")
    if force:
        context.warn(breaking.FORCE_WARNING)
    harvester = Harvester(context, force=force, collect=collect)
    try:
        yield harvester
    except Failure as failure:
        harvester.collector.finish()
        had_tools = context.before.tool_uses.keys() - context.client.state().tool_uses.keys()
        if failure.data.get("check") == "tool" and had_tools:
            message = f"The {min(had_tools)} wore out. {failure.message}"
            raise Failure(Code.TOOL_ERROR, message, failure.suggestion, check="tool") from None
        raise
    harvester.collector.finish()


def collected_text(context: JobContext) -> str:
    """The end of a mining action's message."""
    context.conclude()
    collected = CollectedData.model_validate(context.data).collected
    items = ", ".join(f"{count} {name}" for name, count in collected.items())
    return f", and collected {items}." if items else "."
