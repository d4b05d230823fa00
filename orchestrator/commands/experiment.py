"""`experiment` and its subcommands."""

import secrets
import signal
import sys
import tempfile
import time
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer

from minefleet.errors import BadInput

from ..experiments import views
from ..experiments.analysis.scores import analyse
from ..experiments.execution.runner_pool import MAX_RUNNERS, RunnerPool
from ..experiments.execution.submitting import opened, shared_redis, submit
from ..experiments.following import follow, watch
from ..experiments.progress import ExperimentState, Progress
from ..experiments.results_folder import ResultsFolder
from ..experiments.results_reader import ResultsReader
from ..experiments.store import UnknownExperiment, refuse_changes
from ..foreground import interrupt_once
from ..output import FAILED, AsJson, SpeedOption, note, print_json, print_outcome, say
from .experiment_name import experiment_name
from .experiment_replay import replay

experiment = Typer(
    help="Compare models, prompts and team sizes. Runs a file, and writes a report.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

_Name = Annotated[
    str | None, Argument(metavar="[NAME]", help="Its name or its file. Default: the only one.")
]
_Parallel = Annotated[
    int, Option(metavar="N", min=0, max=MAX_RUNNERS, help="Trials at a time on this machine.")
]
_Output = Annotated[
    Path | None, Option("--output", "-o", metavar="FOLDER", help="Default: results/NAME.")
]


@experiment.command()
def run(
    file: Annotated[Path, Argument(metavar="FILE.toml")],
    parallel: _Parallel = 1,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Print the trials and the worst-case time, and run none.")
    ] = False,
    detach: Annotated[bool, Option("--detach", "-d", help="Return once it is queued.")] = False,
    name: Annotated[
        str | None, Option("--name", metavar="NAME", help="Run it under another name.")
    ] = None,
    output: _Output = None,
    retry_lost: Annotated[
        bool, Option("--retry-lost", help="Retry the trials that were lost at every attempt.")
    ] = False,
    flower: Annotated[bool, Option(help="Start Flower, unless a shared Redis is used.")] = True,
    as_json: AsJson = False,
    speed: SpeedOption = None,
    cache: Annotated[
        Path | None, Option(metavar="FOLDER", help="Keep the models' replies, and use them again.")
    ] = None,
    offline: Annotated[
        bool, Option("--offline", help="Call no model. A reply that the cache lacks is an error.")
    ] = False,
    only: Annotated[
        list[str] | None, Option(metavar="TASK", help="Run only this task. It may have a *.")
    ] = None,
) -> None:
    """Run an experiment, or resume it. You may close the terminal. Ctrl-C cancels."""
    from ..experiments.preview import preview
    from ..experiments.spec.checks import check, variables_for
    from ..experiments.spec.experiment import read_experiment

    spec, reader = read_experiment(file, name, speed), _reader()
    spec = spec.with_cache(cache, offline=offline).with_only(only or ())
    is_shared = shared_redis()[0] is not None
    if not (parallel or is_shared):
        raise BadInput("--parallel 0 leaves the trials to other machines. Set MINEFLEET_REDIS_URL.")
    check(spec, runs_here=parallel > 0 and not dry_run)
    outline = spec.outline()
    folder = ResultsFolder(output) if output else reader.folder_for(spec.name)
    if dry_run:
        past = folder.state() if folder.exists() else None
        with suppress(UnknownExperiment):
            past = reader.standing(spec.name) if is_shared or not output else past
        if past:
            refuse_changes(past, outline)
            pardoned = len(past.attempts) if retry_lost else past.control.pardoned
            control = past.control.but(pardoned=pardoned)
            past = replace(past, outline=outline, control=control)
        preview(spec, past, parallel, as_json)
        return
    options = {"flower": flower and not is_shared, "retry_lost": retry_lost}
    variables = variables_for(spec)
    state = submit(
        reader.daemon_home, outline, folder, parallel=parallel, variables=variables, **options
    )
    try:
        _announce(reader, state.progress(), folder)
        if detach:
            if as_json:
                print_json(state.progress())
            return
        state = follow(reader, state, folder)
    except KeyboardInterrupt:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        with opened(reader.daemon_home) as store:
            store.cancel(spec.name)
        note("Cancelled. The finished trials are kept. Run the same command to resume.")
        raise
    _show_report(state, folder, as_json)
    progress = state.progress()
    if progress.succeeded + progress.failed < progress.total:
        raise Exit(FAILED)


