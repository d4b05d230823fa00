"""What the three mining actions and `obtain` share: one block, from its checks to its drop."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from minefleet.game.blocks import is_natural
from minefleet.game.drops import drops_of
from minefleet.game.tools import best_tool, yields_drop
from minefleet.geometry import Position
from minefleet.results import Code
from minefleet.state import INVENTORY_SLOTS

from ..body import Dug
from ..failure import Failure
from ..safety import Site, refusal
from ..work import Work
from . import breaking, stacks
from .collecting import Collector

_DROPS_PER_ROUND = 12


class Miner:
    def __init__(self, work: Work, *, force: bool = False, collect: bool = True) -> None:
        self.work = work
        self.force = force
        self.collector = Collector(work)
        self.mined = 0
        self._collects = collect

    def mine(self, site: Site, *, close_in: bool = False, then: Iterable[Position] = ()) -> Dug:
        """Breaks a block that is within reach. `then` are likely to be mined next."""
        work, cell = self.work, site.target.position
        if not refusal(site, force=self.force):
            self.require_room(site)
        close_in &= self._collects
        dug = breaking.dig(work, site, force=self.force, close_in=close_in, then=then)
        if dug == "broken":
            self.mined += 1
            work.shared(lambda known: known.forget_seen(work.dimension, site.target.name, cell))
            if not is_natural(site.target.name):
                work.shared(lambda known: known.forget_container(work.dimension, cell))
            if self._collects:
                self.collector.expect_from(cell)
        return dug

    def collect_if_due(self) -> None:
        """With few free slots, it must be known after each block whether the next will fit."""
        is_tight = self.work.body.state().used_slots >= INVENTORY_SLOTS - 1
        if self.collector.pending >= (1 if is_tight else _DROPS_PER_ROUND):
            self.collector.collect()

    def require_room(self, site: Site) -> None:
        work = self.work
        drops = drops_of(site.target.name, work.registry)[:1]
        harvests = yields_drop(site.kind, best_tool(site.kind, site.carried))
        if self._collects and harvests and drops and not stacks.has_room_for(work, drops[0]):
            raise Failure(
                Code.INVENTORY_FULL,
                f"There is no room for {drops[0]}.",
                "Store or toss something first, or pass collect=false.",
            )


@contextmanager
def mining_job(work: Work, *, force: bool, collect: bool) -> Iterator[Miner]:
    """Collects the drops at the end, also when the work has fallen short."""
    work.data["mined"] = 0
    work.count_gains_as("collected")
    if force:
        work.warn(breaking.FORCE_WARNING)
    miner = Miner(work, force=force, collect=collect)
    try:
        yield miner
    except Failure as failure:
        miner.collector.finish()
        had_tools = work.before.tool_uses.keys() - work.body.state().tool_uses.keys()
        if failure.data.get("check") == "tool" and had_tools:
            message = f"The {min(had_tools)} wore out. {failure.message}"
            raise Failure(Code.TOOL_ERROR, message, failure.suggestion, check="tool") from None
        raise
    miner.collector.finish()


def haul(work: Work) -> str:
    """The end of a mining action's message."""
    work.conclude()
    items = ", ".join(f"{count} {name}" for name, count in work.data["collected"].items())
    return f", and collected {items}." if items else "."
