"""What every mode does with a decision: stores it, and checks its actions before any runs."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from minefleet.actions.base import Action, describe
from minefleet.errors import BadInput
from minefleet.game.action_names import is_known, require_known_names
from minefleet.game.names import Names, UnknownName
from minefleet.jobfile import new_job_id
from minefleet.models.validation import Input
from minefleet.store.loop_states import PlannedJob
from minefleet.store.memory import Kind
from minefleet.thinking.policy import Decision

from ..agent import Agent

_T = TypeVar("_T")
MAX_ACTIONS = 32
"""In one decision. A longer list is cut there."""
_LONGEST_THOUGHT = 8000


def up_to_first_flaw(
    given: Sequence[Any], read: Callable[[Any], _T]
) -> tuple[list[_T], str | None]:
    accepted: list[_T] = []
    for entry in given[:MAX_ACTIONS]:
        try:
            accepted.append(read(entry))
        except BadInput as flaw:
            return accepted, str(flaw)
    is_cut = len(given) > MAX_ACTIONS
    return accepted, f"Only {MAX_ACTIONS} actions of one reply are run." if is_cut else None


def check_names(action: Input, names: Names) -> None:
    """Refuses only a name that means nothing at all. Whether it suits is the worker's to judge."""
    try:
        require_known_names(action, names)
    except UnknownName as unknown:
        if not any(is_known(lookup, unknown.text) for lookup in (names.items, names.blocks)):
            raise


def as_mapping(action: Action) -> dict[str, Any]:
    return {"action_type": action.action_type, **action.parameters()}


def record(
    agent: Agent, mode: str, decision: Decision, actions: Sequence[Action]
) -> list[PlannedJob]:
    """Writes the thought and the decision into the memory, and gives each action its job's id."""
    parent = agent.last_traceparent if decision.call_id else None
    steps = [
        PlannedJob(job_id=new_job_id(), action=as_mapping(action), traceparent=parent)
        for action in actions
    ]
    if thought := str(decision.thinking).strip()[:_LONGEST_THOUGHT]:
        agent.remember(Kind.THOUGHT, thought, mode=mode)
    try:
        if decision.notes:
            agent.stores.notes.edit(agent.bot, decision.notes)
    except BadInput as error:
        agent.note("rejected", str(error))
    flags = [flag for flag in ("done", "replan", "give_up") if getattr(decision, flag)]
    words = [describe(action.action_type, action.parameters()) for action in actions] + flags
    agent.remember(
        Kind.DECISION,
        "; ".join(words) or "nothing",
        mode=mode,
        actions=[step.action for step in steps],
        job_ids=[step.job_id for step in steps],
        call_id=decision.call_id,
    )
    return steps
