"""Gets a plan from the policy, judges its tasks and the goal by their trackers, and plans again."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from typing import Any

from minefleet.errors import BadInput
from minefleet.models.goals import MAX_TASKS, Goal, GoalOutcome, Plan, Task
from minefleet.models.trackers import Evidence
from minefleet.store.memory import Kind
from minefleet.thinking.goal_patterns import settled
from minefleet.thinking.policy import Situation

from . import team
from .agent import GoalAgent
from .exits import GoalEnded
from .policies.runner import PolicyRunner
from .situation import evidence_for, narrowed, situation_of, states_of

MOST_PLANS = 4
"""For one goal. After that the bots work on it directly."""
_UNVERIFIED = "This is unverified: no tracker could check it."


def begin(agent: GoalAgent) -> None:
    """Names can only be looked up once a bot has been in the game."""
    goal, game = agent.goal, agent.stores.game(agent.bot)
    assert game
    tracker = settled(goal.text, goal.tracker, game[1], agent.policy_config.is_baseline)
    agent.stores.goals.note_start(goal.id, states_of(agent.stores, goal))
    agent.change(lambda latest: latest.but(tracker=tracker))


def measure(agent: GoalAgent) -> bool:
    """Brings the progress up to date, and says whether the goal's own tracker holds."""
    evidence, bot = evidence_for(agent.stores, agent.goal), agent.bot

    def measured(goal: Goal) -> Goal:
        plan = goal.plan
        if (task := _own_task(agent, goal)) and task.tracker:
            own = narrowed(evidence, bot, task, agent.loop_state.task_start)
            plan = plan.changing(task, progress=task.tracker.progress(own))
        if goal.tracker:
            return goal.but(plan=plan, progress=goal.tracker.progress(evidence))
        shares = [task.progress for task in plan.tasks]
        return goal.but(plan=plan, progress=sum(shares) / len(shares) if shares else 0)

    agent.change(measured)
    return bool(agent.goal.tracker and agent.goal.tracker.holds(evidence))


def review(agent: GoalAgent) -> None:
    """Ticks off what is done. Raises GoalEnded when that is the whole goal."""
    is_reached = measure(agent)
    if (task := _own_task(agent, agent.goal)) and task.progress >= 1:
        _tick_off(agent)
    if is_reached:
        raise GoalEnded(GoalOutcome.REACHED, f"Done: {agent.goal.tracker}.")
    goal = agent.goal
    tasks = goal.plan.tasks
    if goal.plan.wanted or not tasks or any(task.status != "done" for task in tasks):
        return
    if not goal.tracker:
        if all(task.tracker for task in tasks):
            raise GoalEnded(GoalOutcome.REACHED, "Every task is done.")
        raise GoalEnded(GoalOutcome.DECLARED, f"Every task is said to be done. {_UNVERIFIED}")
    # A teammate may have finished the last task since the measurement above.
    if not measure(agent):
        ask_for_plan(agent, f"Every task is done, but not the goal: {goal.tracker}.")


def accept_done(agent: GoalAgent) -> str | None:
    """The policy says that the work is done. Returns the objection, if a tracker has one."""
    is_reached = measure(agent)
    goal, task = agent.goal, _own_task(agent, agent.goal)
    if task and task.tracker and task.progress < 1:
        return f"The task is not done. The game does not show this yet: {task.tracker}."
    if task:
        _tick_off(agent)
    elif goal.tracker and not is_reached and agent.policy_config.privacy:
        return "The team's goal is not reached yet. If your own part is, ask what the others need."
    elif goal.tracker and not is_reached:
        return f"The goal is not reached. The game does not show this yet: {goal.tracker}."
    elif not goal.tracker and not goal.plan.tasks:
        message = f"{agent.bot} says that it is done. {_UNVERIFIED}"
        raise GoalEnded(GoalOutcome.DECLARED, message, alone=True)
    return None


def ask_for_plan(agent: GoalAgent, reason: str) -> None:
    number = agent.goal.plan.number

    def asking(goal: Goal) -> Goal:
        is_current = goal.plan.number == number <= MOST_PLANS and not goal.plan.wanted
        return goal.but(plan=goal.plan.but(wanted=reason)) if is_current else goal

    agent.change(asking)


