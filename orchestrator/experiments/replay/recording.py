"""Finds a trial's record, and checks that all it needs is still here."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from importlib.metadata import version
from pathlib import Path
from typing import Any

from minefleet.errors import BadInput
from minefleet.models.settings import find_save
from minefleet.models.validation import expand_home, shorten

from ..execution.trial_spec import TrialSpec
from ..progress import ExperimentState
from ..records import Attempt, Detail
from ..results_folder import ResultsFolder
from ..results_reader import ResultsReader
from ..spec.checks import RCON_PASSWORD
from ..spec.conditions import Condition
from ..spec.experiment import Experiment, ExperimentServer
from ..spec.tasks import BotStart
from .steps import JobScript, read_script


@dataclass(frozen=True)
class Recording:
    attempt: Attempt
    spec: TrialSpec
    """Its condition is a control, so that no model, key or policy file is needed."""
    server: ExperimentServer | None
    script: JobScript

    def cautions(self) -> Iterator[str]:
        """Why a replay may differ although nothing is wrong."""
        script = self.script
        if self.server:
            yield "It ran on an outside server, whose chance and timing do not repeat."
        elif not script.is_timed:
            yield (
                "Its record has no game times, so they are estimated, and ticks are not compared. "
                'Only a trial with speed = "max" repeats exactly.'
            )
        if len(self.spec.team) > 1:
            yield "It has several bots, which may take their turns within a tick in another order."
        if script.is_timed and any(step.is_cut and not step.is_last for step in script.steps):
            yield "A job was cancelled during the trial, and may stop a tick earlier or later."
        if self.spec.experiment.plugins:
            yield "It has plugins, which may have changed, or may draw their own random numbers."
        recorded, own = self.attempt.versions.get("minefleet"), version("minefleet")
        if recorded not in (None, own):
            yield f"It was recorded by minefleet {recorded}, and this is {own}."


def find_recording(
    reader: ResultsReader,
    source: str | ResultsFolder,
    trial: str,
    save: Path | None,
    plugins: Sequence[Path],
) -> Recording:
    """`save` and `plugins` replace the recorded paths."""
    state, attempt, detail = reader.record(source, lambda state: _scored_attempt(state, trial))
    try:
        paths = plugins or state.outline.settings.get("plugins", ())
        recording = _read(attempt, detail, _task_of(state, attempt, detail), paths)
    except (KeyError, TypeError, ValueError):
        raise BadInput(
            f"The record of {attempt.slot} is damaged, or lacks its settings. Restore "
            "trials.jsonl, or run the experiment again under another --name."
        ) from None
    for path in recording.spec.experiment.plugins:
        if not path.is_file():
            raise BadInput(
                f"The trial needs the plugin {path}, which does not exist. Put it back, or name "
                "each of the trial's plugins with --plugin."
            )
    return _with_save(recording, save)


def check_server_use(recording: Recording, is_allowed: bool) -> None:
    """The server may have become somebody's real world since the experiment."""
    if not (server := recording.server):
        return
    if not is_allowed:
        raise BadInput(
            f"The trial ran on {server.address}, and a replay resets and changes that server's "
            "world. If it may, add --use-server."
        )
    if not os.environ.get(RCON_PASSWORD):
        raise BadInput(f"An external server is reset and judged over RCON. Set {RCON_PASSWORD}.")


def _scored_attempt(state: ExperimentState, trial: str) -> Attempt:
    names = [*map(str, state.outline.slots()), *(str(one.slot) for one in state.attempts)]
    alike = (name for name in names if name.casefold() == trial.strip().casefold())
    if not (name := trial if trial in names else next(alike, None)):
        # One name in quotes, since a list of names that hold commas could not be read.
        nearest = get_close_matches(trial[:500], names, n=1, cutoff=0)[0]
        raise BadInput(
            f"{state.outline.name} has no trial {shorten(trial)}. A trial is named "
            f"TASK/CONDITION/SEED/REPEAT, as in trials.csv. The nearest is {nearest!r}."
        )
    attempts = [one for one in state.attempts if str(one.slot) == name]
    if scored := [one for one in attempts if one.is_scored]:
        return scored[-1]
    if not attempts:
        raise BadInput(f"{name} has not been played yet. Run the experiment's file first.")
    last = attempts[-1]
    raise BadInput(
        f"{name} was {last.outcome} ({last.code}), so it has no complete record. "
        f"Run the experiment's file again{' with --retry-lost' * (last.outcome == 'lost')}. "
        f"The cause: {last.message}"
    )


def _task_of(state: ExperimentState, attempt: Attempt, detail: Detail) -> dict[str, Any]:
    """As the file has it, since a start overrides only those keys of its task that it names."""
    if state.digests[0].get(attempt.task) == attempt.task_digest:
        tasks = {task["name"]: task for task in state.outline.settings["tasks"]}
        return dict(tasks[attempt.task])
    # The task has left the file. The trial's own copy has every default written out.
    task = detail.settings["task"]
    starts = map(BotStart.model_validate, task["starts"])
    return {**task, "starts": [one.model_dump(exclude_defaults=True) for one in starts]}


def _read(
    attempt: Attempt, detail: Detail, fields: dict[str, Any], plugins: Sequence[Path | str]
) -> Recording:
    settings = detail.settings
    experiment = Experiment.model_validate(
        {
            "name": attempt.experiment,
            "tasks": [fields],
            "plugins": [expand_home(path).absolute() for path in plugins],
        }
    )
    task, condition = experiment.tasks[0], Condition(policy="idle")
    spec = TrialSpec(experiment, task, condition, task.team(settings["condition"]["bots"]))
    server = settings.get("server") and ExperimentServer.model_validate(settings["server"])
    return Recording(attempt, spec, server, read_script(attempt, detail))


def _with_save(recording: Recording, save: Path | None) -> Recording:
    task = recording.spec.task
    if recording.server or not task.save:
        if save:
            raise BadInput(f"{recording.attempt.slot} did not play on a save. Remove --save.")
        return recording
    if not (folder := expand_home(save or task.save)).exists():
        raise BadInput(
            f"The trial needs the save {folder}, which does not exist. Put it back, or name its "
            "new place with --save."
        )
    task = task.but(world=str(find_save(folder, Path.cwd())))
    return replace(recording, spec=replace(recording.spec, task=task))
