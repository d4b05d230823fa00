"""`status`."""

from minefleet.fleet import Fleet
from minefleet.state import BotStatus

from ..output import AsJson, Part, columns, print_json, say
from ..views import phase_of, show_addresses, task_of


def status(as_json: AsJson = False) -> None:
    """Show each bot, its queue, and the fleet's addresses."""
    with Fleet.connect() as fleet:
        found = fleet.status()
        if as_json:
            print_json(found)
            return
        heading: list[Part] = [(title, "dim") for title in ("BOT", "STATE", "QUEUED", "DOING")]
        columns([heading, *(_row(fleet, bot) for bot in found.bots)])
    say()
    show_addresses(found)


def _row(fleet: Fleet, bot: BotStatus) -> list[Part]:
    doing = [bot.reason, bot.reflex and f"{bot.reflex} reflex"]
    if bot.running:
        job = fleet.job(bot.running).result()
        doing += [f"{task_of(job)} (job {job.job_id})", job.message]
    return [(bot.name, "bold"), phase_of(bot), str(bot.queued), "  ".join(filter(None, doing))]
