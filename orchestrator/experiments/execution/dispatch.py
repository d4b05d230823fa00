"""Keeps the Celery queue of trials filled.

The store says what waits; a message only delivers. Whenever the queue is empty the next waiting
trials are sent, which also covers retries, resumed experiments and messages that a crash lost.
"""

import secrets
from typing import Any

from ..store import ExperimentStore

QUEUE = "trials"
TASK = "trial"
_BATCH = 16
"""Few, so that a retry or a cancellation does not stand behind hundreds of messages."""


def dispatch(store: ExperimentStore, app: Any) -> None:
    database, token = store.database, secrets.token_hex(8)
    turn = [database.keys.experiments("dispatcher")]
    if not database.script("hold", turn, [token, 10_000]):
        return
    try:
        for state in store.states():
            store.release_claims(state)
        if not database.redis.llen(database.keys.celery_prefix + QUEUE):
            _send_next(store, app)
    finally:
        database.script("hold", turn, [token, 0])


def _send_next(store: ExperimentStore, app: Any) -> None:
    for state in store.states():
        outline = state.outline
        room = len(store.free_servers(outline)) if outline.servers else _BATCH
        if not (state.halt or state.rest) and (slots := state.waiting[:room]):
            for slot in slots:
                shown = repr([outline.name, str(slot)])
                app.send_task(TASK, [outline.name, *slot], queue=QUEUE, argsrepr=shown, retry=False)
            return
