"""A bot starts with nothing and mines iron for three game days, among monsters.

Each start is a place in a real save, or the spawn of a `wilds` seed. The world runs in lockstep,
on normal difficulty and under Paper's rules. A job that ends early is sent again.
"""

import argparse
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from _shared import carried, events_of, game_time, number_in, position_of, start_at
from _starts import Start, parse_with_starts

from minefleet import Fleet

BOT = "alice"
DAY = 24_000
MINING = {"action_type": "obtain", "item": "raw_iron", "count": 1000}
RULES = (
    "difficulty normal",
    "gamerule doMobSpawning true",
    "gamerule doDaylightCycle true",
    "time set 0",
)


@dataclass(frozen=True)
class Trial:
    deaths: int
    least_food: int
    """At 0 a player starves. The server is asked five times a second."""
    iron: int


def run_trial(options: argparse.Namespace, folder: Path, number: int, start: Start) -> Trial:
    world = start.terrain("wilds") | {"rules": "paper", "speed": "max"}
    with Fleet.launch(home=folder / f"survival-{number}", world=world, flower=False) as fleet:
        start_at(fleet, BOT, start.position)
        for command in RULES:
            fleet.console(command)
        began, first = time.monotonic(), game_time(fleet)
        job, least_food, ends, trace, last = fleet.submit(BOT, MINING), 20, [], [], ""
        while (ticks := game_time(fleet) - first) < options.days * DAY:
            least_food = min(least_food, number_in(fleet, f"data get entity {BOT} foodLevel"))
            if (result := job.result()).message != last:
                last = result.message
                trace.append(f"{ticks:6} {position_of(fleet, BOT)} {last}")
            if result.status.final:
                ends.append(f"at tick {ticks} a job ended as {result.status}: {result.message}")
                # In lockstep, a job that fails at once lets no time pass.
                fleet.submit(BOT, {"action_type": "wait", "seconds": 10})
                job = fleet.submit(BOT, MINING)
            time.sleep(0.2)
        trial = Trial(
            len(events_of(fleet, BOT, "death")), least_food, carried(fleet, BOT)["raw_iron"]
        )
        reflexes = events_of(fleet, BOT, "reflex")
        counts = Counter(event.data["reflex"] for event in reflexes)
        if options.trace:
            ends += [
                *trace,
                *(e.text for e in fleet.memory(BOT, kinds=["event"])),
                str(carried(fleet, BOT)),
            ]
    heading = (
        f"{start}: {trial.deaths} deaths, food down to {least_food}, {trial.iron} raw iron, "
        f"{dict(counts)}, {time.monotonic() - began:.0f} s"
    )
    print("\n    ".join([heading, *ends]), flush=True)
    return trial


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=float, default=3)
    parser.add_argument("--trace", action="store_true", help="print what the bot reported")
    parser.add_argument("--parallel", type=int, default=2)
    parser.add_argument("--keep", type=Path, help="a folder in which the fleets' homes are left")
    options, starts = parse_with_starts(parser)
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.parallel) as pool:
        run = partial(run_trial, options, options.keep or Path(scratch))
        trials = list(pool.map(run, range(len(starts)), starts))
    alive = sum(not trial.deaths for trial in trials)
    starved = sum(not trial.least_food for trial in trials)
    iron = sorted(trial.iron for trial in trials)
    print(f"{alive} of {len(trials)} runs had no death, and {starved} starved. Raw iron: {iron}")


if __name__ == "__main__":
    main()
