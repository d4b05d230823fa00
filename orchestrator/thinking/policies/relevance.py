"""Ranks texts by the words that they share with a goal."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TypeVar

from minefleet.game.families import words

_T = TypeVar("_T")
_WORD = re.compile(r"[a-z]{3,}|(?=([^\W\d_a-z]{2}))")
_FILLER = frozenset(
    words("""
    the and for with from that this then there into not are was has have all some you your can
    task kept failing fail failed succeeded position count block item type
    """)
)


def most_relevant(things: Sequence[_T], text_of: Callable[[_T], str], about: str) -> list[_T]:
    """Those that share a word with `about`, the best first. A rare word counts for more."""
    wanted = _words(about)
    shared = [_words(text_of(thing)) & wanted for thing in things]
    uses = Counter(word for some in shared for word in some)
    scores = [math.fsum(1 / uses[word] for word in some) for some in shared]
    ranked = sorted(range(len(things)), key=lambda index: -scores[index])
    return [things[index] for index in ranked if scores[index]]


def _words(text: str) -> set[str]:
    """Chinese has no spaces, so there any two characters are a word."""
    found = (match[1] or match[0] for match in _WORD.finditer(text.casefold()))
    return {word.removesuffix("s") for word in found if word not in _FILLER} - _FILLER
