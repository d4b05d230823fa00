"""The dashboard with 32 walking bots, one of which remembers 100,000 things, and the map's cost.

It needs the `dev` extra and Chromium, as the dashboard's tests do.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any

import psutil
import requests
from _shared import HERE, fresh_fleet

from minefleet import Fleet
from minefleet.local.home import Home
from minefleet.store.memory import Kind

sys.path.insert(0, str(HERE.parent / "tests"))
from support.browser import MISSING, chromium, find_chromium

WATCH_SECONDS = 20
RUNS = 7


def median_ms(work: Callable[[], object], runs: int = RUNS) -> float:
    times = []
    for _ in range(runs):
        began = time.monotonic()
        work()
        times.append(time.monotonic() - began)
    return 1000 * statistics.median(times)


def share_of_a_core(pids: Sequence[int]) -> float:
    def used() -> float:
        return sum(sum(psutil.Process(pid).cpu_times()[:2]) for pid in pids)

    before = used()
    time.sleep(WATCH_SECONDS)
    return 100 * (used() - before) / WATCH_SECONDS


def cost_of_the_map(fleet: Fleet) -> None:
    roster, bots = fleet.thinking.roster, fleet.status().bots
    pids = [pid for bot in bots for pid in (bot.worker_pid, bot.bridge_pid)]
    for is_on in (False, True):
        roster.share(roster.settings().model_copy(update={"map": is_on}))
        time.sleep(WATCH_SECONDS)
        cpu = share_of_a_core(pids) / len(bots)
        pss = sum(psutil.Process(pid).memory_full_info().pss for pid in pids) / len(bots) / 2**20
        print(f"an idle bot, map {'on' if is_on else 'off'}: {cpu:.2f}% of a core, {pss:.1f} MB")


def fill_memory(fleet: Fleet, bot: str, entries: int) -> None:
    """Results, which are the longest kind of entry, after one thought to search for."""
    database = fleet.thinking.database
    fleet.thinking.memory.add(bot, Kind.THOUGHT, "The needle.", {})
    fleet.submit(bot, {"action_type": "mine_by_type", "blockType": "grass_block"}).wait()
    key = database.keys.memory(bot)
    fields = next(f for _, f in database.redis.xrevrange(key, count=9) if f["kind"] == "result")
    writes = database.redis.pipeline(transaction=False)
    for _ in range(entries):
        writes.xadd(key, fields)
    writes.execute()


def replies(fleet: Fleet, url: str, bot: str) -> None:
    with requests.Session() as session:
        session.trust_env = False

        def timed(path: str) -> float:
            return median_ms(lambda: session.get(f"{url}/{path}").raise_for_status())

        memory = f"api/bots/{bot}/memory?limit=100"
        for path in ("api/fleet", "metrics", "api/map/tiles", memory):
            print(f"GET /{path}: {timed(path):.0f} ms")
        search, whole = timed(f"{memory}&search=needle"), median_ms(lambda: fleet.memory(bot), 1)
        print(f"a search of the whole memory: {search:.0f} ms, {search / whole:.2f} of reading it")


def walk(fleet: Fleet) -> None:
    for index, bot in enumerate(fleet.status().bots):
        x, z = 8 * (index % 8), 8 * (index // 8)
        fleet.console(f"tp {bot.name} {x} 64 {z}")
        corners = [[x + 20, 64, z], [x + 20, 64, z + 20], [x, 64, z + 20], [x, 64, z]] * 50
        fleet.submit_all([{"action_type": "move", "position": at} for at in corners], bot.name)


def in_the_browser(page: Any, fleet: Fleet, url: str, bot: str, server: int) -> None:
    def load(path: str) -> None:
        page.goto("about:blank")
        page.goto(f"{url}/#/{path}")
        page.locator(".entry").first.wait_for()

    def announce() -> None:
        fleet.thinking.memory.add(bot, Kind.THOUGHT, text := f"News {time.time()}", {})
        page.evaluate(_AWAIT_TEXT, text)

    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable")

    def busy_seconds() -> float:
        metrics = tools.send("Performance.getMetrics")["metrics"]
        return next(one["value"] for one in metrics if one["name"] == "ThreadTime")

    print(f"unwatched, the server takes {share_of_a_core([server]):.1f}% of a core")
    for name, path in (("fleet", ""), ("bot", f"bots/{bot}")):
        shown, lag = median_ms(lambda path=path: load(path), 3), median_ms(announce)
        before = busy_seconds()
        served = share_of_a_core([server])
        drawn = 100 * (busy_seconds() - before) / WATCH_SECONDS
        print(
            f"{name} view: shown after {shown:.0f} ms, a new entry after {lag:.0f} ms; of a core, "
            f"the server takes {served:.1f}% and the page's main thread {drawn:.1f}%"
        )


_AWAIT_TEXT = """async (text) => {
  while (!document.body.textContent.includes(text)) await new Promise((go) => setTimeout(go, 10))
}"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bots", type=int, default=32)
    parser.add_argument("--entries", type=int, default=100_000)
    options = parser.parse_args()
    if not find_chromium():
        return print(MISSING)
    settings = {"dashboard": True, "map": False, "retention": {"memory_entries": 10_000_000}}
    with fresh_fleet(bots=options.bots, **settings) as (fleet, home):
        url, server = fleet.status().urls["dashboard"], Home(home).read().processes["dashboard"].pid
        cost_of_the_map(fleet)
        fill_memory(fleet, "alice", options.entries)
        replies(fleet, url, "alice")
        walk(fleet)
        with chromium() as browser:
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            page.set_default_timeout(120_000)
            in_the_browser(page, fleet, url, "alice", server)
        print(f"the server holds {psutil.Process(server).memory_full_info().pss / 2**20:.0f} MB")
        print(f"the machine's load was {psutil.getloadavg()[1]:.1f}")
    return None


if __name__ == "__main__":
    main()
