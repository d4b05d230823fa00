"""Places a layout's blocks, each in its state, from where the bot stands."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from minefleet.blueprints.targets import Work
from minefleet.game.block_states import BlockState, as_text
from minefleet.game.blocks import falls
from minefleet.models.geometry import Direction, Position
from minefleet.plugins import Code, Failure

from ...bot.client import retry_after_reflex
from ...bot.wire import Block
from ...bot.wire.routing import BlockChoice, Placement
from ...context import JobContext
from .. import claims, protection
from ..building.placement_site import PlacementSite, is_free, refusal
from ..inventory import holding, using
from ..inventory.containers import other_half
from .crew import Crew
from .site import BuildingSite, Mask

_MOST_CLICKS = 4
"""For a repeater's settings."""
_MOST_PROPS = 3


class Mason:
    def __init__(self, context: JobContext, site: BuildingSite, crew: Crew) -> None:
        self.placed = 0
        self.own_work: Mask = np.zeros_like(site.solid)
        """Placing these again would give the same state again."""
        self.takes_any_hinge = False
        self._context, self._site, self._crew = context, site, crew

    def placement(self, cell: Position) -> Placement:
        state = self._state_now(cell)
        return Placement(cell, [BlockChoice(state.name, dict(state.properties))])

    def place(self, cell: Position) -> bool:
        """False if it is out of reach, or someone is in the way. Raises if it does not fit."""
        context, target = self._context, self._site.target_at(cell)
        partner = self._partner(cell) or cell
        if falls(target.state.name) and is_free(context.client.block(cell.offset(dy=-1))):
            message = f"{target.state} at {cell} would fall."
            raise Failure(Code.PLACE_ERROR, message, "Give it a block to rest on.")
        # One claim for both halves of a chest, or two bots would each place a single one.
        with claims.claimed(context, min(cell, partner, key=lambda one: one.xyz)) as is_ours:
            if not is_ours or self._work_at(cell) != Work.PLACE:
                return False
            if not self.put(target.item, cell, self._state_now(cell)):
                return False
            self._count(cell)
            if target.count > 1 and self._work_at(cell) == Work.PLACE:
                self.put(target.item, cell, target.state)
            if not target.tool:
                self.adjust(cell)
        return True

    @retry_after_reflex
    def put(self, item: str, cell: Position, wanted: BlockState) -> bool:
        context = self._context
        if item not in context.client.state().inventory:
            return False
        states = PlacementSite(context, cell).choices(wanted)
        holding.hold(context, item)
        outcome = context.client.place(
            cell, [BlockChoice(s.name, dict(s.properties)) for s in states]
        )
        if outcome == "refused":
            self._crew.look_around()
            if self.is_occupied(cell) or not holding.count(context, [item]):
                return False
            raise refusal(context, wanted, cell)
        if outcome == "placed":
            context.shared(lambda known: known.note_placed(context.dimension, wanted.name, cell))
        return outcome == "placed"

    @retry_after_reflex
    def adjust(self, cell: Position) -> bool:
        """Opens, shuts, sets or tills it, if it is within reach."""
        context, tool = self._context, self._site.target_at(cell).tool
        for _ in range(_MOST_CLICKS):
            if self._work_at(cell) != Work.ADJUST:
                return True
            if tool:
                carried = [name for name in context.client.state().inventory if name.endswith(tool)]
                holding.hold(context, holding.carried(context, carried or [f"wooden{tool}"]))
            if context.client.adjust(cell) != "placed":
                break
        return self._work_at(cell) != Work.ADJUST

    def pour(self, cell: Position) -> bool:
        with suppress(Failure):
            if using.use_bucket(self._context, self._site.target_at(cell).item, cell):
                self._count(cell)
                return True
        return False

    def lacks_lower_half(self, cell: Position) -> bool:
        """Of a double slab. That half can only be added from below."""
        is_double = self._site.target_at(cell).count > 1
        return is_double and self._context.client.block(cell).properties.get("type") == "top"

    def is_occupied(self, cell: Position) -> bool:
        return self._crew.is_near_someone(cell, 0.85, 1.85, 1.5)

    def prop_spots(self, cell: Position) -> list[Position]:
        """Where a block that is taken away again would give something to click."""
        supports = self._context.client.supports(cell, self.placement(cell).choices)
        # One underneath is the hardest to get at afterwards.
        sides = sorted(supports, key=lambda side: side is Direction.DOWN)
        return self._free([cell.step(side) for side in sides if not supports[side]])

    def props(self, cell: Position, spots: Sequence[Position]) -> list[Position]:
        """The shortest line of blocks from something solid to one of the spots."""
        lines, seen = [[spot] for spot in spots], {cell, *spots}
        dirt = [BlockChoice("dirt", {})]
        for _ in range(_MOST_PROPS):
            found = self._context.client.placeable([Placement(line[0], dirt) for line in lines])
            ready = [(w, one) for w, one in zip(found, lines, strict=True) if w != "unsupported"]
            if ready:
                return min(
                    ready, key=lambda pair: (self._takes_places(pair[1]), pair[0] != "here")
                )[1]
            longer = {line[0].step(side): line for line in lines for side in Direction}
            lines = [
                [end, *longer[end]] for end in self._free([c for c in longer if c not in seen])
            ]
            seen.update(longer)
        return []

    def _takes_places(self, line: Sequence[Position]) -> bool:
        return any(self._site.has(self._site.wanted, cell) for cell in line)

    def _count(self, cell: Position) -> None:
        index = self._site.index_of(cell)
        self.placed += not self.own_work[index]
        self.own_work[index] = True

    def _free(self, cells: Sequence[Position]) -> list[Position]:
        context = self._context
        return [
            block.position
            for block in context.client.blocks(cells)
            if is_free(block) and not protection.protection_of(context, block.position)
        ]

    def _work_at(self, cell: Position) -> Work:
        block = self._context.client.block(cell)
        return self._site.target_at(cell).work_at(block.name, as_text(block.properties))

    def _state_now(self, cell: Position) -> BlockState:
        """What to place today, where that is not yet what the layout shows."""
        target = self._site.target_at(cell)
        state = target.state
        if target.tool:
            return BlockState(target.item)
        if partner := self._partner(cell):
            other = self._context.client.block(partner)
            lone = state.having(type="single")
            return state if lone.matches(other.name, other.properties) else lone
        if self.takes_any_hinge and "hinge" in state.properties:
            return BlockState(
                state.name, {k: v for k, v in state.properties.items() if k != "hinge"}
            )
        return state

    def _partner(self, cell: Position) -> Position | None:
        state = self._site.target_at(cell).state
        has_facing = "facing" in state.properties
        return (
            other_half(Block(cell, state.name, properties=state.properties)) if has_facing else None
        )
