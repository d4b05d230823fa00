"""What chest and furnace mode share: one look, one decision, one job, and back to main."""

from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import Any, TypeVar

from minefleet.actions.base import Action
from minefleet.actions.containers import Operation
from minefleet.models.geometry import Position
from minefleet.models.results import Result
from minefleet.models.state import Mode
from minefleet.models.validation import fold
from minefleet.store.knowledge import Container
from minefleet.store.loop_states import PlannedJob
from minefleet.thinking.policy import Decision, Situation, Visit

from .. import turns
from ..agent import GoalAgent
from ..situation import situation_of
from . import deciding

_O = TypeVar("_O", bound=Operation)
_MODES: dict[str, Mode] = {"use_chest": "chest", "use_furnace": "furnace"}


def mode_for(step: PlannedJob) -> Mode | None:
    return _MODES.get(step.action["action_type"])


def note_look(agent: GoalAgent, result: Result) -> None:
    position, dimension = Position(**result.parameters["position"]), agent.state.dimension
    first_sight = Container(
        block=agent.mind.mode,
        position=position,
        dimension=dimension,
        contents=result.data["contents"],
        seen_by=agent.bot,
        seen_at=datetime.now(UTC),
    )
    agent.stores.goals.note_start(agent.goal.id, {f"{dimension}{position}": first_sight})
    agent.keep(agenda=(), container=position, sight=result.data)


def visit(
    agent: GoalAgent,
    ask: Callable[[Situation, Visit], Decision],
    kind: type[_O],
    job_for: Callable[[Visit, list[_O]], Action],
) -> None:
    mind, seen = agent.mind, situation_of(agent)
    assert mind.container and mind.sight
    here = Visit(mind.container, mind.sight["contents"], mind.sight)
    decision = ask(seen, here)

    def read(entry: Any) -> _O:
        entry = entry.model_dump() if isinstance(entry, Operation) else entry
        if isinstance(entry, Mapping):
            entry = {key: value for key, value in entry.items() if fold(key) != "intention"}
        operation = kind.read(entry, f"At a {mind.mode}, an action")
        deciding.check_names(operation, seen.names)
        return operation

    operations, flaw = deciding.up_to_first_flaw(decision.actions, read)
    actions = [job_for(here, operations)] if operations else []
    if actions and (refusal := turns.refusal(agent, deciding.as_mapping(actions[0]))):
        actions, flaw = [], refusal
    steps = deciding.record(agent, mind.mode, decision, actions)
    agent.keep(agenda=tuple(steps), flaw=flaw, claims_done=decision.done)
    if not steps:
        turns.finish_turn(agent, None)
