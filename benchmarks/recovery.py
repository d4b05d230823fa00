"""How long after a part is killed a bot has finished its next job."""

import os
import signal
import statistics
import time
from contextlib import suppress

from _shared import fresh_fleet

from minefleet import Fleet, MinefleetError
from minefleet.local.home import Home

RUNS = 3


def seconds_until_working(fleet: Fleet, pid: int) -> float:
    os.kill(pid, signal.SIGKILL)
    began = time.monotonic()
    while True:
        with suppress(MinefleetError):
            if fleet.submit("alice", {"action_type": "observe"}).wait().success:
                return time.monotonic() - began
        time.sleep(0.05)


def main() -> None:
    for part in ("bridge", "worker", "redis", "world"):
        starts, times = [], []
        # A fresh fleet each time, so that no backoff from the kill before is measured.
        for _ in range(RUNS):
            began = time.monotonic()
            with fresh_fleet() as (fleet, home):
                starts.append(time.monotonic() - began)
                bot, parts = fleet.bot("alice"), Home(home).read().processes
                pid = getattr(bot, f"{part}_pid", None) or parts[part].pid
                times.append(seconds_until_working(fleet, pid))
        median, cold = statistics.median(times), statistics.median(starts)
        share = f"{median / cold:.2f} of a cold start"
        print(f"{part:>6}: median {median:.1f} s ({share}), slowest {max(times):.1f} s", flush=True)


if __name__ == "__main__":
    main()
