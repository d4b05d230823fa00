"""`status`."""

from contextlib import suppress

from minefleet.errors import MinefleetError
from minefleet.fleet import Fleet
from minefleet.local.home import Home
from minefleet.local.notices import print_notices
from minefleet.models.state import BotStatus, GoalSummary

from ..output import AsJson, Part, note, print_json, say, table
from ..views import phase_of, show_addresses, spent, task_of


def status(as_json: AsJson = False) -> None:
    """Show each bot, its queue, its goal, and the fleet's addresses."""
    with Fleet.connect() as fleet:
        found = fleet.status()
        print_notices(Home())
        # A fleet elsewhere is shown even if the folder here is damaged.
        with suppress(MinefleetError):
            for failure in Home().failures():
                note((failure, "red"))
        if as_json:
            print_json(found)
            return
        table(("BOT", "STATE", "QUEUED", "DOING"), (_row(fleet, bot) for bot in found.bots))
    if with_goals := [_goal_row(bot, bot.goal) for bot in found.bots if bot.goal]:
        say()
        table(("BOT", "MODE", "STATUS", "PROGRESS", "TURNS", "SPENT", "GOAL"), with_goals)
    say()
    show_addresses(found)


def _goal_row(bot: BotStatus, goal: GoalSummary) -> list[Part]:
    text = goal.text if len(goal.text) <= 80 else f"{goal.text[:79]}…"
    about = [f"{text} ({goal.policy})", goal.task and f"Task: {goal.task}", goal.message]
    return [
        (bot.name, "bold"),
        bot.mode,
        goal.status.replace("_", " "),
        f"{goal.progress:.0%}",
        str(goal.turns),
        spent(bot.spend),
        "  ".join(filter(None, about)),
    ]


def _row(fleet: Fleet, bot: BotStatus) -> list[Part]:
    doing = [bot.reason, bot.blocked, bot.reflex and f"{bot.reflex} reflex"]
    if bot.running:
        job = fleet.job(bot.running).result()
        doing += [f"{task_of(job)} (job {job.job_id})", job.message]
    return [(bot.name, "bold"), phase_of(bot), str(bot.queued), "  ".join(filter(None, doing))]
