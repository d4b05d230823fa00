"""Lets a bot with no task join the building or digging that a teammate has begun."""

from minefleet.jobfile import new_job_id
from minefleet.store.loop_states import PlannedJob

from .agent import GoalAgent

_TEAM_ACTIONS = ("build", "fill_area", "clear_area")


def join_work(agent: GoalAgent) -> bool:
    """Whether it has found such work. A model would have to copy a whole blueprint for this."""
    goal, jobs = agent.goal, agent.stores.jobs
    if not agent.policy_config.model or goal.plan.wanted or goal.plan.task_of(agent.bot):
        return False
    if agent.policy_config.privacy:
        return False
    running = filter(None, (jobs.running(bot) for bot in goal.team if bot != agent.bot))
    for order in (record.order for record in jobs.get_many(list(running)) if record):
        action = {"action_type": order.action_type, **order.parameters}
        if (
            order.goal == goal.id
            and order.action_type in {*_TEAM_ACTIONS} - {*agent.policy_config.blocked_actions}
            and action != agent.loop_state.shared_work
        ):
            agent.note("task", f"Joined {order.bot}, who has begun: {order}")
            step = PlannedJob(job_id=new_job_id(), action=action)
            agent.keep(agenda=(step,), shared_work=action, inventory=agent.state.inventory)
            return True
    return False
