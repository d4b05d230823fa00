"""Celery, set up so that it keeps the promises of a job. Clients, workers and Flower share it."""

from collections.abc import Sequence
from typing import Any

from celery import Celery

from minefleet.store.database import Database
from minefleet.store.jobs import JobSpec
from minefleet.store.keys import Keys

# In Redis, 0 is the highest priority.
_NEXT, _ORDINARY = 0, 6
_SENT_AT_ONCE = 50


def queue_name(bot: str) -> str:
    return f"bot.{bot}"


def unacked_keys(bot: str) -> dict[str, str]:
    """By default all workers share these keys, and one restores the messages of another."""
    return {
        f"{name}_key": f"{name}.{bot}" for name in ("unacked", "unacked_index", "unacked_mutex")
    }


def forget_unacknowledged(database: Database, bot: str) -> None:
    """What a dead worker held. The job records say what must be sent again, and in what order."""
    database.redis.delete(
        *(database.keys.celery_prefix + key for key in unacked_keys(bot).values())
    )


def celery_app(redis_url: str, fleet: str, bot: str = "") -> Any:
    app = Celery("minefleet", set_as_current=False, fixups=[])
    broker_url = redis_url.replace("unix://", "redis+socket://", 1)
    if redis_url.startswith("rediss:") and "ssl_cert_reqs" not in redis_url:
        # Left to itself, kombu would accept any certificate.
        broker_url += f"{'&' if '?' in redis_url else '?'}ssl_cert_reqs=required"
    app.conf.update(
        # Named for each direction, because CELERY_BROKER_URL would override broker_url.
        broker_read_url=broker_url,
        broker_write_url=broker_url,
        broker_url=broker_url,
        broker_transport_options={
            "global_keyprefix": Keys(fleet).celery_prefix,
            "visibility_timeout": 30 * 24 * 3600,
            "socket_connect_timeout": 3,
            "socket_timeout": 10,
            "socket_keepalive": True,
            **unacked_keys(bot),
        },
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        accept_content=["json"],
        task_serializer="json",
        # Results are in the job records, written together with the memory.
        task_ignore_result=True,
        # A late acknowledgement with a prefetch of one means that nothing waits inside the
        # worker, where an urgent job could not overtake it.
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        worker_send_task_events=True,
        task_send_sent_event=True,
        worker_hijack_root_logger=False,
        worker_redirect_stdouts=False,
    )
    return app


def first_messages(orders: Sequence[JobSpec]) -> list[JobSpec]:
    """The jobs whose messages a client sends. The worker sends the others as their turn nears."""
    firsts = {order.bot: order.id for order in reversed(orders)}
    return [o for place, o in enumerate(orders) if place < _SENT_AT_ONCE or firsts[o.bot] == o.id]


def deliver(app: Any, orders: Sequence[JobSpec], *, ahead: bool = False) -> None:
    """Sends each job's message, under its action's name and with arguments that Flower can show."""
    with app.producer_or_acquire() as producer:
        for order in orders:
            app.send_task(
                order.action_type,
                task_id=order.id,
                queue=queue_name(order.bot),
                priority=_NEXT if ahead or order.urgent else _ORDINARY,
                argsrepr=repr([order.bot]),
                kwargsrepr=repr(order.parameters)[:1024],
                producer=producer,
                retry=False,
                ignore_result=True,
            )
