"""Submits and stops 10,000 jobs, with this code and with the first release, in turns.

Needs the git history. Both go through one Redis that syncs every write to disk. No worker runs.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

RELEASE = "de4ee59"
JOBS = 10_000
ROUNDS = 3
ROOT = Path(__file__).parents[1]


def measure(url: str) -> None:
    """In a process of its own, which imports whichever minefleet comes first on its path."""
    import minefleet

    entries = [{"action_type": "move", "x": x, "y": 64, "z": 0} for x in range(JOBS)]
    with minefleet.Fleet(url) as fleet:
        # The first call imports Celery.
        fleet.submit_all(entries[:1], "alice")
        fleet.stop("alice")
        began = time.perf_counter()
        fleet.submit_all(entries, "alice")
        submitted = time.perf_counter()
        stopped = fleet.stop("alice")
        ended = time.perf_counter()
        assert [job.result().status for job in stopped] == ["cancelled"] * JOBS
    seconds = {"submit": submitted - began, "stop": ended - submitted}
    print(json.dumps([minefleet.__file__, seconds]))


def main() -> None:
    from _shared import fleet_without_workers

    times: dict[tuple[str, Path], list[float]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        released = Path(folder)
        archive = subprocess.check_output(["git", "archive", RELEASE, "minefleet"], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=released, check=True)
        for code in (released, ROOT) * ROUNDS:
            with fleet_without_workers("alice") as fleet:
                command = [sys.executable, __file__, fleet.database.url]
                output = subprocess.check_output(
                    command, env=os.environ | {"PYTHONPATH": str(code)}
                )
            imported, seconds = json.loads(output)
            assert Path(imported).is_relative_to(code), imported
            for what, taken in seconds.items():
                times[what, code].append(taken)
    for what in ("submit", "stop"):
        before, now = (statistics.median(times[what, code]) for code in (released, ROOT))
        print(f"{what}: {now:.2f} s; {RELEASE}: {before:.2f} s; {before / now:.1f} times as fast")


if __name__ == "__main__":
    measure(sys.argv[1]) if sys.argv[1:] else main()
