"""One `obtain` job from empty hands for each start, in a fresh world under Paper's rules.

A start is a place in a real save, or the spawn of a `hills` seed. A file of starts is TOML:

    [[starts]]
    save = "worlds/forest"    # relative to the file
    position = [9, 67, -2]    # left out, the save's spawn

    [[starts]]
    seed = 7
"""

import argparse
import statistics
import tempfile
import time
import tomllib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from _shared import is_under_the_sky, position_of
from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from minefleet import Fleet, Position, Result
from minefleet.errors import BadInput

BOT = "alice"


class Start(BaseModel):
    model_config = ConfigDict(extra="forbid")

    save: Path | None = None
    seed: int | None = None
    position: Position | None = None

    def __str__(self) -> str:
        world = self.save.name if self.save else f"hills {self.seed}"
        return f"{world} {self.position or 'spawn'}"

    @property
    def terrain(self) -> dict[str, Any]:
        return {"save": self.save} if self.save else {"generator": "hills", "seed": self.seed}


@dataclass(frozen=True)
class Trial:
    is_held: bool
    """By the server's count."""
    seconds: float
    deaths: int
    has_surfaced: bool | None


def run_trial(options: argparse.Namespace, folder: Path, number: int, start: Start) -> Trial:
    world = start.terrain | {"rules": "paper", "anti_xray": options.anti_xray}
    with Fleet.launch(home=folder / f"{options.item}-{number}", world=world, flower=False) as fleet:
        if start.position:
            x, y, z = start.position.xyz
            fleet.console(f"tp {BOT} {x} {y} {z}")
            fleet.console(f"spawnpoint {BOT} {x} {y} {z}")
        result, seconds, trace = run_job(fleet, options.limit, "obtain", item=options.item)
        is_held = fleet.console(f"clear {BOT} {options.item} 0").startswith("Found")
        steps = zip(result.data.get("steps", ()), result.data.get("step_seconds", ()), strict=True)
        lines = [
            f"{result.message} It ended at {position_of(fleet, BOT)}.",
            "; ".join(f"{step} ({took:.0f} s)" for step, took in steps),
            *(trace if options.trace else ()),
        ]
        has_surfaced = None
        if options.surface:
            result, took, _ = run_job(fleet, options.limit, "go_to_surface")
            end = position_of(fleet, BOT)
            has_surfaced = result.success and is_under_the_sky(fleet, end)
            verdict = "under the sky" if has_surfaced else f"NOT OUT ({result.message})"
            lines.append(f"go_to_surface: {verdict} at {end} after {took:.0f} s")
        events = fleet.memory(BOT, 1000, kinds=["event"])
        deaths = sum(event.data.get("event") == "death" for event in events)
    heading = f"{start}: {'held' if is_held else 'NOT HELD'} after {seconds:.0f} s, {deaths} deaths"
    print("\n    ".join([heading, *lines]), flush=True)
    return Trial(is_held, seconds, deaths, has_surfaced)


def run_job(
    fleet: Fleet, limit: float, action: str, **parameters: Any
) -> tuple[Result, float, list[str]]:
    """The result, the seconds that it took, and what the job reported on the way."""
    job = fleet.submit(BOT, {"action_type": action, **parameters}, timeout=limit)
    began, last, trace = time.monotonic(), "", []
    while not (result := job.result()).status.final:
        if result.message != last:
            last = result.message
            trace.append(f"{time.monotonic() - began:5.1f} {last}")
        time.sleep(0.25)
    assert result.started_at and result.finished_at
    return result, (result.finished_at - result.started_at).total_seconds(), trace


def starts_from(options: argparse.Namespace) -> list[Start]:
    starts = [Start(seed=seed) for seed in options.seeds]
    if options.save:
        starts += [Start(save=options.save, position=at) for at in options.at or [None]]
    if options.starts:
        listed = tomllib.loads(options.starts.read_text("utf-8-sig")).get("starts")
        for start in TypeAdapter(list[Start]).validate_python(listed):
            save = start.save and options.starts.parent / start.save
            starts.append(start.model_copy(update={"save": save}))
    return starts or [Start(seed=seed) for seed in range(1, 11)]


def summarise(item: str, trials: list[Trial]) -> None:
    times = [trial.seconds for trial in trials if trial.is_held and not trial.deaths]
    deaths = sum(trial.deaths for trial in trials)
    print(f"{item}: {len(times)} of {len(trials)} starts, {deaths} deaths")
    if times:
        # A run that failed counts as slower than any that succeeded.
        median = statistics.median(times + [float("inf")] * (len(trials) - len(times)))
        print(f"median of all runs {median:.0f} s, slowest success {max(times):.0f} s")
    if surfaced := [trial.has_surfaced for trial in trials if trial.has_surfaced is not None]:
        print(f"go_to_surface: {sum(surfaced)} of {len(surfaced)}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--item", default="iron_pickaxe")
    add("--starts", type=Path, help="a file of starts")
    add("--save", type=Path, help="the folder of a save")
    add("--at", nargs=3, type=int, action="append", metavar=("X", "Y", "Z"), help="a start in it")
    add("--seeds", type=int, nargs="+", default=[], help="of hills; with no start given, 1 to 10")
    add("--limit", type=float, default=400, help="seconds for each job")
    add("--anti-xray", type=int, choices=(0, 1, 2), default=1, help="Paper's engine mode")
    add("--surface", action="store_true", help="follow each run with go_to_surface")
    add("--trace", action="store_true", help="print what each job reported, and when")
    add("--parallel", type=int, default=3)
    add("--keep", type=Path, help="a folder in which the fleets' homes are left")
    options = parser.parse_args()
    if options.at and not options.save:
        parser.error("--at needs --save")
    try:
        starts = starts_from(options)
    except (OSError, tomllib.TOMLDecodeError, ValidationError) as error:
        parser.error(f"the starts cannot be read: {error}")
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.parallel) as pool:
        run = partial(run_trial, options, options.keep or Path(scratch))
        try:
            trials = list(pool.map(run, range(len(starts)), starts))
        except BadInput as error:
            pool.shutdown(cancel_futures=True)
            parser.error(str(error))
    summarise(options.item, trials)


if __name__ == "__main__":
    main()
