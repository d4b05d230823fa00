"""The goals that code understands without a model."""

import re
from typing import Any
from unicodedata import normalize

from minefleet.errors import BadInput
from minefleet.game.names import Names, UnknownName
from minefleet.models.trackers import (
    ItemTracker,
    StorageTracker,
    Tracker,
    WorkTracker,
    read_tracker,
)
from minefleet.models.validation import shorten

_ITEMS = re.compile(r"(?:(?P<count>\d{1,9}) ?(?:x |个)?|an? )?(?P<item>[^\d\s].{0,99}?)")
_PLACE = r"\(?(-?\d+(?:, ?| )-?\d+(?:, ?| )-?\d+)\)?"
_OBTAIN = re.compile(r"(?:obtain |获得 ?|获取 ?)(.+)")
_STORE = re.compile(rf"store (.+) in(?:to)? (?:the |a )?(?:chest|barrel) at {_PLACE}")
_FETCH = re.compile(rf"(?:fetch|bring) (?:me )?{_ITEMS.pattern}")
_BUILD = re.compile(rf"build (?:the |an? )?(.+?) at {_PLACE}(?:,? rotated (?:by )?(\d{{1,3}}))?")
_CLEAR = re.compile(rf"clear (?:from )?{_PLACE} to {_PLACE}")
_BETWEEN_ITEMS = re.compile(r" ?[,、] ?(?:and )?|(?<!flint) and | and (?!steel)| ?和 ?")

NEEDS_A_MODEL = (
    'A model is needed for this goal, so name one. Without a model, a goal is like "obtain '
    '3 iron_ingot and 2 bread", "store 16 coal in the chest at 0 64 6", "fetch 10 iron", '
    '"build cottage at 0 64 6" or "clear 0 64 0 to 9 60 9".'
)


def tracker_for(text: str, names: Names | None) -> Tracker | None:
    """The tracker of a goal in one of the forms. Raises BadInput for a bad name or number."""
    plain = " ".join(normalize("NFKC", text).lower().split()).rstrip(".!。")
    if not (given := _read(plain)):
        return None
    tracker = read_tracker(given, f"The goal {shorten(text)}")
    return tracker.resolved(names.items) if names else tracker


def _read(plain: str) -> dict[str, Any] | None:
    if found := _STORE.fullmatch(plain):
        return _each_of(found[1], type="container", added=True, position=found[2])
    if found := _OBTAIN.fullmatch(plain):
        return _each_of(found[1], type="inventory")
    if found := _FETCH.fullmatch(plain):
        return {"type": "fetched", **found.groupdict()}
    if found := _BUILD.fullmatch(plain):
        place = {"position": found[2], "rotation": int(found[3] or 0)}
        return {"type": "structure", "blueprint": found[1], **place}
    if found := _CLEAR.fullmatch(plain):
        return {"type": "cleared", "corners": found.groups()}
    return None


def _each_of(items: str, **shared: Any) -> dict[str, Any] | None:
    found = [_ITEMS.fullmatch(part) for part in _BETWEEN_ITEMS.split(items)]
    parts = [shared | part.groupdict() for part in found if part]
    if len(parts) < len(found):
        return None
    return parts[0] if len(parts) == 1 else {"type": "and", "trackers": parts}


def _suits_the_baseline(leaf: Tracker) -> bool:
    if isinstance(leaf, ItemTracker):
        return not (leaf.at_most or isinstance(leaf, StorageTracker))
    return isinstance(leaf, WorkTracker)


def settled(
    text: str, given: Tracker | None, names: Names | None, baseline: bool
) -> Tracker | None:
    """What judges a goal, with its names looked up. Asked again once the game is known."""
    if given:
        if baseline and not all(map(_suits_the_baseline, given.leaves())):
            raise BadInput(NEEDS_A_MODEL)
        return given.resolved(names.items) if names else given
    try:
        tracker = tracker_for(text, names)
    except BadInput as error:
        if not baseline:
            # "Obtain a fine view" only looks like the form, and a model can make sense of it.
            return None
        advice = f" {NEEDS_A_MODEL}" if isinstance(error, UnknownName) else ""
        raise BadInput(f"{error}{advice}") from None
    if baseline and not tracker:
        raise BadInput(NEEDS_A_MODEL)
    if not baseline and isinstance(tracker, WorkTracker):
        # "Build a small hut at 0 64 6" names no blueprint, and a model has other ways to fetch.
        return None
    return tracker if names else None
