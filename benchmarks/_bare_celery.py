"""The peer of `latency.py`: a Celery task that does nothing, with Redis as broker and backend."""

import os

from celery import Celery

app = Celery("bare", broker=os.environ["BARE_REDIS_URL"], backend=os.environ["BARE_REDIS_URL"])
# What Flower and the order of jobs need of Celery, before minefleet has done anything.
watched = Celery("watched", broker=app.conf.broker_url, backend=app.conf.result_backend)
watched.conf.update(
    task_default_queue="watched",
    task_acks_late=True,
    worker_prefetch_multiplier=1,
    worker_send_task_events=True,
    task_send_sent_event=True,
)


def _nothing() -> None:
    return None


TASKS = {
    "app": app.task(name="nothing", shared=False)(_nothing),
    "watched": watched.task(name="nothing", shared=False)(_nothing),
}
