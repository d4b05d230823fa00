"""The fleet file's limits on where a bot may break, place and open things."""

from minefleet.geometry import Position
from minefleet.results import Code

from ..body import Box
from ..failure import Failure
from ..work import Work


def protection_of(work: Work, cell: Position) -> Failure | None:
    for region in work.settings.protected:
        if region.holds(cell, work.dimension):
            where = f"the protected region {region.name}" if region.name else "a protected region"
            return Failure(
                Code.PROTECTED,
                f"{cell} lies in {where}, where nothing is broken or placed.",
                "Work outside it, or change `protected` in the fleet file.",
            )
    return None


def refuse_if_protected(work: Work, cell: Position) -> None:
    if failure := protection_of(work, cell):
        raise failure


def protected_boxes(work: Work) -> list[Box]:
    return [region.bounds for region in work.settings.protected if region.lies_in(work.dimension)]


def may_open(work: Work, cell: Position) -> bool:
    allowed = work.settings.containers
    return allowed is None or any(region.holds(cell, work.dimension) for region in allowed)
