"""The fleet file's limits on where a bot may break, place and open things."""

from minefleet.models.geometry import Position
from minefleet.plugins import Code, Failure

from ..bot.wire.routing import Box
from ..context import JobContext


def protection_of(context: JobContext, cell: Position) -> Failure | None:
    for region in context.settings.protected:
        if region.holds(cell, context.dimension):
            where = f"the protected region {region.name}" if region.name else "a protected region"
            return Failure(
                Code.PROTECTED,
                f"{cell} lies in {where}, where nothing is broken or placed.",
                "Work outside it, or change `protected` in the fleet file.",
            )
    for box in context.needs.spared_boxes:
        if all(low <= at <= high for at, (low, high) in zip(cell.xyz, box, strict=True)):
            return Failure(Code.PROTECTED, f"{cell} lies in the building site.", "Work outside it.")
    return None


def refuse_if_protected(context: JobContext, cell: Position) -> None:
    if failure := protection_of(context, cell):
        raise failure


def refuse_if_any_protected(context: JobContext, box: Box) -> None:
    for bounds in protected_boxes(context):
        shared = [(max(a[0], b[0]), min(a[1], b[1])) for a, b in zip(box, bounds, strict=True)]
        if all(low <= high for low, high in shared):
            x, y, z = (low for low, _ in shared)
            refuse_if_protected(context, Position(x=x, y=y, z=z))


def protected_boxes(context: JobContext) -> list[Box]:
    regions = (one for one in context.settings.protected if one.lies_in(context.dimension))
    return [*(region.bounds for region in regions), *context.needs.spared_boxes]


def may_open(context: JobContext, cell: Position) -> bool:
    allowed = context.settings.containers
    return allowed is None or any(region.holds(cell, context.dimension) for region in allowed)