def make_plan(agent: GoalAgent, policy_runner: PolicyRunner) -> None:
    """One bot plans for the team, while the others wait."""
    bot, here = agent.bot, team.present(agent)
    # In lockstep, the first plan must not depend on whose thread is faster.
    is_fixed = agent.goal.plan.number == 0 and agent.stores.clock.is_lockstep()
    may_claim = not is_fixed or bot == min(here, default=bot)

    def claim_planning(goal: Goal) -> Goal:
        is_vacant = may_claim and goal.plan.wanted and goal.plan.planner not in here
        return goal.but(plan=goal.plan.but(planner=bot)) if is_vacant else goal

    agent.change(claim_planning)
    old = agent.goal.plan
    if not old.wanted or old.planner != bot:
        agent.rest(team.pace(agent.goal) if old.wanted else 0)
        return
    config = agent.policy_config
    may_plan = config.planning and not config.privacy and old.number < MOST_PLANS
    tasks = _propose(agent, policy_runner) if may_plan else ()
    plan = Plan(number=old.number + 1, tasks=tasks, wanted=None)
    agent.change(lambda goal: goal.but(plan=plan) if goal.plan.number == old.number else goal)


def usable_tasks(given: Sequence[Task | Mapping[str, Any]], seen: Situation) -> tuple[Task, ...]:
    """Raises BadInput for a plan that cannot be carried out."""
    assert seen.goal
    if len(given) > MAX_TASKS:
        raise BadInput(f"It has over {MAX_TASKS} tasks.")
    bots = {bot.lower(): bot for bot in seen.goal.brains}
    tasks = []
    for number, entry in enumerate(given, 1):
        task = Task.read(entry, f"Task {number}")
        fresh = task.model_dump(include={"id", "description", "after"})
        tracker = task.tracker and task.tracker.resolved(seen.names.items)
        tasks.append(Task(**fresh, tracker=tracker, bot=bots.get(str(task.bot).lower())))
    needs = {task.id: task.after for task in tasks}
    if len(needs) < len(tasks):
        raise BadInput("Two tasks have the same id.")
    if unknown := {other for after in needs.values() for other in after} - needs.keys():
        raise BadInput(f"There is no task {min(unknown)!r} to wait for.")
    try:
        TopologicalSorter(needs).prepare()
    except CycleError:
        raise BadInput("Its tasks wait for each other.") from None
    if tasks and all(_is_done_already(task, seen.bot, seen.evidence) for task in tasks):
        raise BadInput("Its trackers all hold already, so they cannot tell when the goal is met.")
    return tuple(tasks)


def _propose(agent: GoalAgent, policy_runner: PolicyRunner) -> tuple[Task, ...]:
    seen = situation_of(agent, whole_goal=True)
    agent.last_call = None
    try:
        tasks = usable_tasks(policy_runner.plan(seen), seen)
        text = "; ".join(f"{t.bot}: {t.description}" if t.bot else t.description for t in tasks)
    except BadInput as error:
        tasks, text = (), f"none that can be used. {error} Working on the goal directly."
    if text:
        dumped = [task.model_dump(mode="json", exclude_none=True) for task in tasks]
        agent.remember(
            Kind.DECISION, f"Plan: {text}", mode="plan", tasks=dumped, call_id=agent.last_call
        )
    return tasks


def _is_done_already(task: Task, planner: str, evidence: Evidence) -> bool:
    now = replace(evidence, start=evidence.states)
    own = narrowed(now, task.bot or planner, task, now.states)
    return bool(task.tracker and task.tracker.holds(own))


def _own_task(agent: GoalAgent, goal: Goal) -> Task | None:
    task = goal.plan.task_of(agent.bot)
    return task if task and agent.loop_state.task == f"{goal.plan.number}:{task.id}" else None


def _tick_off(agent: GoalAgent) -> None:
    def ticked(goal: Goal) -> Goal:
        if task := _own_task(agent, goal):
            return goal.but(plan=goal.plan.changing(task, status="done", progress=1.0))
        return goal

    if task := _own_task(agent, agent.goal):
        agent.change(ticked)
        agent.note("task", f"Finished the task: {task.description}")
