"""The policy that needs no model: it reads the goal's tracker, and decides by rule."""

from collections.abc import Sequence
from typing import Any

from minefleet.models.goals import Task
from minefleet.models.results import Code
from minefleet.models.trackers import (
    AndTracker,
    ContainerTracker,
    CraftTracker,
    FetchedTracker,
    InventoryTracker,
    ItemTracker,
    OrTracker,
    Tracker,
    WorkTracker,
)
from minefleet.store.memory import Kind
from minefleet.thinking.policy import Decision, Policy, Situation, Visit
from minefleet.thinking.templates import listed

from ..work_evidence import is_about
from .goal_division import divide, divide_all

_HOPELESS = (
    Code.BAD_INPUT,
    Code.NO_RECIPE,
    Code.UNKNOWN_NAME,
    Code.NO_CONTAINER,
    Code.PROTECTED,
    Code.CONTAINER_FULL,
)
_GETTING = ("obtain", "fetch", "build")
_NEAR = 12
_MOST_AT_ONCE = 2304
"""What 36 slots hold."""


class Baseline(Policy):
    def plan(self, situation: Situation) -> Sequence[Task]:
        assert situation.goal and situation.goal.tracker
        parts = _all_parts(situation.goal.tracker, situation)
        held = [one for one in parts if isinstance(one, InventoryTracker) and one.bot]
        if len(held) == len(parts) > 1:
            return divide_all(held, situation)
        part = _first_open(parts, situation)
        if isinstance(part, FetchedTracker):
            return [Task(id="fetch", description=f"fetch {part.count} {part.item}", tracker=part)]
        # Other work divides itself among the bots that are sent to it.
        return divide(part, situation) if isinstance(part, ItemTracker) else ()

    def main(self, situation: Situation) -> Decision:
        if reason := _hopeless(situation):
            return Decision(reason, give_up=True)
        if isinstance(tracker := _part(situation), WorkTracker):
            return _working(situation, tracker)
        lacking = tracker.count - tracker.have(situation.evidence)
        carried = tracker.among(situation.state.inventory)
        if isinstance(tracker, ContainerTracker):
            if carried:
                thought = f"I carry {carried} {tracker.item}. {lacking} should go into the chest."
                return _doing(situation, thought, "use_chest", position=tracker.position)
            return _getting(situation, tracker, lacking)
        assert isinstance(tracker, InventoryTracker | CraftTracker)
        if tracker.bot and tracker.bot.lower() != situation.bot.lower():
            return _giving(situation, tracker.bot, tracker, min(carried, lacking))
        return _getting(situation, tracker, lacking)

    def chest(self, situation: Situation, visit: Visit) -> Decision:
        tracker = _tracker(situation)
        lacking = tracker.count - tracker.have(situation.evidence)
        operations = []
        for item in tracker.ids:
            if (count := min(lacking, situation.state.inventory.get(item, 0))) > 0:
                operations.append({"action_type": "put_items", "item": item, "count": count})
                lacking -= count
        there = tracker.among(visit.contents)
        return Decision(f"The chest holds {there} {tracker.item}. I add mine.", operations)

    def furnace(self, situation: Situation, visit: Visit) -> Decision:
        tracker, output = _tracker(situation), visit.data["output"]
        if not output or output["name"] not in tracker.ids:
            return Decision(f"There is no {tracker.item} in this furnace's output.")
        take = {"action_type": "take_items", "item": output["name"], "slot": "output"}
        return Decision(f"{output['count']} {output['name']} are ready. I take them.", [take])


def _tracker(situation: Situation) -> ItemTracker:
    part = _part(situation)
    assert isinstance(part, ItemTracker)
    return part


def _part(situation: Situation) -> ItemTracker | WorkTracker:
    assert situation.goal
    tracker = situation.task.tracker if situation.task else situation.goal.tracker
    assert tracker
    return _first_open(_all_parts(tracker, situation), situation)


def _first_open(
    parts: Sequence[ItemTracker | WorkTracker], situation: Situation
) -> ItemTracker | WorkTracker:
    return min(parts, key=lambda part: part.holds(situation.evidence))


