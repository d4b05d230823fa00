"""`do` and `run`."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from minefleet.fleet import Fleet
from minefleet.job import Job
from minefleet.results import Result

from ..arguments import read_action
from ..output import FAILED, AsJson, columns, note, print_json, say
from ..progress import watch
from ..views import show_result, task_of, warn_if_absent

NoWait = Annotated[bool, Option("--no-wait", help="Return as soon as it is queued.")]


def do(
    bot: Annotated[str, Argument(metavar="BOT")],
    action: Annotated[
        str, Argument(metavar="ACTION", help="One of `minefleet actions`, or a JSON object.")
    ],
    pairs: Annotated[
        list[str] | None, Argument(metavar="KEY=VALUE", help="Its parameters.")
    ] = None,
    no_wait: NoWait = False,
    urgent: Annotated[bool, Option("--urgent", help="Run it next, ahead of the queue.")] = False,
    timeout: Annotated[
        float | None, Option(metavar="SECONDS", help="Replace the action's own deadline.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Have a bot do one action, and wait for the result. Ctrl-C cancels it.

    \b
    minefleet do alice mine_by_type blockType=iron_ore count=5
    minefleet do alice '{"action_type": "move", "x": 10, "y": 64, "z": -3}'
    """
    parsed = read_action(action, pairs or [])
    with Fleet.connect() as fleet:
        job = fleet.submit(bot, parsed, urgent=urgent, timeout=timeout)
        if no_wait:
            (result,) = _leave(fleet, [job])
        else:
            (result,) = _see_through(fleet, [job], as_json, each=False)
    if as_json:
        print_json(result)
    elif no_wait:
        say(job.id)
    else:
        show_result(result)
    if not (no_wait or result.success):
        raise Exit(FAILED)


def run(
    file: Annotated[Path, Argument(metavar="JOBS_FILE", help="JSON, JSON Lines or TOML.")],
    bot: Annotated[
        str | None, Option("--bot", metavar="BOT", help="The bot for jobs that name none.")
    ] = None,
    no_wait: NoWait = False,
    as_json: AsJson = False,
) -> None:
    """Run a file of jobs, and wait for them all. Ctrl-C cancels what is left."""
    with Fleet.connect() as fleet:
        jobs = fleet.submit_file(file, bot)
        results = _leave(fleet, jobs) if no_wait else _see_through(fleet, jobs, as_json, each=True)
    if as_json:
        print_json(results)
    elif no_wait:
        columns((result.job_id, result.bot, task_of(result)) for result in results)
    else:
        counts = Counter(result.status for result in results)
        say(", ".join(f"{count} {status}" for status, count in counts.most_common()), ".")
    if not (no_wait or all(result.success for result in results)):
        raise Exit(FAILED)


def _leave(fleet: Fleet, jobs: Sequence[Job]) -> list[Result]:
    for name in dict.fromkeys(job.bot for job in jobs):
        warn_if_absent(fleet.bot(name))
    return [job.result() for job in jobs]


def _see_through(fleet: Fleet, jobs: Sequence[Job], as_json: bool, *, each: bool) -> list[Result]:
    try:
        return watch(fleet, jobs, as_json=as_json, each=each)
    except KeyboardInterrupt:
        # From the back, so that none starts because the one before it has gone.
        for job in reversed(jobs):
            job.cancel()
        note("Cancelled.")
        raise
