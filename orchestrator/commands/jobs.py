"""`job`, `cancel` and `stop`."""

from contextlib import suppress
from typing import Annotated

from typer import Argument, Exit, Option

from minefleet.errors import BadInput, MinefleetError
from minefleet.fleet import Fleet
from minefleet.models.results import Status

from ..output import FAILED, AsJson, note, print_json, say
from ..progress import watch
from ..views import result_line, show_result, warn_if_absent

_STOPPING_SECONDS = 30
_MOST_SHOWN = 20

JobId = Annotated[str, Argument(metavar="ID")]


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
    shown = [r for place, r in enumerate(results) if place < _MOST_SHOWN or r.started_at]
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
