"""One `obtain` job from empty hands in `hills`, for each of several seeds."""

import argparse
import re
import statistics
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from minefleet import Fleet


@dataclass(frozen=True)
class Trial:
    seed: int
    is_held: bool
    """By the server's count."""
    seconds: float
    deaths: int
    message: str


def run_trial(item: str, limit: float, folder: Path, seed: int) -> Trial:
    world = {"generator": "hills", "seed": seed}
    with Fleet.launch(home=folder / f"{item}-{seed}", world=world, flower=False) as fleet:
        result = fleet.submit(
            "alice", {"action_type": "obtain", "item": item}, timeout=limit
        ).wait()
        assert result.started_at and result.finished_at
        events = fleet.memory("alice", kinds=["event"])
        trial = Trial(
            seed=seed,
            is_held=bool(re.match("Found", fleet.console(f"clear alice {item} 0"))),
            seconds=(result.finished_at - result.started_at).total_seconds(),
            deaths=sum(event.data.get("event") == "death" for event in events),
            message=result.message,
        )
    print(
        f"seed {seed:>2}: {trial.seconds:4.0f} s, {trial.deaths} deaths. {trial.message}",
        flush=True,
    )
    return trial


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--item", default="iron_pickaxe")
    parser.add_argument("--seeds", type=int, nargs="+", default=list(range(1, 11)))
    parser.add_argument("--limit", type=float, default=600, help="seconds for each job")
    parser.add_argument("--parallel", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="a folder in which the fleets' homes are left")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.parallel) as pool:
        run = partial(run_trial, options.item, options.limit, options.keep or Path(scratch))
        trials = list(pool.map(run, options.seeds))
    times = [trial.seconds for trial in trials if trial.is_held and not trial.deaths]
    print(f"{options.item}: {len(times)} of {len(trials)} seeds, with no death")
    if times:
        print(f"median {statistics.median(times):.0f} s, slowest {max(times):.0f} s")


if __name__ == "__main__":
    main()
