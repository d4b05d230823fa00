"""Gathers from Redis what a bot knows at one moment."""

from collections.abc import Mapping
from dataclasses import replace

from minefleet.actions.registry import definitions
from minefleet.errors import FleetUnavailable
from minefleet.models.goals import Goal, PolicyConfig, Task
from minefleet.models.state import GameState
from minefleet.models.trackers import Evidence, StorageTracker
from minefleet.store.blueprints import BlueprintStore
from minefleet.store.knowledge import total_in
from minefleet.store.stores import FleetStores
from minefleet.thinking.policy import Situation, Teammate

from .agent import Agent
from .bot_activity import bot_activities
from .policies.memory_selection import recent_entries
from .privacy import restricted
from .skills import with_skills
from .work_evidence import work_done


def situation_of(agent: Agent, *, whole_goal: bool = False) -> Situation:
    seen = gather(agent.stores, agent.bot, agent.policy_config, agent.current_goal, whole_goal)
    return seen if agent.policy_config.is_baseline else with_surroundings(agent.stores, seen)


def with_surroundings(stores: FleetStores, seen: Situation) -> Situation:
    return replace(seen, surroundings=stores.glances.ask(seen.bot))


def gather(
    stores: FleetStores,
    bot: str,
    policy_config: PolicyConfig,
    goal: Goal | None,
    whole_goal: bool = False,
) -> Situation:
    state, game = stores.memory.state(bot), stores.game(bot)
    if not state or not game:
        raise FleetUnavailable(f"{bot} has not been in the game yet. See `minefleet status`.")
    task = goal.plan.task_of(bot) if goal and not whole_goal else None
    evidence = evidence_for(stores, goal) if goal else Evidence({bot: state})
    if task:
        evidence = narrowed(evidence, bot, task, stores.loop_states.get(bot).task_start)
    plugins = stores.plugins.report(bot)
    regions = stores.settings.storage
    has_storage = bool(regions or stores.knowledge.storage(regions))
    seen = Situation(
        bot=bot,
        state=state,
        goal=goal,
        task=task,
        evidence=evidence,
        actions=[
            action
            for name, action in definitions(plugins.stand_ins).items()
            if name not in (*policy_config.blocked_actions, *plugins.inactive)
            and action.should_activate(state)
            and (has_storage or not action.needs_storage)
        ],
        memory=recent_entries(stores.memory, bot, policy_config.memory_tokens, goal),
        experiences=stores.experiences.of(bot),
        teammates=_teammates(stores, bot, goal),
        locations=stores.knowledge.locations(),
        containers=stores.knowledge.containers(),
        registry=game[0],
        names=game[1],
        blueprints=BlueprintStore(stores.database).names(),
        notes=stores.notes.of(bot),
    )
    if policy_config.skills:
        seen = with_skills(seen, policy_config.skills, policy_config.blocked_actions)
    return restricted(seen) if goal and policy_config.privacy else seen


def states_of(stores: FleetStores, goal: Goal) -> dict[str, GameState]:
    """Of the bots whose items count: those in the game that were not called away."""
    called_away = {bot for bot, ending in goal.left.items() if ending.blame == "user"}
    statuses = stores.roster.statuses([bot for bot in goal.brains if bot not in called_away])
    states = stores.memory.states([status.name for status in statuses if status.online])
    return {bot: state.but(entities=()) for bot, state in states.items()}


def evidence_for(stores: FleetStores, goal: Goal) -> Evidence:
    start, opened = stores.goals.start(goal.id)
    # What a container held before the goal was given may be long gone.
    places = {(box.dimension, box.position.xyz) for box in opened}
    known = stores.knowledge.containers() if places else []
    fresh = [box for box in known if (box.dimension, box.position.xyz) in places]
    states = states_of(stores, goal)
    work = work_done(stores, goal)
    trackers = filter(None, (goal.tracker, *(task.tracker for task in goal.plan.tasks)))
    is_asked = any(isinstance(leaf, StorageTracker) for one in trackers for leaf in one.leaves())
    # A plan that is being made may ask for it.
    is_needed = is_asked or goal.plan.wanted
    stored = total_in(stores.knowledge.storage(stores.settings.storage) if is_needed else ())
    return Evidence(states, fresh, states | start, opened, work, stored)


def narrowed(evidence: Evidence, bot: str, task: Task, start: Mapping[str, GameState]) -> Evidence:
    """A task is judged on the bot that has it, and on any that its tracker names."""
    leaves = task.tracker.leaves() if task.tracker else ()
    named = {bot.lower(), *(str(getattr(leaf, "bot", None) or bot).lower() for leaf in leaves)}
    states = {name: state for name, state in evidence.states.items() if name.lower() in named}
    return replace(evidence, states=states, start=states | dict(start))


def _teammates(stores: FleetStores, bot: str, goal: Goal | None) -> list[Teammate]:
    team = goal.team if goal else []
    return [
        Teammate(name=one.name, state=one.state, shares_goal=one.name in team, doing=one.doing)
        for one in bot_activities(stores)
        if one.name != bot
    ]
