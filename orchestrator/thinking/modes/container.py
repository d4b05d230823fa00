"""What chest and furnace mode share: one look, one decision, one job, and back to main."""

from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import Any, TypeVar

from minefleet.actions.base import Action
from minefleet.actions.containers import Operation
from minefleet.geometry import Position
from minefleet.results import Result
from minefleet.state import Mode
from minefleet.store.knowledge import Container
from minefleet.store.minds import Step
from minefleet.thinking.policy import Decision, Situation, Visit
from minefleet.validation import fold

from .. import setbacks
from ..situation import situation_of
from ..thinker import Pursuer
from . import deciding

_O = TypeVar("_O", bound=Operation)
_MODES: dict[str, Mode] = {"use_chest": "chest", "use_furnace": "furnace"}


def mode_for(step: Step) -> Mode | None:
    return _MODES.get(step.action["action_type"])


def note_look(pursuer: Pursuer, result: Result) -> None:
    position, dimension = Position(**result.parameters["position"]), pursuer.state.dimension
    first_sight = Container(
        block=pursuer.mind.mode,
        position=position,
        dimension=dimension,
        contents=result.data["contents"],
        seen_by=pursuer.bot,
        seen_at=datetime.now(UTC),
    )
    pursuer.stores.goals.note_start(pursuer.goal.id, {f"{dimension}{position}": first_sight})
    pursuer.keep(agenda=(), container=position, sight=result.data)


def visit(
    pursuer: Pursuer,
    ask: Callable[[Situation, Visit], Decision],
    kind: type[_O],
    job_for: Callable[[Visit, list[_O]], Action],
) -> None:
    mind, seen = pursuer.mind, situation_of(pursuer)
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
    if actions and (refusal := setbacks.refusal(pursuer, deciding.as_mapping(actions[0]))):
        actions, flaw = [], refusal
    steps = deciding.record(pursuer, mind.mode, decision, actions)
    pursuer.keep(agenda=tuple(steps), flaw=flaw, claims_done=decision.done)
    if not steps:
        setbacks.finish_turn(pursuer, None)
