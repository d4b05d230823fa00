"""What the modes of containers share: one look, one decision, one job, and back to main."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from minefleet.actions.containers import Operation
from minefleet.models.geometry import Position
from minefleet.models.results import Result
from minefleet.models.validation import fold
from minefleet.store.knowledge import Container
from minefleet.thinking.policy import Visit

from .. import turns
from ..agent import GoalAgent
from ..policies.runner import PolicyRunner
from ..situation import situation_of
from . import decisions
from .registry import ContainerMode


def note_look(agent: GoalAgent, result: Result) -> None:
    position, dimension = Position(**result.parameters["position"]), agent.state.dimension
    first_sight = Container(
        block=agent.loop_state.mode,
        position=position,
        dimension=dimension,
        contents=result.data["contents"],
        seen_by=agent.bot,
        seen_at=datetime.now(UTC),
    )
    agent.stores.goals.note_start(agent.goal.id, {f"{dimension}{position}": first_sight})
    agent.keep(agenda=(), container=position, sight=result.data)


def decide(agent: GoalAgent, policy_runner: PolicyRunner, mode: ContainerMode) -> None:
    loop_state, seen = agent.loop_state, situation_of(agent)
    assert loop_state.container and loop_state.sight
    here = Visit(loop_state.container, loop_state.sight["contents"], loop_state.sight)
    decision = policy_runner.at_container(mode.name, seen, here)

    def read(entry: Any) -> Operation:
        entry = entry.model_dump() if isinstance(entry, Operation) else entry
        if isinstance(entry, Mapping):
            entry = {key: value for key, value in entry.items() if fold(key) != "intention"}
        operation = mode.operation.read(entry, f"At a {mode.name}, an action")
        decisions.check_names(operation, seen.names)
        return operation

    operations, flaw = decisions.up_to_first_flaw(decision.actions, read)
    actions = [mode.job(here, operations)] if operations else []
    if actions and (refusal := turns.refusal(agent, decisions.as_mapping(actions[0]))):
        actions, flaw = [], refusal
    steps = decisions.record(agent, mode.name, decision, actions)
    agent.keep(agenda=tuple(steps), flaw=flaw, claims_done=decision.done)
    if not steps:
        turns.finish_turn(agent, None)
