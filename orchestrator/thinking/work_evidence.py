"""How far the work of a goal's trackers has come, by the jobs that the team has run for it."""

from collections.abc import Mapping
from typing import Any

from minefleet.models.geometry import Position, Region
from minefleet.models.goals import Goal
from minefleet.models.results import Status
from minefleet.models.trackers import ClearedTracker, FetchedTracker, WorkTracker
from minefleet.store.memory import Kind
from minefleet.store.stores import FleetStores

_NEARLY = 0.99
_RESULTS_READ = 40
Report = Mapping[str, Any]
"""A job's `action`, `parameters`, `status` and `data`."""


def work_done(stores: FleetStores, goal: Goal) -> dict[str, float]:
    trackers = filter(None, (goal.tracker, *(task.tracker for task in goal.plan.tasks)))
    leaves = [leaf for one in trackers for leaf in one.leaves() if isinstance(leaf, WorkTracker)]
    reports = _reports(stores, goal) if leaves else []
    return {leaf.key: _progress(leaf, [r for r in reports if is_about(leaf, r)]) for leaf in leaves}


def is_about(tracker: WorkTracker, report: Report) -> bool:
    wanted, given = tracker.action, report["parameters"]
    if report["action"] != wanted["action_type"]:
        return False
    if isinstance(tracker, ClearedTracker):
        return Region(corners=given["corners"]).bounds == Region(corners=tracker.corners).bounds
    if isinstance(tracker, FetchedTracker):
        return all(str(given.get(k)).lower() == str(wanted.get(k)).lower() for k in ("item", "to"))
    return (
        Position.model_validate(given["position"]) == Position.model_validate(wanted["position"])
        and given.get("rotation") == wanted.get("rotation")
        and str(given["blueprint"]).casefold() == wanted["blueprint"].casefold()
    )


def _reports(stores: FleetStores, goal: Goal) -> list[Report]:
    """The oldest first, and those that are running last."""
    # In this order, a job that ends meanwhile is counted as running, and is never missed.
    running = stores.jobs.get_many(list(filter(None, map(stores.jobs.running, goal.team))))
    entries = (
        e for bot in goal.brains for e in stores.memory.latest(bot, _RESULTS_READ, [Kind.RESULT])
    )
    ended = sorted((e for e in entries if e.time >= goal.given_at), key=lambda entry: entry.time)
    ids = {entry.data["job_id"] for entry in ended}
    unfinished = (one.result for one in running if one and one.order.id not in ids)
    return [*(entry.data for entry in ended), *map(dict, unfinished)]


def _progress(tracker: WorkTracker, reports: list[Report]) -> float:
    if not reports:
        return 0
    datas = [report["data"] for report in reports]
    if isinstance(tracker, FetchedTracker):
        counts = (
            d.get("given", 0) if tracker.to else sum(d.get("taken", {}).values()) for d in datas
        )
        return min(1.0, float(sum(counts)) / tracker.count)
    # A teammate that is still running may be on its way out, or putting things away.
    if reports[-1]["status"] == Status.SUCCEEDED:
        return 1
    done = sum(data.get("placed", 0) + data.get("mined", 0) for data in datas)
    return min(_NEARLY, float(done / max(1, done + datas[-1].get("remaining", 1))))
