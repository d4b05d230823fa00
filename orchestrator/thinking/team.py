"""Shares a plan's tasks out among the bots of a goal."""

from collections.abc import Collection

from minefleet.store.memory import Kind
from minefleet.thinking.goals import Goal, Plan, Task

from .orders import mentions
from .situation import states_of
from .thinker import Pursuer


def pace(goal: Goal) -> float:
    """Seconds between two looks at the team. Each reads every bot, so a large team is slower."""
    return max(0.2, 0.05 * len(goal.brains))


def present(pursuer: Pursuer) -> set[str]:
    return {bot.name for bot in pursuer.stores.roster.statuses(pursuer.goal.team) if bot.online}


def find_work(pursuer: Pursuer) -> bool:
    """Claims a task if the bot has none. False while there is nothing for it to decide."""
    bot, here = pursuer.bot, present(pursuer)
    pursuer.change(lambda goal: goal.but(plan=claimed(goal.plan, bot, here)))
    plan = pursuer.goal.plan
    if not (task := plan.task_of(bot)):
        return not plan.wanted and (not plan.tasks or _is_asked(pursuer))
    if pursuer.mind.task == (key := f"{plan.number}:{task.id}"):
        return True
    pursuer.note("task", f"Took the task: {task.description}")
    pursuer.keep(task=key, task_start=states_of(pursuer.stores, pursuer.goal))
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


def give_back(pursuer: Pursuer) -> None:
    pursuer.change(lambda goal: goal.but(plan=goal.plan.releasing(pursuer.bot)))
    pursuer.keep(task=None)


def _is_asked(pursuer: Pursuer) -> bool:
    """Whether a teammate has addressed the bot since it last decided anything."""
    if pursuer.brain.is_baseline:
        return False
    for entry in reversed(pursuer.stores.memory.latest(pursuer.bot, 20)):
        if entry.kind is Kind.DECISION or entry.time < pursuer.goal.given_at:
            break
        if entry.kind is Kind.CONVERSATION and not entry.data.get("own"):
            is_teammate = entry.data.get("from") in pursuer.goal.brains
            if is_teammate and mentions(entry.data["message"], pursuer.bot):
                return True
    return False