@experiment.command()
def status(
    name: Annotated[str | None, Argument(metavar="[NAME]", help="Default: all of them.")] = None,
    live: Annotated[
        bool, Option("--follow", "-f", help="Keep updating until nothing is running.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Show the progress of the experiments."""
    reader = _reader()

    def read() -> list[Progress]:
        if name:
            return [reader.standing(_resolve_name(reader, name)).progress()]
        return reader.experiments()

    if live:
        watch(read)
    if as_json:
        print_json({"experiments": read(), "urls": {"flower": reader.daemon_home.flower_url()}})
        return
    for progress in (found := read()):
        for line in views.progress_lines(progress):
            say(line)
    if not found:
        say("There are no experiments. Start one with `minefleet experiment run FILE.toml`.")
    elif url := reader.daemon_home.flower_url():
        say(f"Flower: {url}")


@experiment.command()
def report(
    name: Annotated[
        str | None,
        Argument(metavar="[NAME]", help="Its name, file or results folder. Default: the only one."),
    ] = None,
    output: _Output = None,
    as_json: AsJson = False,
) -> None:
    """Print the results, and write them as an HTML page, JSON Lines and CSV."""
    reader = _reader()
    saved = ResultsFolder(name) if name else None
    source = saved if saved and saved.exists() else _resolve_name(reader, name)
    state, folder = reader.export(source, output)
    _show_report(state, folder, as_json)


experiment.command()(replay)


@experiment.command()
def cancel(name: _Name = None, as_json: AsJson = False) -> None:
    """Stop an experiment. Its finished trials are kept, and running its file again resumes."""
    reader = _reader()
    name = _resolve_name(reader, name, only_open=True)
    if was_open := reader.standing(name).is_open:
        with opened(reader.daemon_home) as store:
            store.cancel(name)
            while (state := store.find(name)) and state.control.claims:
                store.release_claims(state)
                time.sleep(0.2)
    text = f"{name} is cancelled." if was_open else f"{name} was not running."
    print_outcome(as_json, {"name": name, "cancelled": was_open}, text)


@experiment.command()
def forget(name: Annotated[str, Argument(metavar="NAME")]) -> None:
    """Remove an ended experiment from Redis and from the list. Its files stay."""
    reader = _reader()
    name = reader.standing(_resolve_name(reader, name)).outline.name
    with opened(reader.daemon_home) as store:
        if (state := store.find(name)) and state.is_open:
            raise BadInput(f"{name} has not ended. First run `minefleet experiment cancel {name}`.")
        store.forget(name)
        reader.daemon_home.note_folder(name, None)
    say(f"{name} is forgotten.")


@experiment.command()
def runner(parallel: _Parallel = 1) -> None:
    """Run trials from MINEFLEET_REDIS_URL until stopped. For additional machines."""
    from minefleet.local import toolchain
    from minefleet.local.process_group import ProcessGroup
    from minefleet.local.stopping import end_parts
    from minefleet.store.database import Database

    (url, fleet), daemon_home, parts = shared_redis(), _reader().daemon_home, ProcessGroup()
    if not url or not parallel:
        raise BadInput("A runner needs MINEFLEET_REDIS_URL, and --parallel 1 or more.")
    with closing(Database(url, fleet)) as database:
        database.check_format()
    toolchain.require(toolchain.REDIS)
    toolchain.node_command()
    daemon_home.create()
    mark = secrets.token_hex(3)
    (logs := daemon_home.path / "logs" / mark).mkdir()
    interrupt_once()
    with tempfile.TemporaryDirectory(prefix="minefleet-") as scratch, suppress(KeyboardInterrupt):
        try:
            RunnerPool(parts, url, fleet, mark, Path(scratch), logs).grow_to(parallel)
            note(f"Running trials, {parallel} at a time, with logs in {logs}. Stop with Ctrl-C.")
            while True:
                parts.restart_the_dead()
                time.sleep(0.5)
        finally:
            end_parts(parts.ids())
            parts.close()


@experiment.command("import")
def import_(
    file: Annotated[Path, Argument(metavar="FILE", help="MineCollab's JSON or MineLand's YAML.")],
    supply_missing: Annotated[
        bool, Option("--supply-missing", help="Deal out the ingredients that a cooking task lacks.")
    ] = False,
) -> None:
    """Print another benchmark's tasks as an experiment. Changes are listed on stderr."""
    from ..experiments.importing.convert import convert

    text = convert(file, note, supply_missing=supply_missing)
    # TOML is UTF-8, whatever the terminal is.
    getattr(sys.stdout, "reconfigure", lambda **_: None)(encoding="utf-8")
    sys.stdout.write(text)


def _reader() -> ResultsReader:
    return ResultsReader(None, *shared_redis())


def _resolve_name(reader: ResultsReader, given: str | None, *, only_open: bool = False) -> str:
    if given:
        return experiment_name(given)
    found = reader.experiments()
    names = [one.name for one in found if one.is_open or not only_open] or [o.name for o in found]
    if len(names) != 1:
        choice = f"Name one of: {', '.join(names)}." if names else "Run one first."
        raise BadInput(f"There are {len(names) or 'no'} experiments. {choice}")
    return names[0]


def _announce(reader: ResultsReader, progress: Progress, folder: ResultsFolder) -> None:
    left = progress.total - progress.done
    note(
        (progress.name, "bold"), f": {left} of {progress.total} trials to run, into {folder.path}."
    )
    if not progress.is_open:
        return
    queued = [one.name for one in reader.experiments() if one.is_open]
    if others := [name for name in queued if name != progress.name]:
        note(f"Also queued: {', '.join(others)}.")
    if url := reader.daemon_home.flower_url():
        note(f"Flower: {url}")
    note(("It continues if you close this terminal. See `minefleet experiment status`.", "dim"))


def _show_report(experiment: ExperimentState, folder: ResultsFolder, as_json: bool) -> None:
    analysis = analyse(experiment)
    if as_json:
        files = {"report": folder.report, "csv": folder.table, "trials": folder.scored}
        print_json(analysis.model_dump(mode="json") | {"files": files})
        return
    views.show_analysis(analysis)
    if (state := analysis.progress.state) in ("cancelled", "cost_limit", "interrupted"):
        say((f"{state.replace('_', ' ').capitalize()}. {analysis.progress.note}", "yellow"))
    say(f"Report: {folder.report}")
