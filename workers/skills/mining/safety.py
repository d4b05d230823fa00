"""The six checks before a block is broken. They are pure: `Site` holds all that they know."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from minefleet.game.blocks import falls, is_fluid, is_lava
from minefleet.game.facts import HALF_WIDTH
from minefleet.game.registry import BlockType
from minefleet.game.tools import best_tool, lowest_tool, yields_drop
from minefleet.models.geometry import SIDES, Direction, Point
from minefleet.plugins import Code, Failure

from ...bot.wire import Block

HIGHEST_FALL = 3


@dataclass(frozen=True)
class Stance:
    """Where the bot is when it digs."""

    feet: Point
    in_water: bool = False
    has_other_footing: bool = False
    """The block under its middle is solid, and is not the target."""


@dataclass(frozen=True)
class Site:
    target: Block
    kind: BlockType
    neighbours: Mapping[Direction, Block]
    below: Sequence[Block]
    """The cells under the target, downwards, at least HIGHEST_FALL of them."""
    carried: Collection[str]
    stance: Stance | None
    """None while it is not known from where the bot would dig."""
    visible: bool = True

    @property
    def is_underfoot(self) -> bool:
        if self.stance is None or self.stance.has_other_footing:
            return False
        feet, middle = self.stance.feet, self.target.position.foot
        overlaps = max(abs(feet.x - middle.x), abs(feet.z - middle.z)) < 0.5 + HALF_WIDTH
        return overlaps and 0 < feet.y - middle.y < 1.6

    @property
    def inlets(self) -> list[Block]:
        """The neighbours from which a fluid would flow in."""
        return [self.neighbours[side] for side in (Direction.UP, *SIDES)]


Objection = tuple[str, str] | None
"""A reason and a suggestion."""


def _fluid(site: Site) -> Objection:
    target, stance = site.target, site.stance
    if is_fluid(target.name) and not site.kind.breakable:
        return f"{target} is a fluid, which cannot be mined.", "Mine a solid block instead."
    if lava := next((block for block in site.inlets if is_lava(block.name)), None):
        return (
            f"Breaking {target} would let in the {lava}.",
            "Replace the lava with a block first, or mine elsewhere.",
        )
    water = next((block for block in (target, *site.inlets) if block.water), None)
    is_downhill = stance and (stance.feet.y < target.position.y + 0.5 or site.is_underfoot)
    if water and stance and is_downhill and not stance.in_water:
        return (
            f"Breaking {target} would let the water at {water.position} onto the bot.",
            "Replace the water with a block first, or mine it from above.",
        )
    return None


def _unbreakable(site: Site) -> Objection:
    if site.kind.breakable:
        return None
    return f"{site.target} cannot be broken.", "Go around it, or mine another block."


def _falling(site: Site) -> Objection:
    above = site.neighbours[Direction.UP]
    if not falls(above.name):
        return None
    return (
        f"The {above.name} on top of {site.target} would fall.",
        f"Mine the {above} first, working from the top down.",
    )


class MissingTool(Failure):
    def __init__(self, kind: BlockType) -> None:
        self.kind, tool = kind, lowest_tool(kind)
        message = f"Nothing carried makes {kind.name} drop anything: it needs {tool} or better."
        advice = f"Get one first, for example with `obtain item={tool}`."
        super().__init__(Code.SAFETY_CHECK_FAILED, message, advice, check="tool")


def _tool(site: Site) -> Objection:
    if yields_drop(site.kind, best_tool(site.kind, site.carried)):
        return None
    failure = MissingTool(site.kind)
    return failure.message, failure.suggestion or ""


def _visibility(site: Site) -> Objection:
    if site.visible:
        return None
    return (
        f"No face of the block at {site.target.position} can be seen from where the bot can go.",
        "Dig towards it with mine_in_direction, or pass force to tunnel there.",
    )


def _drop(site: Site) -> Objection:
    if not site.is_underfoot:
        return None
    suggestion = "Step off it first, and mine it from the side."
    for block in site.below[:HIGHEST_FALL]:
        if is_lava(block.name):
            return f"The bot stands on {site.target}, above lava.", suggestion
        if block.solid or block.water:
            return None
    fall = f"a fall of over {HIGHEST_FALL} blocks"
    return f"The bot stands on {site.target}, above {fall}.", suggestion


CHECKS: Mapping[str, Callable[[Site], Objection]] = {
    "fluid": _fluid,
    "unbreakable": _unbreakable,
    "falling": _falling,
    "tool": _tool,
    "visibility": _visibility,
    "drop": _drop,
}


def refusal(site: Site, *, force: bool = False, waived: Collection[str] = ()) -> Failure | None:
    """The first check that refuses. `force` leaves only what no player could do."""
    if force and site.kind.breakable:
        return None
    names = [name for name in CHECKS if name not in waived]
    if force:
        names = ["fluid" if is_fluid(site.target.name) else "unbreakable"]
    for name in names:
        if objection := CHECKS[name](site):
            failure = Failure(Code.SAFETY_CHECK_FAILED, *objection, check=name)
            return MissingTool(site.kind) if name == "tool" else failure
    return None
