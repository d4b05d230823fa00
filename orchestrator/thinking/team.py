"""Shares a plan's tasks out among the bots of a goal."""

from collections.abc import Collection

from minefleet.models.goals import Goal, Plan, Task
from minefleet.store.memory import Kind

from .agent import GoalAgent
from .chat_orders import mentions
from .situation import states_of


def pace(goal: Goal) -> float:
    """Seconds between two looks at the team. Each reads every bot, so a large team is slower."""
    return max(0.2, 0.05 * len(goal.brains))


def present(agent: GoalAgent) -> set[str]:
    return {bot.name for bot in agent.stores.roster.statuses(agent.goal.team) if bot.online}


def find_work(agent: GoalAgent) -> bool:
    """Claims a task if the bot has none. False while there is nothing for it to decide."""
    bot, here = agent.bot, present(agent)
    agent.change(lambda goal: goal.but(plan=claimed(goal.plan, bot, here)))
    plan = agent.goal.plan
    if not (task := plan.task_of(bot)):
        return not plan.wanted and (not plan.tasks or _is_asked(agent))
    if agent.loop_state.task == (key := f"{plan.number}:{task.id}"):
        return True
    agent.note("task", f"Took the task: {task.description}")
    agent.keep(task=key, task_start=states_of(agent.stores, agent.goal))
    # It may be done already, which the next review finds out.
    return False


def claimed(plan: Plan, bot: str, here: Collection[str]) -> Plan:
    """The plan with absent bots' tasks given back, and one claimed for `bot` if any is free."""
    for absent in {task.claimed_by for task in plan.tasks} - {None, *here}:
        plan = plan.releasing(str(absent))
    if plan.task_of(bot):
        return plan
    done = {task.id for task in plan.tasks if task.status == "done"}

    def is_free(task: Task) -> bool:
        is_anothers = task.bot != bot and task.bot in here
        return task.status == "open" and done.issuperset(task.after) and not is_anothers

    free = sorted(filter(is_free, plan.tasks), key=lambda task: task.bot != bot)
    return plan.changing(free[0], status="claimed", claimed_by=bot) if free else plan


def give_back(agent: GoalAgent) -> None:
    agent.change(lambda goal: goal.but(plan=goal.plan.releasing(agent.bot)))
    agent.keep(task=None)


def _is_asked(agent: GoalAgent) -> bool:
    """Whether a teammate has addressed the bot since it last decided anything."""
    if agent.policy_config.is_baseline:
        return False
    for entry in reversed(agent.stores.memory.latest(agent.bot, 20)):
        if entry.kind is Kind.DECISION or entry.time < agent.goal.given_at:
            break
        if entry.kind is Kind.CONVERSATION and not entry.data.get("own"):
            is_teammate = entry.data.get("from") in agent.goal.brains
            if is_teammate and mentions(entry.data["message"], agent.bot):
                return True
    return False
