"""The fleet in Prometheus's terms. All is read from Redis, so any process gives the same totals."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import inf

from prometheus_client import Metric
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from minefleet.fleet import Fleet
from minefleet.models.state import BotStatus
from minefleet.store.counters import DURATION_BOUNDS, Counters, Totals


class FleetCollector(Collector):
    def __init__(self, fleet: Fleet) -> None:
        self._fleet = fleet

    def collect(self) -> Iterator[Metric]:
        database, bots = self._fleet.stores.database, self._fleet.status().bots
        with database.explained():
            totals = Counters(database).totals()
        yield from _bots(bots)
        yield from _jobs(totals)
        yield from _models(bots)
        restarts = CounterMetricFamily(
            "minefleet_restarts", "Processes that were restarted.", labels=["part", "bot"]
        )
        for labels, count in totals.restarts.items():
            restarts.add_metric(labels, count)
        yield restarts


def _bots(bots: Sequence[BotStatus]) -> Iterator[Metric]:
    yield GaugeMetricFamily("minefleet_bots", "Bots in the fleet.", len(bots))
    online = sum(bot.online for bot in bots)
    yield GaugeMetricFamily("minefleet_bots_online", "Bots in the game.", online)
    for name, meaning, values in (
        ("bot_online", "1 while the bot is in the game.", [bot.online for bot in bots]),
        ("queue_length", "Jobs that wait.", [bot.queued for bot in bots]),
        ("job_running", "1 while a job runs.", [bool(bot.running) for bot in bots]),
    ):
        gauge = GaugeMetricFamily(f"minefleet_{name}", meaning, labels=["bot"])
        for bot, value in zip(bots, values, strict=True):
            gauge.add_metric([bot.name], value)
        yield gauge


def _jobs(totals: Totals) -> Iterator[Metric]:
    outcomes = CounterMetricFamily(
        "minefleet_jobs", "Jobs that have ended.", labels=["action", "status", "code"]
    )
    for labels, count in totals.outcomes.items():
        outcomes.add_metric(labels, count)
    yield outcomes
    durations = HistogramMetricFamily(
        "minefleet_job_duration_seconds", "From a job's start to its end.", labels=["action"]
    )
    bounds = (*DURATION_BOUNDS, inf)
    for action, took in totals.durations.items():
        counts = accumulate(took.counts.get(bound, 0) for bound in bounds)
        buckets = list(zip(map(floatToGoString, bounds), counts, strict=True))
        durations.add_metric([action], buckets, took.seconds)
    yield durations


def _models(bots: Sequence[BotStatus]) -> Iterator[Metric]:
    tokens = CounterMetricFamily(
        "minefleet_model_tokens", "Tokens of model calls.", labels=["bot", "direction"]
    )
    for bot in bots:
        tokens.add_metric([bot.name, "input"], bot.spend.input_tokens)
        tokens.add_metric([bot.name, "output"], bot.spend.output_tokens)
    yield tokens
    for name, field, meaning in (
        ("calls", "calls", "Requests to a model, retries included."),
        ("unpriced_calls", "unpriced_calls", "Calls whose price is unknown."),
        ("cost_dollars", "cost", "What the calls of known price have cost."),
        ("seconds", "seconds", "Time spent waiting for a model."),
    ):
        counter = CounterMetricFamily(f"minefleet_model_{name}", meaning, labels=["bot"])
        for bot in bots:
            counter.add_metric([bot.name], getattr(bot.spend, field))
        yield counter
