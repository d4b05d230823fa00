"""How long after a part is killed a bot has finished its next job."""

import os
import signal
import statistics
import tempfile
import time
from contextlib import suppress

from minefleet import Fleet, MinefleetError
from minefleet.local.home import Home

RUNS = 3
STEADY_SECONDS = 35
"""Between two kills, so that no backoff from the one before is measured."""


def seconds_until_working(fleet: Fleet, pid: int) -> float:
    os.kill(pid, signal.SIGKILL)
    began = time.monotonic()
    while True:
        with suppress(MinefleetError):
            if fleet.submit("alice", {"action_type": "observe"}).wait().success:
                return time.monotonic() - began
        time.sleep(0.05)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        began = time.monotonic()
        with Fleet.launch(home=folder, flower=False) as fleet:
            cold = time.monotonic() - began
            print(f"cold start of the fleet: {cold:.1f} s")
            for part in ("bridge", "worker", "redis", "world"):
                times = []
                for _ in range(RUNS):
                    time.sleep(STEADY_SECONDS)
                    bot, parts = fleet.bot("alice"), Home(folder).read().processes
                    pid = getattr(bot, f"{part}_pid", None) or parts[part].pid
                    times.append(seconds_until_working(fleet, pid))
                median = statistics.median(times)
                print(
                    f"{part:>6}: median {median:.1f} s ({median / cold:.2f} of a cold start), "
                    f"slowest {max(times):.1f} s",
                    flush=True,
                )


if __name__ == "__main__":
    main()
