"""Main mode: what to do next. Its decisions are the turns that a limit counts."""

from typing import Any

from minefleet.actions.base import Action
from minefleet.actions.registry import PluginSet, is_built_in, parse_action
from minefleet.errors import BadInput
from minefleet.models.goals import GoalOutcome
from minefleet.models.validation import fold
from minefleet.store.memory import Kind
from minefleet.thinking.policy import Situation

from .. import planning, privacy, skills, turns
from ..agent import GoalAgent
from ..exits import GoalEnded
from ..policies.runner import PolicyRunner
from ..situation import situation_of
from . import decisions
from .registry import mode_opened_by

MOST_FRUITLESS_TURNS = 8
_LONGEST_REST = 30


def check_turns(agent: GoalAgent) -> None:
    goal, bot = agent.goal, agent.bot
    if goal.turns.get(bot, 0) >= goal.limits.max_turns:
        allowed = "one turn" if goal.limits.max_turns == 1 else f"{goal.limits.max_turns} turns"
        raise GoalEnded(GoalOutcome.TURN_LIMIT, f"{bot} has used all its {allowed}.", alone=True)
    if agent.loop_state.fruitless_turns >= MOST_FRUITLESS_TURNS:
        message = f"{bot} is stuck in a loop: {MOST_FRUITLESS_TURNS} turns with no progress."
        raise GoalEnded(GoalOutcome.STUCK, message, alone=True)


def decide(agent: GoalAgent, policy_runner: PolicyRunner) -> None:
    check_turns(agent)
    if agent.loop_state.idled:
        _await_news(agent)
        return
    bot, seen = agent.bot, situation_of(agent)
    decision = policy_runner.decide(lambda policy: policy.main(seen))
    agent.change(lambda goal: goal.but(turns=goal.turns | {bot: goal.turns.get(bot, 0) + 1}))

    given = list(decision.actions)
    visits = [index for index, entry in enumerate(given) if _is_visit(entry)]
    given = given[: visits[0] + 1] if visits else given
    actions, flaw = decisions.up_to_first_flaw(given, lambda entry: _read(entry, agent, seen))
    steps = decisions.record(agent, "main", decision, [] if decision.give_up else actions)

    reason = " ".join(str(decision.thinking).split())[:300]
    if decision.give_up:
        raise GoalEnded(GoalOutcome.GAVE_UP, f"{bot} gave up. {reason}".strip(), alone=True)
    if decision.replan:
        planning.ask_for_plan(agent, f"{bot} said: {reason}")
    agent.keep(
        agenda=tuple(steps),
        flaw=flaw,
        claims_done=decision.done and not visits,
        inventory=seen.state.inventory,
        idled=not (steps or flaw or decision.done or decision.replan),
    )
    if not steps:
        turns.finish_turn(agent, None)


def _is_visit(entry: Any) -> bool:
    if isinstance(entry, dict):
        return any(fold(key) == "actiontype" and mode_opened_by(entry[key]) for key in entry)
    return isinstance(entry, Action) and bool(mode_opened_by(entry.action_type))


def _read(entry: Any, agent: GoalAgent, seen: Situation) -> Action:
    if _is_visit(entry):
        # What to put and take is decided at the container, with its contents in view.
        entry = decisions.as_mapping(entry) if isinstance(entry, Action) else entry
        entry = {key: entry[key] for key in entry if fold(key) not in ("operations", "wait")}
    config = agent.policy_config

    def added() -> PluginSet:
        plugins = agent.stores.plugins.actions(agent.bot)
        return skills.with_actions(plugins) if config.skills else plugins

    action = parse_action(entry, added)
    if action.action_type in config.blocked_actions:
        raise BadInput(f"{action.action_type} is not allowed for this goal. Use another action.")
    if is_built_in(action.action_type):
        decisions.check_names(action, seen.names)
    if config.privacy:
        privacy.check_recipe(action, config.privacy, seen.names)
    if config.skills:
        skills.check(action, config.skills)
    if refusal := turns.refusal(agent, decisions.as_mapping(action)):
        raise BadInput(refusal)
    return action


def _await_news(agent: GoalAgent) -> None:
    """After a turn without actions, the same prompt would only get the same reply."""
    memory = agent.stores.memory

    def has_news() -> bool:
        return any(entry.kind is not Kind.DECISION for entry in memory.latest(agent.bot, 1))

    idle_turns = agent.loop_state.fruitless_turns + agent.loop_state.waiting_turns
    agent.wait(min(_LONGEST_REST, 2 ** (idle_turns - 1)), unless=has_news)
    agent.keep(idled=False)
