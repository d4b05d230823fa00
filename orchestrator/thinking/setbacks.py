"""Ends a turn, notices a bot that goes round in circles, and keeps what was learned."""

import hashlib
from collections.abc import Mapping
from typing import Any

from minefleet.actions.base import describe
from minefleet.results import Result
from minefleet.store.memory import Kind
from minefleet.store.minds import Setback, Step
from minefleet.thinking.goals import Goal

from . import planning
from .thinker import Pursuer

MOST_REPEATS = 3
"""Failures of one action, after which it is refused until the bot's circumstances change."""
MOST_TASK_FAILURES = 3
_REMEMBERED = 32
_TURN_OVER: dict[str, Any] = {
    "agenda": (),
    "mode": "main",
    "sight": None,
    "container": None,
    "flaw": None,
    "claims_done": False,
}


def circumstances(pursuer: Pursuer) -> str:
    state = pursuer.state
    facts = (state.position.block.xyz, sorted(state.inventory.items()))
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def refusal(pursuer: Pursuer, action: Mapping[str, Any]) -> str | None:
    setback = pursuer.mind.setbacks.get(_key(action))
    if (
        setback
        and setback.count >= MOST_REPEATS
        and setback.circumstances == circumstances(pursuer)
    ):
        return (
            f"You are in a loop: {_words(action)} has failed {setback.count} times, and nothing "
            "has changed since. Do something else."
        )
    return None


def cleared(pursuer: Pursuer, step: Step | None) -> dict[str, Setback]:
    done = step and _key(step.action)
    return {key: setback for key, setback in pursuer.mind.setbacks.items() if key != done}


def note_failure(pursuer: Pursuer, step: Step, result: Result) -> None:
    earlier = pursuer.mind.setbacks.get(key := _key(step.action))
    setback = Setback(
        count=1 + (earlier.count if earlier else 0), circumstances=circumstances(pursuer)
    )
    kept = dict([*cleared(pursuer, step).items(), (key, setback)][-_REMEMBERED:])
    cause = f"{_words(step.action)} fails: {result.message} {result.suggestion or ''}".strip()
    if setback.count >= MOST_REPEATS:
        learn(pursuer, cause)
    _fail_turn(pursuer, cause, setbacks=kept)


def finish_turn(pursuer: Pursuer, last: Step | None) -> None:
    """All the actions that could run have succeeded."""
    mind, kept = pursuer.mind, cleared(pursuer, last)
    if mind.flaw:
        pursuer.note("rejected", f"Not run: {mind.flaw}")
        _fail_turn(pursuer, mind.flaw, setbacks=kept)
    elif mind.claims_done and (objection := planning.accept_done(pursuer)):
        pursuer.note("rejected", objection)
        _fail_turn(pursuer, objection, setbacks=kept)
    elif last or mind.claims_done:
        pursuer.keep(**_TURN_OVER, setbacks=kept, fruitless_turns=0)
    else:
        pursuer.keep(**_TURN_OVER, fruitless_turns=mind.fruitless_turns + 1)


def drop_agenda(pursuer: Pursuer) -> None:
    pursuer.keep(**_TURN_OVER)


def learn(pursuer: Pursuer, lesson: str) -> None:
    lesson = " ".join(lesson.encode(errors="replace").decode().split())[:400]
    if pursuer.stores.experiences.learn(pursuer.bot, lesson).count == 1:
        pursuer.remember(Kind.EXPERIENCE, lesson)


def _fail_turn(pursuer: Pursuer, cause: str, setbacks: dict[str, Setback]) -> None:
    mind = pursuer.mind
    has_gained = pursuer.state.inventory != mind.inventory
    fruitless = 0 if has_gained else mind.fruitless_turns + 1
    pursuer.keep(**_TURN_OVER, setbacks=setbacks, fruitless_turns=fruitless)

    def blame_task(goal: Goal) -> Goal:
        task = goal.plan.task_of(pursuer.bot)
        return goal.but(plan=goal.plan.changing(task, failures=task.failures + 1)) if task else goal

    pursuer.change(blame_task)
    task = pursuer.goal.plan.task_of(pursuer.bot)
    if task and task.failures >= MOST_TASK_FAILURES:
        lesson = f'The task "{task.description}" kept failing. {cause}'
        learn(pursuer, lesson)
        planning.ask_for_plan(pursuer, lesson)


def _key(action: Mapping[str, Any]) -> str:
    meant = sorted((name, repr(value)) for name, value in action.items() if name != "intention")
    return hashlib.sha256(repr(meant).encode()).hexdigest()[:16]


def _words(action: Mapping[str, Any]) -> str:
    parameters = {name: value for name, value in action.items() if name != "action_type"}
    return describe(action["action_type"], parameters)
