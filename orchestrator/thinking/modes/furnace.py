"""Furnace mode: what to load and what to take."""

from minefleet.actions.containers import FurnaceOperation, UseFurnace
from minefleet.thinking.policy import Visit

from .registry import container_mode


@container_mode("furnace", UseFurnace, FurnaceOperation)
def furnace_job(visit: Visit, operations: list[FurnaceOperation]) -> UseFurnace:
    """Taking more than the output holds means waiting for the smelting."""
    ready = (visit.data.get("output") or {}).get("count", 0)
    takes = [one for one in operations if not one.puts and one.slot in (None, "output")]
    wanted = sum(1 if take.count == "all" else take.count for take in takes)
    return UseFurnace(position=visit.position, operations=tuple(operations), wait=wanted > ready)
