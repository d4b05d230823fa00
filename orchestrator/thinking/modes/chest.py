"""Chest mode: what to store and what to take."""

from minefleet.actions.containers import Operation, UseChest

from ..policies import Adviser
from ..thinker import Pursuer
from . import container


def decide(pursuer: Pursuer, adviser: Adviser) -> None:
    container.visit(
        pursuer,
        lambda seen, visit: adviser.decide(lambda policy: policy.chest(seen, visit)),
        Operation,
        lambda visit, operations: UseChest(position=visit.position, operations=tuple(operations)),
    )
