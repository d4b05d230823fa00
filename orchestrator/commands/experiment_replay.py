"""`experiment replay`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from minefleet.errors import BadInput, MinefleetError

from ..foreground import interrupt_once
from ..output import BAD_INPUT, FAILED, AsJson, note, print_error, print_json, say
from .experiment_name import experiment_name


def replay(
    name: Annotated[str, Argument(metavar="NAME", help="Its name, file or results folder.")],
    trial: Annotated[str, Argument(metavar="TRIAL", help="TASK/CONDITION/SEED/REPEAT.")],
    watch: Annotated[
        bool, Option("--watch", help="Serve a dashboard, and play at the game's own rate.")
    ] = False,
    speed: Annotated[
        str | None, Option(metavar="N|max", help="Play N times as fast. It changes no result.")
    ] = None,
    save: Annotated[
        Path | None, Option(metavar="FOLDER", help="Where the trial's save is now.")
    ] = None,
    plugin: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Replaces the recorded plugins.")
    ] = None,
    use_server: Annotated[
        bool, Option("--use-server", help="Let it reset the outside server that the trial ran on.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Play a trial again from its record, with no model, and name the first step that differs.

    Exit status: 0 same, 1 different, 2 it could not be replayed.
    """
    from ..experiments.replay import Replay, replay_trial, views
    from ..experiments.store import UnknownExperiment

    def announce(url: str) -> None:
        note(f"Dashboard: {url}")
        _await_enter("Open it, then press Enter to start.")

    def conclude(found: Replay) -> None:
        if as_json:
            print_json(found)
        for text in () if as_json else views.summary_lines(found):
            say(text)
        if watch:
            _await_enter("Press Enter to close the dashboard.")

    name = experiment_name(name)
    interrupt_once()
    try:
        found = replay_trial(
            name,
            trial,
            speed=speed,
            save=save,
            plugins=plugin or (),
            use_server=use_server,
            watch=announce if watch else None,
            on_step=lambda step: note(views.step_line(step)),
            on_end=conclude,
        )
    except MinefleetError as error:
        if isinstance(error, UnknownExperiment):
            error = BadInput(f"{error} Or give its results folder, such as results/{name}.")
        # Whatever went wrong, a script must not take it for a difference.
        print_error(error)
        raise Exit(BAD_INPUT) from None
    if not found.same:
        raise Exit(FAILED)


def _await_enter(request: str) -> None:
    if sys.stdin and sys.stdin.isatty():
        note(request)
        sys.stdin.readline()
