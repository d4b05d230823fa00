"""Checks the cell that a block is to go into, and says why it does not fit."""

from minefleet.game.block_states import BlockState, as_text
from minefleet.game.blocks import is_replaceable, is_water
from minefleet.game.placement import missing_ground, needs_floor, wall_form
from minefleet.models.geometry import SIDES, Direction, Position
from minefleet.plugins import Code, Failure

from ...bot.wire import Block
from ...context import JobContext
from .. import protection

_ELSEWHERE = "Mine it first, or choose another place."
_BUILD_LIMITS = (256, 320)
"""In the Nether, the End and old versions, and in the overworld."""


def _turned(side: Direction, quarters: int) -> Direction:
    return SIDES[(SIDES.index(side) + quarters) % 4]


def _word(side: Direction) -> str:
    return side.name.lower()


def is_free(block: Block) -> bool:
    is_deep_snow = block.name == "snow" and str(block.properties.get("layers", 1)) != "1"
    return is_replaceable(block.name) and not is_deep_snow


def is_half_of(block: Block, wanted: BlockState) -> bool:
    """Whether it is a slab that one more would make the wanted double one."""
    is_double = wanted.properties.get("type") == "double"
    return is_double and block.name == wanted.name and block.properties["type"] != "double"


class PlacementSite:
    def __init__(self, context: JobContext, cell: Position) -> None:
        self._context = context
        self._cell = cell
        upper = [cell.offset(dy=1).step(side) for side in SIDES]
        lower = [cell.offset(dy=-1).step(side) for side in SIDES]
        cells = [cell, *(cell.step(side) for side in Direction), *upper, *lower]
        self._blocks = dict(zip(cells, context.client.blocks(cells), strict=True))
        self.present = self._blocks[cell]

    def beside(self, side: Direction, up: int = 0) -> Block:
        return self._blocks[self._cell.step(side).offset(dy=up)]

    def choices(self, wanted: BlockState) -> list[BlockState]:
        """The states that fit here and satisfy `wanted`, the best first. Raises if none does."""
        if is_half_of(self.present, wanted):
            return [wanted]
        if not is_free(self.present):
            raise taken(self.present)
        if not any(self.beside(side).solid for side in Direction):
            message = (
                f"No solid block touches {self._cell}, so there is nothing to place it against."
            )
            raise _place_error(message, "Build up to it from a solid block.")
        registry = self._context.registry
        if not registry.block_properties:
            # Before 1.13, a name says too little about how a block is placed.
            return [BlockState("")]
        known = registry.properties_of(wanted.name)
        self._require_ground(wanted)
        self._require_wetness(wanted)
        if "half" in known and "upper" in known["half"].values:
            self._require_room(wanted, self.beside(Direction.UP))
        if "part" in known:
            return self._beds(wanted)
        if "hinge" in known:
            return self._doors(wanted)
        if wanted.properties.get("type") in ("left", "right"):
            return self._joined_chests(wanted)
        if wanted.name.endswith("_slab") and "type" not in wanted.properties:
            return [wanted.having(type="bottom"), wanted.having(type="top")]
        on_wall = wall_form(wanted.name, registry)
        if on_wall and wanted.properties.keys() <= registry.properties_of(on_wall).keys():
            return [wanted, BlockState(on_wall, wanted.properties)]
        return [wanted]

    def _require_ground(self, wanted: BlockState) -> None:
        ground = self.beside(Direction.DOWN)
        needed = missing_ground(wanted.name, ground.name)
        if not needed and needs_floor(wanted.name) and is_replaceable(ground.name):
            needed = "a solid block"
        if needed:
            message = f"{wanted.name} must stand on {needed}, but there is {ground}."
            raise _place_error(message, "Change the ground first, or choose another place.")

    def _require_wetness(self, wanted: BlockState) -> None:
        there = self.present
        is_source = is_water(there.name) and there.is_source
        if wanted.properties.get("waterlogged") == str(not is_source).lower():
            message = f"{wanted} cannot be placed into {there}."
            raise _place_error(
                message, "A block is waterlogged only if it replaces a water source."
            )

    def _require_room(self, wanted: BlockState, second: Block) -> None:
        protection.refuse_if_protected(self._context, second.position)
        if not is_free(second):
            raise _place_error(f"{wanted} takes two blocks, but there is {second}.", _ELSEWHERE)

    def _beds(self, wanted: BlockState) -> list[BlockState]:
        if facing := wanted.properties.get("facing"):
            self._require_room(wanted, self.beside(Direction(facing)))
            return [wanted]
        free = [side for side in SIDES if is_free(self.beside(side))]
        if not free:
            message = f"{wanted} takes two blocks, but no block beside {self._cell} is free."
            raise _place_error(message, "Clear one of them, or choose another place.")
        sides = [s for s in free if not protection.protection_of(self._context, self._cell.step(s))]
        if not sides:
            protection.refuse_if_protected(self._context, self._cell.step(free[0]))
        floored = [side for side in sides if self.beside(side, -1).solid]
        return [wanted.having(facing=_word(side)) for side in floored or sides]

    def _doors(self, wanted: BlockState) -> list[BlockState]:
        def jambs(side: Direction) -> int:
            return sum(self.beside(_turned(side, by)).solid for by in (1, -1))

        if facing := wanted.properties.get("facing"):
            sides = [Direction(facing)]
        else:
            # In a wall, a door that is shut lies along the wall.
            sides = [side for side in SIDES if jambs(side) == max(map(jambs, SIDES))]
        hinge = wanted.properties.get("hinge")
        fitting = [s for s in sides if not hinge or self._forced_hinge(s) in (None, hinge)]
        if not fitting:
            forced = self._forced_hinge(sides[0])
            message = f"The blocks beside {self._cell} would give the door hinge={forced}."
            raise _place_error(
                message, "Leave out the hinge, or place the door before its neighbours."
            )
        return [wanted.having(facing=_word(side)) for side in fitting]

    def _forced_hinge(self, facing: Direction) -> str | None:
        def weigh(side: Direction) -> tuple[int, bool]:
            low, high = self.beside(side), self.beside(side, 1)
            is_door = low.name.endswith("_door") and low.properties["half"] == "lower"
            return low.full + high.full, is_door

        left_wall, left_door = weigh(_turned(facing, -1))
        right_wall, right_door = weigh(_turned(facing, 1))
        if right_wall > left_wall or left_door > right_door:
            return "right"
        return "left" if left_wall > right_wall or right_door > left_door else None

    def _joined_chests(self, wanted: BlockState) -> list[BlockState]:
        quarters = 1 if wanted.properties["type"] == "left" else -1
        found = []
        for side in SIDES:
            partner, facing = self.beside(_turned(side, quarters)), _word(side)
            lone = BlockState(wanted.name, {"facing": facing, "type": "single"})
            is_asked = wanted.properties.get("facing", facing) == facing
            if is_asked and lone.matches(partner.name, partner.properties):
                found.append(wanted.having(facing=facing))
        if not found:
            raise _place_error(
                f"{wanted} is half of a double chest, but there is no single one for it to join.",
                "Place the other half first, with the same facing and no type. "
                "The left half of a chest that faces north is its western one.",
            )
        return found


