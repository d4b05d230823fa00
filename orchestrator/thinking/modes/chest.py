"""Chest mode: what to store and what to take."""

from minefleet.actions.containers import Operation, UseChest

from ..agent import GoalAgent
from ..policies.runner import PolicyRunner
from . import container


def decide(agent: GoalAgent, policy_runner: PolicyRunner) -> None:
    container.visit(
        agent,
        lambda seen, visit: policy_runner.decide(lambda policy: policy.chest(seen, visit)),
        Operation,
        lambda visit, operations: UseChest(position=visit.position, operations=tuple(operations)),
    )
