"""Runs the actions of a decision as jobs, one at a time, up to the first failure."""

import time

from minefleet.results import Code, Result
from minefleet.store.minds import Step

from . import planning, setbacks, team
from .modes import container
from .thinker import Pursuer

_GRACE_SECONDS = 5
"""How long a job may run on once the goal seems reached. In the middle of a job the state may be
the client's guess, and the job may yet pack up its table."""
_ABSENCE_SECONDS = 5
_NOT_THE_BOTS_FAULT = (Code.DISCONNECTED, Code.NOT_CONNECTED, Code.WORKER_STOPPED)


def run_next(pursuer: Pursuer) -> None:
    step, *rest = pursuer.mind.agenda
    theirs = None if step.queued else _receivers_items(pursuer, step)
    if not step.queued:
        # After a crash at this point the id is sent again, and a known id queues nothing.
        pursuer.desk.fleet.submit(
            pursuer.bot, step.action, job_id=step.job_id, goal=pursuer.goal.id
        )
        agenda = (step.model_copy(update={"queued": True}), *rest)
        pursuer.keep(agenda=agenda, mode=container.mode_for(step) or pursuer.mind.mode)
    result = _await_result(pursuer, step)
    if result and result.data.get("given") and theirs is not None:
        # The receiver's own worker reports it a moment later. Until then it would seem undone.
        pursuer.rest(_GRACE_SECONDS, unless=lambda: _receivers_items(pursuer, step) != theirs)
    if result and result.success:
        _go_on(pursuer, step, result, rest)
    elif result and result.code not in _NOT_THE_BOTS_FAULT:
        setbacks.note_failure(pursuer, step, result)
    else:
        setbacks.drop_agenda(pursuer)
    if result and result.code == Code.DIED:
        team.give_back(pursuer)


def cancel(pursuer: Pursuer) -> None:
    jobs = pursuer.stores.jobs
    for step in pursuer.mind.agenda[:1]:
        if record := jobs.get(step.job_id):
            jobs.cancel(record.order)


def _receivers_items(pursuer: Pursuer, step: Step) -> dict[str, int] | None:
    name = step.action["to"].lower() if step.action["action_type"] == "give_item" else None
    receiver = next((bot for bot in pursuer.goal.brains if bot.lower() == name), None)
    state = pursuer.stores.memory.state(receiver) if receiver else None
    return state.inventory if state else None


def _go_on(pursuer: Pursuer, step: Step, result: Result, rest: list[Step]) -> None:
    if container.mode_for(step) and not step.action.get("operations"):
        container.note_look(pursuer, result)
    elif rest:
        pursuer.keep(agenda=tuple(rest), setbacks=setbacks.cleared(pursuer, step))
    else:
        setbacks.finish_turn(pursuer, step)


def _await_result(pursuer: Pursuer, step: Step) -> Result | None:
    """None if the job's record has expired while no orchestrator ran."""
    jobs = pursuer.stores.jobs
    reviewed = seen = unreached = time.monotonic()
    poll = pursuer.desk.poll_seconds
    while record := jobs.get_when_ended(step.job_id, 2 * poll):
        pursuer.check()
        if record.result.status.final:
            return record.result
        poll = pursuer.desk.poll_seconds
        if (now := time.monotonic()) - reviewed < max(2 * team.pace(pursuer.goal), 4 * poll):
            continue
        reviewed = now
        if pursuer.stores.roster.status(pursuer.bot).online:
            seen = now
        elif not jobs.settle(record) and now - seen > _ABSENCE_SECONDS:
            # When the bot is back its task may be another's, so the job must not be waiting.
            jobs.cancel(record.order)
            return None
        if not planning.measure(pursuer):
            unreached = now
        elif now - unreached > _GRACE_SECONDS:
            planning.review(pursuer)
    return None
