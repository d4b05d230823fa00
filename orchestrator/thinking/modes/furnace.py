"""Furnace mode: what to load and what to take."""

from minefleet.actions.containers import FurnaceOperation, UseFurnace
from minefleet.thinking.policy import Visit

from ..policies import Adviser
from ..thinker import Pursuer
from . import container


def decide(pursuer: Pursuer, adviser: Adviser) -> None:
    container.visit(
        pursuer,
        lambda seen, visit: adviser.decide(lambda policy: policy.furnace(seen, visit)),
        FurnaceOperation,
        _job,
    )


def _job(visit: Visit, operations: list[FurnaceOperation]) -> UseFurnace:
    """Taking more than the output holds means waiting for the smelting."""
    ready = (visit.data.get("output") or {}).get("count", 0)
    takes = [one for one in operations if not one.puts and one.slot in (None, "output")]
    wanted = sum(1 if take.count == "all" else take.count for take in takes)
    return UseFurnace(position=visit.position, operations=tuple(operations), wait=wanted > ready)