def taken(block: Block) -> Failure:
    return _place_error(f"There is already {block}.", _ELSEWHERE)


def refusal(context: JobContext, wanted: BlockState, cell: Position) -> Failure:
    """Why the server may have placed nothing."""
    mode = context.client.state().game_mode
    there, ground = context.client.blocks([cell, cell.offset(dy=-1)])
    if not is_free(there) and not is_half_of(there, wanted):
        return taken(there)
    reach = 1.0 if "half" in context.registry.properties_of(wanted.name) else 0.0
    others = [
        entity
        for entity in context.client.entities()
        if entity.name != "item"
        and max(abs(entity.position.x - cell.foot.x), abs(entity.position.z - cell.foot.z)) < 1.2
        and -2 < entity.position.y - cell.y < 1 + reach
    ]
    if mode in ("adventure", "spectator"):
        advice = f"The bot is in {mode} mode. Put it in survival."
    elif cell.y in _BUILD_LIMITS:
        advice = "That is probably above the highest block that the world can hold."
    elif others:
        nearest = min(others, key=lambda entity: entity.position.distance_to(cell.foot))
        advice = f"{nearest.name} is in the way. Try again when the place is free."
    elif needs_floor(wanted.name) and not ground.full:
        advice = f"It needs a floor with a whole top, which {ground.name} does not have."
    elif wanted.name in ("sugar_cane", "cactus"):
        advice = "Sugar cane needs water beside its ground, and a cactus needs air on every side."
    elif context.registry.blocks[wanted.name].solid:
        advice = "The place may lie under spawn protection or in someone's claim."
    else:
        advice = (
            f"It may need other ground than {ground.name}, or the server may protect the place."
        )
    return _place_error(f"The server refused to place {wanted} at {cell}.", advice)


def shown_as(block: Block, wanted: BlockState) -> BlockState:
    """The block with those of its properties that were asked about."""
    shown = as_text(block.properties)
    return BlockState(block.name, {key: shown[key] for key in wanted.properties if key in shown})


def _place_error(message: str, suggestion: str) -> Failure:
    return Failure(Code.PLACE_ERROR, message, suggestion)
