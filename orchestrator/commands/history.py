"""`jobs` and `retry`."""

from typing import Annotated

from typer import Argument, Option

from minefleet.errors import BadInput
from minefleet.fleet import Fleet
from minefleet.models.results import Result, Status

from ..output import AsJson, Part, columns, note, print_json, say
from ..sending import NoWait, send
from ..views import status_of, task_of

_SCREENFUL = 50
_JSON_PAGE = 1000

Bot = Annotated[str | None, Option("--bot", metavar="BOT", help="Only this bot's jobs.")]
Since = Annotated[
    str | None,
    Option(metavar="WHEN", help="Leave out jobs that ended earlier: 30m, 8h, 2d, or a date."),
]


def jobs(
    bot: Bot = None,
    status: Annotated[
        list[str] | None, Option(metavar="STATUSES", help=f"Only these of: {', '.join(Status)}.")
    ] = None,
    since: Since = None,
    limit: Annotated[
        int | None,
        Option(
            "--limit",
            "-n",
            metavar="N",
            help=f"The latest N: {_SCREENFUL}, or {_JSON_PAGE} as JSON.",
        ),
    ] = None,
    before: Annotated[
        str | None, Option(metavar="ID", help="Only jobs submitted before this one.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List jobs and how they ended, the latest first."""
    if limit is None:
        limit = _JSON_PAGE if as_json else _SCREENFUL
    with Fleet.connect() as fleet:
        # One more tells whether there is a next page.
        wanted = limit + 1 if limit > 0 else limit
        found = fleet.jobs(bot, status, since, limit=wanted, before=before)
    page = found[:limit]
    if as_json:
        print_json(page)
    elif page:
        titles = ("ID", "TIME", "BOT", "STATUS", "JOB")
        columns([[(title, "dim") for title in titles], *map(_row, page)])
    else:
        say("No job matches." if bot or status or since or before else "There are no jobs.")
    if len(found) > len(page):
        note((f"There are earlier jobs. Add --before {page[-1].job_id}, or raise --limit.", "dim"))


def retry(
    ids: Annotated[list[str] | None, Argument(metavar="[ID]...")] = None,
    failed: Annotated[
        bool, Option("--failed", help="Every job that failed, and has not been retried.")
    ] = False,
    bot: Bot = None,
    since: Since = None,
    no_wait: NoWait = False,
    as_json: AsJson = False,
) -> None:
    """Send ended jobs again, as new jobs with the same parameters. Ctrl-C cancels them.

    --failed takes the failed, partial, timed-out and interrupted jobs, and those that were skipped
    because of them.
    """
    if bool(ids) == failed:
        raise BadInput("Either give ids from `minefleet jobs`, or pass --failed.")
    if ids and (bot or since):
        raise BadInput("--bot and --since need --failed. Remove them, or the ids.")
    with Fleet.connect() as fleet:
        send(
            fleet,
            lambda: fleet.retry(ids) if ids else fleet.retry_failed(bot, since),
            no_wait=no_wait,
            as_json=as_json,
        )


def _row(result: Result) -> list[Part]:
    moment = result.finished_at or result.started_at or result.submitted_at
    remarks = [
        task_of(result),
        result.code and f"{result.code}:",
        result.message,
        result.retried_as and f"(retried as {result.retried_as})",
    ]
    return [
        result.job_id,
        (f"{moment.astimezone():%m-%d %H:%M:%S}" if moment else "", "dim"),
        (result.bot, "bold"),
        status_of(result),
        "  ".join(filter(None, remarks)),
    ]
