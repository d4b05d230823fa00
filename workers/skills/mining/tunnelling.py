"""Tunnels and shafts in a straight line."""

from collections.abc import Callable, Sequence
from functools import partial

from minefleet.game.blocks import is_air, is_fluid, is_lava, is_log, is_replaceable
from minefleet.game.scaffold_blocks import SCAFFOLD_BLOCKS
from minefleet.game.sources import is_wild
from minefleet.models.geometry import Direction, Position
from minefleet.plugins import Code, Failure

from ...bot.client import retry_after_reflex
from .. import protection
from ..building import placing
from ..inventory import holding
from ..movement import goals
from ..movement.path_options import PathOptions
from ..movement.walking import no_route, walk
from ..survival import torches
from . import breaking, trees
from .harvesting import Harvester
from .safety import Site, refusal

_ARM = 3
"""How many blocks ahead of its feet the bot digs before it steps up."""
_NEARBY = PathOptions(budget=1500, max_drop=1)
_MOST_MISSES = 3


class Tunnel:
    def __init__(
        self, harvester: Harvester, direction: Direction, on_advance: Callable[[], None]
    ) -> None:
        self.advanced = 0
        self._harvester = harvester
        self._context = harvester.context
        self._direction = direction
        self._on_advance = on_advance
        self._origin = self._feet()

    def extend(self, length: int) -> None:
        if self._direction not in (Direction.UP, Direction.DOWN):
            self._dig_level(length)
            return
        while self.advanced < length:
            self._dig_up() if self._direction is Direction.UP else self._dig_down()

    def _dig_level(self, length: int) -> None:
        for index in range(self.advanced + 1, length + 1):
            cell = self._origin.step(self._direction, index)
            try:
                after = [cell.step(self._direction).offset(dy=1)] if index < length else []
                self._open(cell.offset(dy=1), partial(self._advance, index - 1), [cell])
                self._open(cell, partial(self._advance, index - 1), after)
            except Failure as failure:
                if failure.code is not Code.UNREACHABLE:
                    self._advance(index - 1)
                raise
            if index - self.advanced >= _ARM:
                self._advance(index)
                torches.light_if_dark(self._context)
                self._harvester.collect_if_due()
        self._advance(length)
        self._harvester.collector.collect()
        self._advance(length)
        if self.advanced < length - 1:
            raise self._blocked()

    @retry_after_reflex
    def _open(
        self, cell: Position, come_nearer: Callable[[], object], then: Sequence[Position] = ()
    ) -> None:
        """Digs until the cell is free, which takes more than once under gravel."""
        context, misses = self._context, 0
        while _needs_digging(site := breaking.inspect(context, cell)):
            self._refuse_if_built(site)
            dug = self._harvester.mine(site, then=then)
            if dug == "broken":
                self._on_advance()
                if refusal(site) and self._harvester.force:
                    # What was resting on it needs a moment to come down.
                    context.client.pause(0.6)
            elif (misses := misses + 1) > _MOST_MISSES:
                raise self._blocked()
            elif dug == "out_of_reach":
                come_nearer()
                if misses > 1 and not walk(context, goals.reach([cell]), _NEARBY):
                    raise self._blocked()

    def _refuse_if_built(self, site: Site) -> None:
        target = site.target
        if self._harvester.force or not site.kind.breakable:
            return
        is_beam = (
            is_log(target.name) and trees.log_cluster_at(self._context, target.position).is_built
        )
        if is_beam or not is_wild(target.name):
            raise Failure(
                Code.PROTECTED,
                f"The {target} is not natural terrain, so it may be somebody's.",
                "Go another way, or pass force to dig through it.",
            )

    @retry_after_reflex
    def _advance(self, index: int) -> None:
        """Goes as far along the line as can be stood on, up to `index`."""
        context = self._context
        line = [self._origin.step(self._direction, i) for i in range(self.advanced, index + 1)]
        blocks = context.client.blocks(line)
        for block in blocks[1:]:
            if not block.standable and not block.solid and self._bridge(block.position):
                blocks = context.client.blocks(line)
        end = next((b.position for b in reversed(blocks) if b.standable), None)
        if end is None:
            return
        is_straight = self._feet() == line[0] and all(block.standable for block in blocks)
        arrived = is_straight and context.client.follow(line[1:] or line)[0] == "arrived"
        if arrived or walk(context, goals.at(end), _NEARBY):
            self._reach(self.advanced + line.index(end))

    def _bridge(self, cell: Position) -> bool:
        """Fills a hole in the floor that is too deep to step through."""
        context, floor = self._context, cell.offset(dy=-1)
        here, hole = context.client.blocks([cell, floor])
        filler = self._filler()
        if not filler or hole.standable or is_lava(here.name) or not is_replaceable(hole.name):
            return False
        try:
            placing.place(context, filler, floor)
        except Failure:
            return False
        return True

    @retry_after_reflex
    def _dig_down(self) -> None:
        top = self._stand_in_shaft()
        self._open(top.offset(dy=-1), self._stand_in_shaft)
        for _ in range(40):
            state = self._context.client.state()
            if state.position.y < top.y - 0.5 and (state.on_ground or state.in_water):
                self._reach(self._origin.y - self._feet().y)
                self._harvester.collect_if_due()
                return
            self._context.client.pause(0.05)
        raise self._blocked()

    @retry_after_reflex
    def _dig_up(self) -> None:
        context = self._context
        feet = self._stand_in_shaft()
        self._open(feet.offset(dy=2), self._stand_in_shaft)
        if not self._filler():
            self._harvester.collector.collect()
            self._stand_in_shaft()
        if not (filler := self._filler()):
            message = "The bot has no block to stand on as it climbs."
            raise Failure(Code.MISSING_ITEMS, message, "Bring cobblestone or dirt.")
        protection.refuse_if_protected(context, feet)
        holding.hold(context, filler)
        if context.client.pillar(feet) != "placed":
            message = f"The server refused the {filler} to stand on at {feet}."
            raise Failure(Code.PLACE_ERROR, message, "Try another place.")
        self._reach(self.advanced + 1)

    def _stand_in_shaft(self) -> Position:
        """In the middle, or the bot would hang on the edge."""
        # A reflex may have come between the last dig or placement and its being counted.
        line = [self._origin.step(self._direction, self.advanced + more) for more in range(4)]
        blocks = self._context.client.blocks(line)
        self._reach(self.advanced + next((i for i, b in enumerate(blocks) if b.standable), 0))
        cell = self._origin.step(self._direction, self.advanced)
        feet = self._context.client.state().position
        is_centred = max(abs(feet.x - cell.foot.x), abs(feet.z - cell.foot.z)) < 0.19
        if not (is_centred and feet.y < cell.y + 1) and not walk(self._context, goals.at(cell)):
            raise self._blocked()
        return cell

    def _filler(self) -> str | None:
        carried = self._context.client.state().inventory
        return next((name for name in SCAFFOLD_BLOCKS if name in carried), None)

    def _feet(self) -> Position:
        """On a slab or a path, the cell above it."""
        position = self._context.client.state().position
        return position.block.offset(dy=1) if position.y % 1 > 0.4 else position.block

    def _reach(self, advanced: int) -> None:
        if advanced > self.advanced:
            self.advanced = advanced
            self._on_advance()

    def _blocked(self) -> Failure:
        ahead = self._origin.step(self._direction, self.advanced + 1)
        advice = "A drop, lava or a slope is in the way. Bring cobblestone, or go another way."
        return no_route(self._context, str(ahead), advice)


def _needs_digging(site: Site) -> bool:
    name = site.target.name
    if is_air(name) or is_fluid(name):
        return False
    return site.target.solid or name in ("cobweb", "sweet_berry_bush", "powder_snow")
