"""`schedule`."""

from datetime import datetime
from functools import cache
from typing import Annotated

from typer import Argument, Option, Typer

from minefleet.actions.base import describe
from minefleet.fleet import Fleet
from minefleet.models.schedules import Schedule

from ..arguments import read_action
from ..output import AsJson, Part, note, print_outcome, table
from ..plugin_lookup import available_plugins

schedule = Typer(help="Have an action sent again and again.", no_args_is_help=True)


@schedule.command()
def add(
    bots: Annotated[str, Argument(metavar="BOTS", help="One, several with commas, or `all`.")],
    action: Annotated[str, Argument(metavar="ACTION", help="As for `minefleet do`.")],
    pairs: Annotated[
        list[str] | None, Argument(metavar="KEY=VALUE", help="Its parameters.")
    ] = None,
    every: Annotated[str | None, Option(metavar="TIME", help="Game time, such as 10m.")] = None,
    cron: Annotated[
        str | None, Option(metavar="EXPRESSION", help='Local time, such as "0 6 * * *".')
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Add a schedule. A run is skipped while the last one has not ended.

    \b
    minefleet schedule add alice stock_chest position=4,64,0 'items={"torch": 64}' --every 10m
    """
    parsed = read_action(action, pairs or [], cache(available_plugins))
    with Fleet.connect() as fleet:
        added = fleet.add_schedule(bots, parsed, every=every, cron=cron)
    first = f" The next run is at {datetime.fromtimestamp(added.due).astimezone():%c}."
    print_outcome(as_json, added, f"Schedule {added.id}: {_timing(added)}.", first * bool(cron))


@schedule.command("list")
def list_all(as_json: AsJson = False) -> None:
    """List the schedules, with how their last runs ended."""
    with Fleet.connect() as fleet:
        found = fleet.schedules()
        if as_json or not found:
            print_outcome(as_json, found, "There are none. Add one with `minefleet schedule add`.")
            return
        rows = [_row(fleet, one) for one in found]
    table(("ID", "BOTS", "WHEN", "RUNS", "SKIPPED", "LAST", "ACTION"), rows)


@schedule.command()
def remove(schedule_id: Annotated[str, Argument(metavar="ID")], as_json: AsJson = False) -> None:
    """Remove a schedule. Jobs that it has queued go on."""
    with Fleet.connect() as fleet:
        removed = fleet.remove_schedule(schedule_id)
    print_outcome(as_json, {"removed": removed.id}, f"Removed {removed.id}.")
    if removed.from_file:
        note("The fleet file lists it, so it comes back at the next start. Remove it there too.")


def _row(fleet: Fleet, one: Schedule) -> list[Part]:
    last = one.problem or ", ".join(dict.fromkeys(result.status for result in fleet.last_run(one)))
    parameters = dict(one.action)
    task = describe(str(parameters.pop("action_type", "")), parameters)
    return [one.id, ",".join(one.bots), _timing(one), str(one.runs), str(one.skipped), last, task]


def _timing(one: Schedule) -> str:
    return f"every {one.every}" if one.every else f"cron {one.cron}"
