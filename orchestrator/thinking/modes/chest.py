"""Chest mode: what to store and what to take."""

from minefleet.actions.containers import Operation, UseChest
from minefleet.thinking.policy import Visit

from .registry import container_mode


@container_mode("chest", UseChest, Operation)
def chest_job(visit: Visit, operations: list[Operation]) -> UseChest:
    return UseChest(position=visit.position, operations=tuple(operations))
