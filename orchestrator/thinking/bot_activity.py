"""What every bot of the fleet is doing, for the prompts of the others."""

import threading
import time
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from minefleet.models.state import GameState
from minefleet.store.stores import FleetStores

_ALWAYS_FRESH = 32
"""Up to this many bots, each decision reads them all again."""
_SECONDS_A_BOT = 0.01
"""In a larger fleet the decisions share one reading, which would otherwise cost bots squared."""


@dataclass(frozen=True)
class BotActivity:
    name: str
    state: GameState | None
    """None while it is out of the game."""
    doing: str


_lock = threading.Lock()
_latest: WeakKeyDictionary[FleetStores, tuple[float, list[BotActivity]]] = WeakKeyDictionary()


def bot_activities(stores: FleetStores) -> list[BotActivity]:
    with _lock:
        read_at, answers = _latest.get(stores, (0, []))
        is_large = len(answers) > _ALWAYS_FRESH
        if not is_large or time.monotonic() - read_at > _SECONDS_A_BOT * len(answers):
            answers = _read(stores)
            _latest[stores] = time.monotonic(), answers
        return answers


def _read(stores: FleetStores) -> list[BotActivity]:
    goals = {bot: active for active in stores.goals.active() for bot in active.team}
    statuses = stores.roster.statuses()
    states = stores.memory.states([status.name for status in statuses if status.online])
    records = stores.jobs.get_many([status.running for status in statuses if status.running])
    running = {record.order.bot: record.order for record in records if record}
    answers = []
    for name in (status.name for status in statuses):
        doing = []
        if goal := goals.get(name):
            task = goal.plan.task_of(name)
            doing.append(task.description if task else goal.text)
        if name in running:
            doing.append(f"now {running[name]}")
        answers.append(BotActivity(name, states.get(name), "; ".join(doing)))
    return answers
