"""One orchestrator, and as many bots as a fleet may have. The test plays their workers."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import redis

from minefleet import Decision, Policy
from minefleet.models.settings import MAX_BOTS, BotSettings
from minefleet.models.state import Presence
from minefleet.orchestrator.thinking.host import GoalHost
from minefleet.store.memory import MemoryStore
from minefleet.store.registries import share_registry
from support.registries import evaluate
from support.stage import until
from support.states import game_state

pytestmark = [pytest.mark.xdist_group("store"), pytest.mark.long]


class Waiter(Policy):
    def main(self, situation):
        return Decision(actions=[{"action_type": "wait", "seconds": 600}], done=True)


def test_one_orchestrator_drives_a_full_fleet_of_waiting_bots(idle, monkeypatch):
    fleet, state, errors = idle.fleet, game_state(), []
    share_registry(idle.database, evaluate(state.version, "describeRegistry(registry)"))
    bots = ["alice", "bob", *(f"bot{number}" for number in range(MAX_BOTS - 2))]
    memory = MemoryStore(idle.database, idle.roster.settings().retention)
    for bot in bots:
        idle.roster.enrol(BotSettings(name=bot))
        idle.roster.hold_lease(bot, "test", 600)
        idle.roster.announce(bot, Presence(phase="online"))
        memory.set_state(bot, state)
    # The host outlasts these errors, so they are counted where they are made.
    for kind in (redis.ConnectionError, redis.TimeoutError):
        monkeypatch.setattr(kind, "__init__", lambda _, *words, **__: errors.append(words))

    is_over = threading.Event()

    def is_everyone_waiting():
        # Seldom, since the orchestrator shares this interpreter.
        is_over.wait(0.5)
        assert not errors
        return all(idle.roster.status(bot).queued for bot in reversed(bots))

    def draft(bot):
        return fleet.draft_goal(bot, "Wait.", policy=f"{__file__}:Waiter", planning=False)

    with closing(GoalHost(fleet, policy=Waiter)) as host, ThreadPoolExecutor(32) as threads:
        goals = [fleet.give_goal(draft(bot), host.token) for bot in bots]
        running = threads.submit(host.run, is_over.is_set)
        try:
            until(is_everyone_waiting)
            list(threads.map(lambda bot: idle.end(fleet.job(idle.store.next_of(bot))), bots))
            # It returns when it keeps no goal any more.
            running.result(180)
        finally:
            is_over.set()
    endings = {fleet.goal(goal.id).ending.outcome for goal in goals}
    assert (errors, endings) == ([], {"declared"})
