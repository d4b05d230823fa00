"""One bot's pursuit of one goal. Each step is stored, so any orchestrator can take the next."""

import logging
import time
from contextlib import closing, suppress

from redis import RedisError

from minefleet.actions.general import Chat
from minefleet.errors import BadInput, FleetUnavailable
from minefleet.models.goals import GoalOutcome
from minefleet.store.loop_states import LoopState

from . import helping, job_dispatch, planning, team
from .agent import GoalAgent
from .exits import GoalCancelled, GoalEnded, GoalHandedOver
from .modes import combat, container, main
from .modes.registry import container_modes
from .policies.runner import PolicyRunner
from .privacy import goal_for

log = logging.getLogger("minefleet.thinking")

ABSENCE_SECONDS = 300
"""How long a bot may be out of the game before it drops out of its goal."""


def run(agent: GoalAgent) -> None:
    try:
        _pursue(agent)
    except GoalEnded as over:
        _end(agent, over)
    except GoalCancelled:
        pass
    except (GoalHandedOver, RedisError, FleetUnavailable):
        raise
    except BadInput as error:
        _end(agent, GoalEnded(GoalOutcome.BAD_SETUP, str(error)))
    except Exception as error:
        log.exception("The thinking of %s failed", agent.bot)
        message = f"Internal error in minefleet: {error!r}"
        _end(agent, GoalEnded(GoalOutcome.INTERNAL_ERROR, message))
    _finish(agent)


def _pursue(agent: GoalAgent) -> None:
    _take_up(agent)
    with closing(PolicyRunner(agent)) as policy_runner:
        while True:
            agent.check()
            if agent.loop_state.agenda:
                job_dispatch.run_next(agent)
            elif not _await_bot(agent):
                continue
            elif mode := container_modes().get(agent.loop_state.mode):
                container.decide(agent, policy_runner, mode)
            else:
                _take_turn(agent, policy_runner)


def _take_turn(agent: GoalAgent, policy_runner: PolicyRunner) -> None:
    planning.review(agent)
    task = agent.loop_state.task
    if agent.goal.plan.wanted:
        main.check_turns(agent)
        planning.make_plan(agent, policy_runner)
        return
    has_work = team.find_work(agent)
    if helping.join_work(agent):
        return
    if has_work:
        main.decide(agent, policy_runner)
    elif agent.loop_state.task == task:
        agent.wait(team.pace(agent.goal))


def _take_up(agent: GoalAgent) -> None:
    """Resumes the stored loop state if it belongs to this goal, and otherwise starts a new one."""
    goal = agent.goal
    if agent.loop_state.goal_id != goal.id:
        job_dispatch.cancel(agent)
        source = f" from {goal.given_by}" if goal.given_by else ""
        agent.note("goal", f"New goal{source}: {goal_for(agent.bot, goal).text}")
        agent.keep(**dict(LoopState(goal_id=goal.id)))
    _await_bot(agent)
    planning.begin(agent)


def _await_bot(agent: GoalAgent) -> bool:
    """Waits until the bot is in the game and out of danger. False if it had to wait."""
    stores, since, was_ready = agent.stores, time.monotonic(), True
    while not ((status := stores.roster.status(agent.bot)).online and stores.game(agent.bot)):
        if status.phase == "gave_up" or time.monotonic() - since > ABSENCE_SECONDS:
            message = f"{agent.bot} is out of the game. {status.reason}".strip()
            raise GoalEnded(GoalOutcome.BOT_LOST, message, alone=True)
        agent.rest()
        was_ready = False
    return combat.await_reflexes(agent) and was_ready


def _end(agent: GoalAgent, over: GoalEnded) -> None:
    goals, goal_id = agent.stores.goals, agent.goal.id
    if over.alone:
        ended = goals.leave(goal_id, agent.bot, over.ending)
    else:
        ended = goals.end(goal_id, over.ending)
    agent.goal = ended or agent.goal


def _finish(agent: GoalAgent) -> None:
    goal = agent.goal
    job_dispatch.cancel(agent)
    if ending := goal.left.get(agent.bot) or goal.ending:
        agent.note("goal_ended", f"The goal has ended ({ending.outcome}). {ending.message}")
        tells_owner = agent.bot == next(iter(goal.brains))
        if goal.given_by and tells_owner and ending.blame != "user":
            # A provider's error can name hosts and accounts, which are not for the whole server.
            words = ending.message if ending.blame in (None, "policy") else "Something broke."
            message = f"{goal.given_by}: {words}"[:250]
            # The bot may have been removed from the fleet.
            with suppress(BadInput):
                agent.context.fleet.submit(agent.bot, Chat(message=message))
    agent.keep(**dict(LoopState()))
