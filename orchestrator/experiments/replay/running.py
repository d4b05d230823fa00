"""Gives a replay a fleet of its own, in a temporary folder."""

import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from minefleet.errors import BadInput
from minefleet.fleet import Fleet
from minefleet.local.home import Home
from minefleet.local.launch import launch
from minefleet.models.settings import WorldSettings
from minefleet.store.forgetting import forget_all

from ..execution.submitting import shared_redis
from ..execution.world_setup import await_empty, fleet_settings, stage
from ..results_folder import ResultsFolder
from ..results_reader import ResultsReader
from .comparison import Replay, ReplayedStep
from .player import ReplayPlayer
from .recording import Recording, check_server_use, find_recording

_Path = str | os.PathLike[str]


def replay_trial(
    experiment: _Path,
    trial: str,
    *,
    home: _Path | None = None,
    speed: float | str | None = None,
    save: _Path | None = None,
    plugins: Sequence[_Path] = (),
    use_server: bool = False,
    watch: Callable[[str], object] | None = None,
    on_step: Callable[[ReplayedStep], object] | None = None,
    on_end: Callable[[Replay], object] | None = None,
) -> Replay:
    """Plays the trial `TASK/CONDITION/SEED/REPEAT` again. Its record is only read.

    `experiment` is a results folder, or the name of one that was run from `home`. With `watch` a
    dashboard is served, and the replay starts when `watch` has been called with its address.
    `on_end` is called before the fleet stops. `speed` is 1 with `watch`, and otherwise "max".
    """
    folder, reader = ResultsFolder(experiment), ResultsReader(home, *shared_redis())
    source = folder if folder.exists() else os.fspath(experiment)
    paths = [Path(path) for path in plugins]
    recording = find_recording(reader, source, trial, Path(save) if save else None, paths)
    check_server_use(recording, use_server)
    pace = _pace(recording, speed, is_watched=bool(watch))
    with _staged_fleet(recording, has_dashboard=bool(watch)) as fleet:
        player = ReplayPlayer(fleet, recording, pace, on_step or (lambda _: None))
        if watch:
            watch(str(fleet.status().urls["dashboard"]))
        with fleet.database.explained():
            replay = player.run()
        if on_end:
            on_end(replay)
    return replay


def _pace(recording: Recording, speed: float | str | None, *, is_watched: bool) -> float | None:
    if recording.server:
        if speed is not None:
            raise BadInput("An outside server runs at its own rate. Remove --speed.")
        return None
    chosen = WorldSettings.read({"speed": speed}, "--speed").speed or (1 if is_watched else "max")
    return None if isinstance(chosen, str) else chosen


@contextmanager
def _staged_fleet(recording: Recording, *, has_dashboard: bool) -> Iterator[Fleet]:
    spec, server, seed = recording.spec, recording.server, recording.attempt.seed
    settings = fleet_settings(spec.task, list(spec.team), seed, server, "max")
    settings = settings.but(plugins=spec.experiment.plugins, dashboard=has_dashboard)
    if server:
        await_empty(server)
    with ExitStack() as closing:
        home = Home(closing.enter_context(tempfile.TemporaryDirectory(prefix="minefleet-replay-")))
        closing.callback(launch(settings, home).stop)
        fleet = closing.enter_context(Fleet.connect(home=home.path, name=settings.name))
        if spec.experiment.plugins and (errors := fleet.plugins().errors):
            raise BadInput(f"{errors[0]} Fix the plugin, or name another with --plugin.")
        with fleet.database.explained():
            forget_all(fleet.database)
        stage(fleet, spec.task, spec.team, seed, server)
        yield fleet
