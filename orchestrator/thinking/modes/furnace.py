"""Furnace mode: what to load and what to take."""

from minefleet.actions.containers import FurnaceOperation, UseFurnace
from minefleet.thinking.policy import Visit

from ..agent import GoalAgent
from ..policies.runner import PolicyRunner
from . import container


def decide(agent: GoalAgent, policy_runner: PolicyRunner) -> None:
    container.visit(
        agent,
        lambda seen, visit: policy_runner.decide(lambda policy: policy.furnace(seen, visit)),
        FurnaceOperation,
        _job,
    )


def _job(visit: Visit, operations: list[FurnaceOperation]) -> UseFurnace:
    """Taking more than the output holds means waiting for the smelting."""
    ready = (visit.data.get("output") or {}).get("count", 0)
    takes = [one for one in operations if not one.puts and one.slot in (None, "output")]
    wanted = sum(1 if take.count == "all" else take.count for take in takes)
    return UseFurnace(position=visit.position, operations=tuple(operations), wait=wanted > ready)
