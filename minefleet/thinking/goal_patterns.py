"""The goals that code understands without a model."""

import re
from unicodedata import normalize

from minefleet.errors import BadInput
from minefleet.game.names import Names, UnknownName
from minefleet.models.trackers import ItemTracker, Tracker, read_tracker
from minefleet.models.validation import shorten

_ITEMS = r"(?:(?P<count>\d{1,9}) ?(?:x |个)?|an? )?(?P<item>[^\d\s].{0,99}?)"
_PLACE = r"\(?(?P<position>-?\d+(?:, ?| )-?\d+(?:, ?| )-?\d+)\)?"
_OBTAIN = re.compile(rf"(?:obtain |获得 ?|获取 ?){_ITEMS}")
_STORE = re.compile(rf"store {_ITEMS} in(?:to)? (?:the |a )?(?:chest|barrel) at {_PLACE}")

NEEDS_A_MODEL = (
    'A model is needed for this goal, so name one. Without a model, a goal is like "obtain '
    '3 iron_ingot" or "store 16 coal in the chest at 0 64 6".'
)


def tracker_for(text: str, names: Names | None) -> Tracker | None:
    """The tracker of a goal in one of the two forms. Raises BadInput for a bad name or number."""
    plain = " ".join(normalize("NFKC", text).lower().split()).rstrip(".!。")
    if found := _STORE.fullmatch(plain):
        kind: dict[str, object] = {"type": "container", "added": True}
    elif found := _OBTAIN.fullmatch(plain):
        kind = {"type": "inventory"}
    else:
        return None
    tracker = read_tracker(kind | found.groupdict(), f"The goal {shorten(text)}")
    return tracker.resolved(names.items) if names else tracker


def settled(
    text: str, given: Tracker | None, names: Names | None, baseline: bool
) -> Tracker | None:
    """What judges a goal, with its names looked up. Asked again once the game is known."""
    if given:
        if baseline and not all(isinstance(leaf, ItemTracker) for leaf in given.leaves()):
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
    return tracker if names else None
