"""`job`, `jobs`, `retry`, `cancel` and `stop`."""

from contextlib import suppress
from typing import Annotated

from typer import Argument, Exit, Option

from minefleet.errors import BadInput, MinefleetError
from minefleet.fleet import Fleet
from minefleet.models.results import Result, Status

from ..output import FAILED, AsJson, Part, note, print_json, say, table
from ..progress import watch
from ..sending import NoWait, send
from ..views import result_line, show_result, status_of, task_of, warn_if_absent

_STOPPING_SECONDS = 30
_MAX_SHOWN = 20
_LIMIT = 50
_JSON_LIMIT = 1000

JobId = Annotated[str, Argument(metavar="ID")]
Bot = Annotated[str | None, Option("--bot", metavar="BOT", help="Only this bot's jobs.")]
Since = Annotated[
    str | None,
    Option(metavar="WHEN", help="Leave out jobs that ended earlier: 30m, 8h, 2d, or a date."),
]


def job(
    job_id: JobId,
    wait: Annotated[bool, Option("--wait", help="Wait until it has ended.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show a job's result, or its progress so far."""
    with Fleet.connect() as fleet:
        found = fleet.job(job_id)
        (result,) = watch(fleet, [found], as_json=as_json, each=False) if wait else [found.result()]
        if result.status is Status.QUEUED:
            warn_if_absent(fleet.bot(result.bot))
    (print_json if as_json else show_result)(result)
    if wait and not result.success:
        raise Exit(FAILED)


def jobs(
    bot: Bot = None,
    status: Annotated[
        list[str] | None, Option(metavar="STATUSES", help=f"Only these of: {', '.join(Status)}.")
    ] = None,
    since: Since = None,
    limit: Annotated[
        int | None,
        Option(
            "--limit", "-n", metavar="N", help=f"The latest N: {_LIMIT}, or {_JSON_LIMIT} as JSON."
        ),
    ] = None,
    before: Annotated[
        str | None, Option(metavar="ID", help="Only jobs submitted before this one.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List jobs and how they ended, the latest first."""
    if limit is None:
        limit = _JSON_LIMIT if as_json else _LIMIT
    with Fleet.connect() as fleet:
        # One more tells whether there is a next page.
        wanted = limit + 1 if limit > 0 else limit
        found = fleet.jobs(bot, status, since, limit=wanted, before=before)
    page = found[:limit]
    if as_json:
        print_json(page)
    elif page:
        table(("ID", "TIME", "BOT", "STATUS", "JOB"), map(_row, page))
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


def cancel(job_id: JobId, as_json: AsJson = False) -> None:
    """Cancel a job, queued or running."""
    with Fleet.connect() as fleet:
        found = fleet.job(job_id)
        found.cancel()
        result = found.wait(_STOPPING_SECONDS)
    if result.status is not Status.CANCELLED:
        note("The job had already ended.")
    (print_json if as_json else show_result)(result)


def stop(
    bots: Annotated[list[str] | None, Argument(metavar="BOT")] = None,
    everyone: Annotated[bool, Option("--all", help="Stop every bot.")] = False,
    as_json: AsJson = False,
) -> None:
    """End the goal and the running job of some bots, and clear their queues."""
    if bool(bots) == everyone:
        raise BadInput("Either name the bots, as in `minefleet stop alice bob`, or pass --all.")
    with Fleet.connect() as fleet:
        chosen = [fleet.bot(name) for name in bots] if bots else fleet.status().bots
        with_goals = {b.name: b.goal.text for b in chosen if b.goal and b.goal.status == "active"}
        jobs = fleet.stop_bots(bots or None)
        results = [
            result if result.status.final else job.wait(_STOPPING_SECONDS)
            for job, result in zip(jobs, fleet.results(jobs), strict=True)
        ]
        if everyone:
            _name_running_experiments(fleet)
    if as_json:
        print_json(results)
        return
    shown = [r for place, r in enumerate(results) if place < _MAX_SHOWN or r.started_at]
    for result in shown:
        say(result_line(result))
    if others := len(results) - len(shown):
        say(f"And {others} more, cancelled before they started.")
    for name, goal in with_goals.items():
        say(f"{name} has stopped its goal: {goal}")
    if not results and not with_goals:
        say("No job was running or queued.")


def _name_running_experiments(fleet: Fleet) -> None:
    """Their trials have their own fleets, so they keep running and spending money."""
    from ..experiments.results_reader import ResultsReader

    reader = ResultsReader(redis_url=fleet.database.url, name=fleet.database.keys.fleet)
    # The bots have stopped, whether or not the experiments can be read.
    with suppress(MinefleetError):
        for name in (one.name for one in reader.experiments() if one.is_moving):
            advice = f"Stop it with `minefleet experiment cancel {name}`."
            note((f"The experiment {name} is still running. {advice}", "yellow"))
