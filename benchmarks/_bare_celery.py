"""The peer of `latency.py`: a Celery task that does nothing, with Redis as broker and backend."""

import os

from celery import Celery

app = Celery("bare", broker=os.environ["BARE_REDIS_URL"], backend=os.environ["BARE_REDIS_URL"])


@app.task(name="nothing")  # type: ignore[untyped-decorator]
def nothing() -> None:
    return None
