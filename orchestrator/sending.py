"""What the commands that send jobs share: waiting, printing, and cancelling on Ctrl-C."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Annotated

from typer import Exit, Option

from minefleet.fleet import Fleet
from minefleet.interrupts import uninterrupted
from minefleet.job import Job
from minefleet.models.results import Result

from .output import FAILED, columns, note, print_json, say
from .progress import watch
from .views import show_result, task_of, warn_if_absent

NoWait = Annotated[bool, Option("--no-wait", help="Return as soon as it is queued.")]


def send(
    fleet: Fleet,
    submit: Callable[[], Sequence[Job]],
    *,
    no_wait: bool,
    as_json: bool,
    single: bool = False,
) -> None:
    """Whenever Ctrl-C ends this, none of the jobs is left. A `single` one is shown in full."""
    jobs: Sequence[Job] = ()
    try:
        jobs = submit()
        if no_wait:
            for name in dict.fromkeys(job.bot for job in jobs):
                warn_if_absent(fleet.bot(name))
            results = fleet.results(jobs)
        else:
            results = watch(fleet, jobs, as_json=as_json, each=not single)
        if as_json:
            print_json(results[0] if single else results)
        else:
            _show(results, no_wait=no_wait, single=single)
    except KeyboardInterrupt:
        with uninterrupted():
            # An interrupted read may have left its reply behind on a connection.
            fleet.database.redis.connection_pool.disconnect()
            fleet.cancel_all(jobs)
            note("Cancelled. None of these jobs is still queued.")
        raise
    if not (no_wait or all(result.success for result in results)):
        raise Exit(FAILED)


def _show(results: Sequence[Result], *, no_wait: bool, single: bool) -> None:
    if not results:
        say("There was nothing to send.")
    elif single and no_wait:
        say(results[0].job_id)
    elif single:
        show_result(results[0])
    elif no_wait:
        columns((result.job_id, result.bot, task_of(result)) for result in results)
    else:
        counts = Counter(result.status for result in results)
        say(", ".join(f"{count} {status}" for status, count in counts.most_common()), ".")
