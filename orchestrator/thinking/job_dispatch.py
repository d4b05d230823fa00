"""Runs the actions of a decision as jobs, one at a time, up to the first failure."""

import time

from minefleet import tracing
from minefleet.models.results import Code, Result
from minefleet.store.loop_states import PlannedJob

from . import planning, skills, team, turns
from .agent import GoalAgent
from .modes import container
from .modes.registry import mode_opened_by

_GRACE_SECONDS = 5
"""How long a job may run on once the goal seems reached. In the middle of a job the state may be
the client's guess, and the job may yet pack up its table."""
_ABSENCE_SECONDS = 5
_STOPPING_SECONDS = 1
_NOT_THE_BOTS_FAULT = (Code.DISCONNECTED, Code.NOT_CONNECTED, Code.WORKER_STOPPED)


def run_next(agent: GoalAgent) -> None:
    step, *rest = agent.loop_state.agenda
    theirs = None if step.queued else _receivers_items(agent, step)
    if not step.queued:
        # After a crash at this point the id is sent again, and a known id queues nothing.
        agent.context.fleet.submit(
            agent.bot,
            skills.as_job(agent, step.action),
            job_id=step.job_id,
            goal=agent.goal.id,
            traceparent=step.traceparent or tracing.process_parent(),
        )
        agenda = (step.but(queued=True), *rest)
        mode = mode_opened_by(step.action["action_type"])
        agent.keep(agenda=agenda, mode=mode.name if mode else agent.loop_state.mode)
    result = _await_result(agent, step)
    if result:
        skills.note_result(agent, step.action, result)
    if result and result.code == Code.CANCELLED:
        # `stop` ends the job first, and the goal a moment later. No model must be asked in between.
        agent.rest(_STOPPING_SECONDS)
    if result and result.data.get("given") and theirs is not None:
        # The receiver's own worker reports it a moment later. Until then it would seem undone.
        agent.rest(_GRACE_SECONDS, unless=lambda: _receivers_items(agent, step) != theirs)
    if result and result.success:
        _go_on(agent, step, result, rest)
    elif result and result.code not in _NOT_THE_BOTS_FAULT:
        turns.note_failure(agent, step, result)
    else:
        turns.drop_agenda(agent)
    if result and result.code == Code.DIED:
        team.give_back(agent)


def cancel(agent: GoalAgent) -> None:
    jobs = agent.stores.jobs
    for step in agent.loop_state.agenda[:1]:
        if record := jobs.get(step.job_id):
            jobs.cancel(record.order)


def _receivers_items(agent: GoalAgent, step: PlannedJob) -> dict[str, int] | None:
    name = step.action["to"].lower() if step.action["action_type"] == "give_item" else None
    receiver = next((bot for bot in agent.goal.brains if bot.lower() == name), None)
    state = agent.stores.memory.state(receiver) if receiver else None
    return state.inventory if state else None


def _go_on(agent: GoalAgent, step: PlannedJob, result: Result, rest: list[PlannedJob]) -> None:
    if mode_opened_by(step.action["action_type"]) and not step.action.get("operations"):
        container.note_look(agent, result)
    elif rest:
        agent.keep(agenda=tuple(rest), setbacks=turns.cleared(agent, step))
    else:
        turns.finish_turn(agent, step)


def _await_result(agent: GoalAgent, step: PlannedJob) -> Result | None:
    """None if the job's record has expired while no orchestrator ran."""
    jobs = agent.stores.jobs
    reviewed = seen = unreached = time.monotonic()
    poll = agent.context.poll_seconds
    while record := jobs.get_when_ended(step.job_id, 2 * poll):
        agent.check()
        if record.result.status.final:
            return record.result
        poll = agent.context.poll_seconds
        if (now := time.monotonic()) - reviewed < max(2 * team.pace(agent.goal), 4 * poll):
            continue
        reviewed = now
        if agent.stores.roster.status(agent.bot).online:
            seen = now
        elif not jobs.settle(record) and now - seen > _ABSENCE_SECONDS:
            # When the bot is back its task may be another's, so the job must not be waiting.
            jobs.cancel(record.order)
            return None
        if not planning.measure(agent):
            unreached = now
        elif now - unreached > _GRACE_SECONDS:
            planning.review(agent)
    return None
