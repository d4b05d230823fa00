"""The dashboard with 32 busy bots and a memory of 100,000 entries, and what the map costs a bot.

One bot is real. The dashboard sees only Redis, so for the others a thread writes there what their
workers would, and leaves the cores to what is measured.

It needs the `dev` extra and Chromium, as the dashboard's tests do.
"""

import argparse
import math
import statistics
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import psutil
import requests
from _shared import HERE, fresh_fleet

from minefleet import Fleet
from minefleet.local.home import Home
from minefleet.models.geometry import Point
from minefleet.models.settings import BotSettings
from minefleet.models.state import Presence
from minefleet.store.map_tiles import MAX_TRAIL, MapStore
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


def cpu_seconds(pids: Sequence[int]) -> float:
    return sum(sum(psutil.Process(pid).cpu_times()[:2]) for pid in pids)


def share_of_a_core(pids: Sequence[int]) -> float:
    before = cpu_seconds(pids)
    time.sleep(WATCH_SECONDS)
    return 100 * (cpu_seconds(pids) - before) / WATCH_SECONDS


def cost_of_the_map(fleet: Fleet) -> None:
    roster, bot = fleet.stores.roster, fleet.bot("alice")
    pids = [bot.worker_pid, bot.bridge_pid]
    for is_on in (False, True):
        roster.share(roster.settings().model_copy(update={"map": is_on}))
        time.sleep(WATCH_SECONDS)
        cpu = share_of_a_core(pids)
        pss = sum(psutil.Process(pid).memory_full_info().pss for pid in pids) / 2**20
        print(f"an idle bot, map {'on' if is_on else 'off'}: {cpu:.2f}% of a core, {pss:.1f} MB")


def fill_memory(fleet: Fleet, bot: str, entries: int) -> None:
    """Results, which are the longest kind of entry, after one thought to search for."""
    database = fleet.stores.database
    fleet.stores.memory.add(bot, Kind.THOUGHT, "The needle.", {})
    fleet.submit(bot, {"action_type": "mine_by_type", "blockType": "grass_block"}).wait()
    key = database.keys.memory(bot)
    fields = next(f for _, f in database.redis.xrevrange(key, count=9) if f["kind"] == "result")
    writes = database.redis.pipeline(transaction=False)
    for _ in range(entries):
        writes.xadd(key, fields)
    writes.execute()


def replies(fleet: Fleet, url: str, bot: str, server: int) -> None:
    redis, memory = fleet.stores.database.redis.info()["process_id"], f"api/bots/{bot}/memory"
    with requests.Session() as session:
        session.trust_env = False
        session.get(url)
        for path in ("api/fleet", "metrics", f"{memory}?limit=100", f"{memory}?search=needle"):
            before = cpu_seconds([server, redis])
            took = median_ms(lambda path=path: session.get(f"{url}/{path}").raise_for_status())
            cpu = 1000 * (cpu_seconds([server, redis]) - before) / RUNS
            print(f"GET /{path}: {took:.0f} ms, and {cpu:.0f} ms of CPU with Redis's")
    print(f"that search takes {took / median_ms(lambda: fleet.memory(bot), 1):.2f} of a full read")


@contextmanager
def busy_bots(fleet: Fleet, count: int) -> Iterator[None]:
    """Each has a full trail and a running job, moves three times a second, and thinks every 5 s."""
    stores, state = fleet.stores, fleet.state("alice")
    map_store = MapStore(stores.database, stores.settings.world_key)
    mine = {"action_type": "mine_by_type", "blockType": "stone", "count": 4096}

    def place(index: int, step: int) -> Point:
        angle, radius = index + step / 20, 5 + index
        return Point(x=radius * math.cos(angle), y=64, z=radius * math.sin(angle))

    jobs = []
    for index in range(count):
        bot = stores.roster.enrol(BotSettings(name=f"bot{index + 2}")).name
        stores.roster.hold_lease(bot, bot, 3600)
        stores.roster.announce(bot, Presence(phase="online"))
        jobs.append(job := fleet.submit(bot, mine))
        stores.jobs.claim(stores.jobs.get(job.id).order, bot, "1")
        for step in range(-MAX_TRAIL, 0):
            map_store.leave_footprint(bot, state.dimension, place(index, step))

    def keep_writing() -> None:
        for step in range(4096):
            for index, job in enumerate(jobs):
                moved = state.model_copy(update={"position": place(index, step)})
                stores.memory.set_state(job.bot, moved)
                stores.jobs.report_progress(job.id, f"Mined {step} of 4096.", {"mined": step})
                if (step + index) % 15 == 0:
                    stores.memory.add(job.bot, Kind.THOUGHT, f"That makes {step}.", {})
            if finished.wait(0.3):
                return

    finished = threading.Event()
    writer = threading.Thread(target=keep_writing)
    writer.start()
    try:
        yield
    finally:
        finished.set()
        writer.join()


def in_the_browser(page: Any, fleet: Fleet, url: str, bot: str, server: int) -> None:
    def load(path: str) -> None:
        page.goto("about:blank")
        page.goto(f"{url}/#/{path}")
        page.locator(".entry").first.wait_for()

    def announce() -> None:
        fleet.stores.memory.add(bot, Kind.THOUGHT, text := f"News {time.time()}", {})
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
    with fresh_fleet(**settings) as (fleet, home):
        url, server = fleet.status().urls["dashboard"], Home(home).read().processes["dashboard"].pid
        cost_of_the_map(fleet)
        fill_memory(fleet, "alice", options.entries)
        with busy_bots(fleet, options.bots - 1), chromium() as browser:
            replies(fleet, url, "alice", server)
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            page.set_default_timeout(120_000)
            in_the_browser(page, fleet, url, "alice", server)
        print(f"the server holds {psutil.Process(server).memory_full_info().pss / 2**20:.0f} MB")
        print(f"the machine's load was {psutil.getloadavg()[1]:.1f}")
    return None


if __name__ == "__main__":
    main()
