"""How long the environment's steps and resets take, next to a bare job in the same run."""

import argparse
import os
import statistics
import time
from collections.abc import Callable

from minefleet import MinecraftEnv

ITEMS = {"iron_pickaxe": 1, "coal": 16, "oak_log": 8, "bread": 4, "cobblestone": 64}
LIBRARY = "\n".join(
    f"async function skill{n}(bot) {{ for (const it of bot.inventory.items()) bot.chat(it.name) }}"
    for n in range(1000)
)
"""About as large as a published skill library with its primitives."""


def milliseconds(work: Callable[[], object], times: int) -> list[float]:
    work()
    spans = []
    for _ in range(times):
        began = time.perf_counter()
        work()
        spans.append(1000 * (time.perf_counter() - began))
    return spans


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=int, default=100, help="for each step; a fifth for resets")
    times = parser.parse_args().times
    with MinecraftEnv(allow_code=True) as env:
        env.reset(options={"inventory": ITEMS})

        def step(action: object) -> None:
            assert env.step(action)[4]["result"]["success"]

        def reset() -> None:
            assert env.reset(options={"inventory": ITEMS})[0]["inventory"] == ITEMS

        env.unpause()
        bare = milliseconds(
            lambda: env.fleet.submit("bot", {"action_type": "observe"}).wait(), times
        )
        rows = {
            "a bare job, unpaused": (bare, None),
            "empty step": (milliseconds(lambda: step(""), times), 100),
            "code step `;`": (milliseconds(lambda: step(";"), times), 100),
            f"the same with {len(LIBRARY) // 1000} kB of programs": (
                milliseconds(lambda: step({"code": ";", "programs": LIBRARY}), times),
                100,
            ),
            "observe()": (milliseconds(env.observe, times), None),
            "hard reset, five kinds of item": (milliseconds(reset, max(2, times // 5)), 1000),
        }
    print(f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    for name, (spans, target) in rows.items():
        median, slow = statistics.median(spans), statistics.quantiles(spans, n=20)[-1]
        verdict = (
            f"  target {target} ms: {'met' if median < target else 'MISSED'}" if target else ""
        )
        ratio = median / statistics.median(bare)
        print(f"{name:<34} median {median:4.0f} ms  p95 {slow:4.0f} ms  {ratio:4.1f} jobs{verdict}")


if __name__ == "__main__":
    main()