def _all_parts(tracker: Tracker, situation: Situation) -> list[ItemTracker | WorkTracker]:
    """Of an `or`, only the part that is furthest along."""
    if isinstance(tracker, OrTracker):
        best = max(tracker.trackers, key=lambda part: part.progress(situation.evidence))
        return _all_parts(best, situation)
    if isinstance(tracker, AndTracker):
        return [leaf for part in tracker.trackers for leaf in _all_parts(part, situation)]
    assert isinstance(tracker, ItemTracker | WorkTracker)
    return [tracker]


def _hopeless(situation: Situation) -> str | None:
    assert situation.goal
    results = [entry for entry in situation.memory if entry.kind is Kind.RESULT]
    if not results or results[-1].time < situation.goal.given_at:
        return None
    last = results[-1].data
    is_out_of_reach = last["action"] in _GETTING and last["code"] == Code.MISSING_ITEMS
    is_final = last["code"] in _HOPELESS and last["action"] != "use_furnace"
    return f"{last['message']} {last['suggestion'] or ''}" if is_final or is_out_of_reach else None


def _working(situation: Situation, tracker: WorkTracker) -> Decision:
    assert situation.goal
    since = situation.goal.given_at
    results = [e.data for e in situation.memory if e.kind is Kind.RESULT and e.time >= since]
    if results and results[-1]["success"] and is_about(tracker, results[-1]):
        return Decision("My part is done. I wait for the others.")
    action = tracker.action
    if isinstance(tracker, FetchedTracker):
        action["count"] -= round(tracker.count * tracker.progress(situation.evidence))
    return _doing(situation, f"I work until {tracker}.", **action)


def _getting(situation: Situation, tracker: ItemTracker, lacking: int) -> Decision:
    state, item = situation.state, tracker.item
    lacking = max(1, lacking)
    visited = {box.position for box in situation.evidence.start_containers}
    for box in situation.containers:
        is_near = state.position.distance_to(box.position.foot) < 2 * _NEAR
        is_worth_a_look = box.position not in visited and tracker.among(box.contents)
        is_furnace = box.block.endswith(("furnace", "smoker")) and box.dimension == state.dimension
        if is_furnace and is_near and is_worth_a_look and _may(situation, "use_furnace"):
            thought = f"The {box.block} at {box.position} held {item} when it was last seen."
            return _doing(situation, thought, "use_furnace", position=box.position)
    carried = tracker.among(state.inventory)
    thought = f"I need {lacking} more {item}, and carry {listed(state.inventory, 6)}."
    name = item if situation.names.items(item) == tracker.ids else tracker.ids[0]
    if not _may(situation, "obtain"):
        return _doing(situation, thought, "craft", item=name, count=lacking)
    total = min(_MOST_AT_ONCE, carried + lacking)
    return _doing(situation, thought, "obtain", item=name, count=total)


def _giving(situation: Situation, name: str, tracker: ItemTracker, count: int) -> Decision:
    states = {bot.lower(): state for bot, state in situation.evidence.states.items()}
    if not (theirs := states.get(name.lower())) or count <= 0:
        return Decision(f"I cannot bring {name} any {tracker.item}.", replan=True)
    item = max(tracker.ids, key=lambda one: situation.state.inventory.get(one, 0))
    count = min(count, situation.state.inventory[item])
    thought = f"{name} needs {count} {item} of mine."
    if situation.state.position.distance_to(theirs.position) > _NEAR:
        place = theirs.position.block
        return _doing(situation, f"{thought} I go there.", "move", position=place, reach_distance=4)
    return _doing(situation, thought, "give_item", to=name, item=item, count=count)


def _doing(situation: Situation, thought: str, action_type: str, **parameters: Any) -> Decision:
    if not _may(situation, action_type):
        return Decision(f"{thought} But {action_type} is not allowed.", give_up=True)
    return Decision(thought, [{"action_type": action_type, **parameters}])


def _may(situation: Situation, action_type: str) -> bool:
    assert situation.goal
    return action_type not in situation.goal.brains[situation.bot].blocked_actions
