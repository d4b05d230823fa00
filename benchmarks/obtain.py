"""One `obtain` job from empty hands for each start, in a fresh world under Paper's rules.

A start is a place in a real save, or the spawn of a `hills` seed.
"""

import argparse
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from _shared import events_of, is_under_the_sky, position_of, start_at
from _starts import Start, parse_with_starts

from minefleet import Fleet, Result
from minefleet.errors import BadInput

BOT = "alice"


@dataclass(frozen=True)
class Trial:
    is_held: bool
    """By the server's count."""
    seconds: float
    deaths: int
    has_surfaced: bool | None


def run_trial(options: argparse.Namespace, folder: Path, number: int, start: Start) -> Trial:
    world = start.terrain("hills") | {"rules": "paper", "anti_xray": options.anti_xray}
    with Fleet.launch(home=folder / f"{options.item}-{number}", world=world, flower=False) as fleet:
        start_at(fleet, BOT, start.position)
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
        deaths = len(events_of(fleet, BOT, "death"))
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
    add("--limit", type=float, default=400, help="seconds for each job")
    add("--anti-xray", type=int, choices=(0, 1, 2), default=1, help="Paper's engine mode")
    add("--surface", action="store_true", help="follow each run with go_to_surface")
    add("--trace", action="store_true", help="print what each job reported, and when")
    add("--parallel", type=int, default=3)
    add("--keep", type=Path, help="a folder in which the fleets' homes are left")
    options, starts = parse_with_starts(parser)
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
