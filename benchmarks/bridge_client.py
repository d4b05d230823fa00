"""A worker's call into its bridge: `http.client`, which the worker uses, against `requests`.

Both keep their connection open, and send the same empty call to one real bridge, in turns.
"""

import statistics
import time
from collections import defaultdict
from contextlib import closing

import requests
from _shared import percentile

from minefleet.workers.bot.bridge import Bridge
from minefleet.workers.bot.wire.requests import AbortRequest

TURNS, CALLS = 50, 100


def main() -> None:
    with closing(Bridge()) as bridge, requests.Session() as session:
        bridge.await_ready()
        # Its best case: no look for proxies or a .netrc at each call.
        session.trust_env = False
        session.headers["Authorization"] = f"Bearer {bridge._token}"
        url = f"http://127.0.0.1:{bridge._port}/abort"
        body = {"scope": 0, "guarded": False, "args": {"through": 0}}
        clients = {
            "http.client": lambda: bridge.call(AbortRequest(through=0)),
            "requests": lambda: session.post(url, json=body).json()["value"],
        }
        times: dict[str, list[float]] = defaultdict(list)
        cpu: dict[str, float] = defaultdict(float)
        for _ in range(TURNS):
            for name, call in clients.items():
                bridge.heartbeat()
                used = time.process_time()
                for _ in range(CALLS):
                    began = time.perf_counter()
                    call()
                    times[name].append((time.perf_counter() - began) * 1000)
                cpu[name] += (time.process_time() - used) * 1000 / (TURNS * CALLS)
    for name, taken in times.items():
        print(
            f"{name:12} p50 {statistics.median(taken):.2f} ms, p99 {percentile(taken, 99):.2f} ms, "
            f"the worker's CPU {cpu[name]:.2f} ms a call"
        )
    ratio = statistics.median(times["requests"]) / statistics.median(times["http.client"])
    cpu_ratio = cpu["requests"] / cpu["http.client"]
    print(f"requests takes {ratio:.1f} times as long, and {cpu_ratio:.1f} times the CPU")


if __name__ == "__main__":
    main()
