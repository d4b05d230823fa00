"""Ends a turn, notices a bot that goes round in circles, and keeps what was learned."""

import hashlib
import re
from collections.abc import Mapping
from typing import Any

from minefleet.actions.base import describe
from minefleet.models.goals import Goal
from minefleet.models.results import Result
from minefleet.store.loop_states import PlannedJob, RepeatedFailure
from minefleet.store.memory import Kind

from . import planning
from .agent import GoalAgent

MOST_REPEATS = 3
"""Failures of one action, after which it is refused until the bot's circumstances change."""
MOST_TASK_FAILURES = 3
_REMEMBERED = 32
_PLACE = re.compile(r" (?:position=[-\d,]+|corners=\[.*?\]|(?:at |to )?\((?:-?\d+, ){2}-?\d+\))")
_TURN_OVER: dict[str, Any] = {
    "agenda": (),
    "mode": "main",
    "sight": None,
    "container": None,
    "flaw": None,
    "claims_done": False,
}


def circumstances(agent: GoalAgent) -> str:
    state = agent.state
    facts = (state.position.block.xyz, sorted(state.inventory.items()))
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def refusal(agent: GoalAgent, action: Mapping[str, Any]) -> str | None:
    setback = agent.loop_state.setbacks.get(_key(action))
    if setback and setback.count >= MOST_REPEATS and setback.circumstances == circumstances(agent):
        return (
            f"You are in a loop: {_words(action)} has failed {setback.count} times, and nothing "
            "has changed since. Do something else."
        )
    return None


def cleared(agent: GoalAgent, step: PlannedJob | None) -> dict[str, RepeatedFailure]:
    done = step and _key(step.action)
    return {key: setback for key, setback in agent.loop_state.setbacks.items() if key != done}


def note_failure(agent: GoalAgent, step: PlannedJob, result: Result) -> None:
    earlier = agent.loop_state.setbacks.get(key := _key(step.action))
    count = earlier.count + 1 if earlier else 1
    setback = RepeatedFailure(count=count, circumstances=circumstances(agent))
    kept = dict([*cleared(agent, step).items(), (key, setback)][-_REMEMBERED:])
    cause = f"{_words(step.action)} fails: {result.message} {result.suggestion or ''}".strip()
    if setback.count >= MOST_REPEATS:
        learn(agent, cause)
    _fail_turn(agent, cause, setbacks=kept)


def finish_turn(agent: GoalAgent, last: PlannedJob | None) -> None:
    """All the actions that could run have succeeded."""
    loop_state, kept = agent.loop_state, cleared(agent, last)
    if loop_state.flaw:
        agent.note("rejected", f"Not run: {loop_state.flaw}")
        _fail_turn(agent, loop_state.flaw, setbacks=kept)
    elif loop_state.claims_done and (objection := planning.accept_done(agent)):
        agent.note("rejected", objection)
        _fail_turn(agent, objection, setbacks=kept)
    elif last or loop_state.claims_done:
        agent.keep(**_TURN_OVER, setbacks=kept, fruitless_turns=0, waiting_turns=0)
    elif agent.policy_config.policy or agent.policy_config.privacy:
        # Code that finds nothing to do is waiting, as is a bot that depends on being told.
        # Any other model that says nothing is stuck.
        agent.keep(**_TURN_OVER, waiting_turns=loop_state.waiting_turns + 1)
    else:
        agent.keep(**_TURN_OVER, fruitless_turns=loop_state.fruitless_turns + 1)


def drop_agenda(agent: GoalAgent) -> None:
    agent.keep(**_TURN_OVER)


def learn(agent: GoalAgent, lesson: str) -> None:
    """Without its places, which would mislead anywhere else."""
    lesson = " ".join(_PLACE.sub("", lesson.encode(errors="replace").decode()).split())[:400]
    if agent.stores.experiences.learn(agent.bot, lesson).count == 1:
        agent.remember(Kind.EXPERIENCE, lesson)


def _fail_turn(agent: GoalAgent, cause: str, setbacks: dict[str, RepeatedFailure]) -> None:
    loop_state = agent.loop_state
    has_gained = agent.state.inventory != loop_state.inventory
    fruitless = 0 if has_gained else loop_state.fruitless_turns + 1
    agent.keep(**_TURN_OVER, setbacks=setbacks, fruitless_turns=fruitless)
    if has_gained:
        # It has placed or gathered something before it met the obstacle.
        return

    def blame_task(goal: Goal) -> Goal:
        task = goal.plan.task_of(agent.bot)
        return goal.but(plan=goal.plan.changing(task, failures=task.failures + 1)) if task else goal

    agent.change(blame_task)
    task = agent.goal.plan.task_of(agent.bot)
    if task and task.failures >= MOST_TASK_FAILURES:
        lesson = f'The task "{task.description}" kept failing. {cause}'
        learn(agent, lesson)
        planning.ask_for_plan(agent, lesson)


def _key(action: Mapping[str, Any]) -> str:
    meant = sorted((name, repr(value)) for name, value in action.items() if name != "intention")
    return hashlib.sha256(repr(meant).encode()).hexdigest()[:16]


def _words(action: Mapping[str, Any]) -> str:
    parameters = {name: value for name, value in action.items() if name != "action_type"}
    return describe(action["action_type"], parameters)
