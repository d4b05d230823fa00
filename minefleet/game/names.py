"""Turns what a person or a model calls a block, item or mob into ids."""

from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches

from minefleet.errors import BadInput
from minefleet.game.chinese import Kind, chinese_name
from minefleet.game.language_file import load_language_file
from minefleet.game.nicknames import everyday_names, ids_matching
from minefleet.game.registry import BlockType, EntityType, ItemType, Registry
from minefleet.game.spelling import key_of, plain, respellings

__all__ = ["Names", "UnknownName", "load_language_file"]

_KINDS: dict[Kind, str] = {"item": "an item", "block": "a block", "entity": "an entity"}
_SUGGESTIONS = 3
_LONGEST_NAME = 100


class UnknownName(BadInput):
    """Nothing of the kind asked for goes by `text`. `nearest` holds ids, the likeliest first."""

    def __init__(self, message: str, text: str = "", nearest: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.text = text
        self.nearest = nearest


class Names:
    """Each lookup returns the ids that the text stands for, the exact match first."""

    def __init__(
        self, registry: Registry, languages: Iterable[Mapping[tuple[str, str], str]] = ()
    ) -> None:
        """`languages` are what `load_language_file` returns."""
        self._registry = registry
        self._languages = list(languages)
        self._indexes: dict[Kind, dict[str, tuple[str, ...]]] = {}

    def blocks(self, text: str) -> tuple[str, ...]:
        return self._resolve(text, "block")

    def items(self, text: str) -> tuple[str, ...]:
        return self._resolve(text, "item")

    def entities(self, text: str) -> tuple[str, ...]:
        return self._resolve(text, "entity")

    def _resolve(self, text: str, kind: Kind) -> tuple[str, ...]:
        if found := self._find(text, kind):
            return found
        raise self._unknown(text, kind)

    def _find(self, text: str, kind: Kind) -> tuple[str, ...]:
        ids = self._ids(kind)
        as_id = "_".join(plain(text).split())
        key = key_of(text)
        if as_id in ids:
            # Most callers send ids, and their workers never pay for the index.
            return self._widen((as_id,), key, kind)
        if len(key) > _LONGEST_NAME or not key:
            return ()
        for spelling in respellings(key):
            if found := self._widen(self._index(kind).get(spelling, ()), spelling, kind):
                return found
        return ()

    def _widen(self, exact: tuple[str, ...], key: str, kind: Kind) -> tuple[str, ...]:
        """Adds what the name means in everyday speech, and the deepslate form of each ore."""
        ids = self._ids(kind)
        found = list(exact)
        for pattern in everyday_names(kind).get(key, ()):
            found += ids_matching(pattern, ids, self._registry)
        found += [f"deepslate_{name}" for name in found if name.endswith("_ore")]
        return tuple(name for name in dict.fromkeys(found) if name in ids)

    def _ids(self, kind: Kind) -> Mapping[str, BlockType | ItemType | EntityType]:
        if kind == "entity":
            return self._registry.entities
        return self._registry.blocks if kind == "block" else self._registry.items

    def _index(self, kind: Kind) -> dict[str, tuple[str, ...]]:
        if kind not in self._indexes:
            index: dict[str, tuple[str, ...]] = {}
            for language in self._spellings(kind):
                # A name belongs to the first language that has it: ids, English, Chinese, files.
                named: dict[str, tuple[str, ...]] = {}
                for name, text in language.items():
                    if text and (key := key_of(text)) not in index:
                        named[key] = (*named.get(key, ()), name)
                index |= named
            self._indexes[kind] = index
        return self._indexes[kind]

    def _spellings(self, kind: Kind) -> Iterator[Mapping[str, str | None]]:
        ids = self._ids(kind)
        yield {name: name for name in ids}
        yield {name: thing.display_name for name, thing in ids.items()}
        yield {name: chinese_name(name, kind) for name in ids}
        # The game files an item that is a block under the block.
        fallback = "block" if kind == "item" else kind
        for names in self._languages:
            yield {name: names.get((kind, name)) or names.get((fallback, name)) for name in ids}

    def _unknown(self, text: str, kind: Kind) -> UnknownName:
        nearest = self._nearest(key_of(text)[:_LONGEST_NAME], kind)
        shown = repr(text if len(text) <= _LONGEST_NAME else f"{text[:_LONGEST_NAME]}…")
        if other := next((each for each in _KINDS if self._find(text, each)), None):
            cause = f"{shown} is {_KINDS[other]}, not {_KINDS[kind]}."
        else:
            cause = f"Minecraft {self._registry.version} has no {kind} called {shown}."
        offers = [
            name if text.isascii() else f"{name} ({chinese_name(name, kind) or name})"
            for name in nearest
        ]
        fix = (
            f"Did you mean {' or '.join(offers)}?"
            if offers
            else "Give its id, or its name in English or Chinese."
        )
        return UnknownName(f"{cause} {fix}", text, nearest)

    def _nearest(self, key: str, kind: Kind) -> tuple[str, ...]:
        if not key:
            return ()
        keys = self._index(kind).keys() | everyday_names(kind).keys()
        close = get_close_matches(key, keys, n=3 * _SUGGESTIONS, cutoff=0.6)
        # Swapped letters are the commonest slip, and difflib counts them as two.
        close.sort(key=lambda other: sorted(other) != sorted(key))
        longer = sorted((other for other in keys if key in other), key=lambda k: (len(k), k))
        meanings = (
            self._widen(self._index(kind).get(other, ()), other, kind)
            for other in close + longer[:_SUGGESTIONS]
        )
        return tuple(dict.fromkeys(ids[0] for ids in meanings if ids))[:_SUGGESTIONS]
