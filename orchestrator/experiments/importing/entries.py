"""What the two formats have in common: items, counts and the record of what was changed."""

from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

from pydantic import Field

from minefleet.errors import BadInput
from minefleet.game.names import Names
from minefleet.game.registry import Registry
from minefleet.models.validation import Input, Name, NoBoolean, fold, shorten

Count = Annotated[int, Field(ge=0), NoBoolean]
Items = dict[Name, Count]
_Task = TypeVar("_Task", bound=Input)

_RENAMED = {
    "rose_red": "red_dye",
    "dandelion_yellow": "yellow_dye",
    "cactus_green": "green_dye",
    "grass": "short_grass",
    "grass_path": "dirt_path",
    "scute": "turtle_scute",
    "sign": "oak_sign",
}


class Reading:
    """Of one task. Raising BadInput leaves the task out, with that reason."""

    def __init__(self, registry: Registry, names: Names, name: str, supplies_missing: bool) -> None:
        self.name = name
        self.supplies_missing = supplies_missing
        self.notes: list[str] = []
        self.registry = registry
        self._names = names

    def note(self, text: str) -> None:
        self.notes.append(f"Changed: {text}")

    def warn(self, text: str) -> None:
        self.notes.append(f"Warning: {text}")

    def task(self, entry: Mapping[Any, Any], model: type[_Task]) -> _Task:
        """Reads the keys that the model has. Every other one that says something is noted."""
        folded = set(map(fold, model.model_fields))
        for key, value in entry.items():
            if fold(key) not in folded and value not in (None, "", [], {}):
                self.note(f"{shorten(key)} has no equivalent here, and is dropped.")
        known = {key: value for key, value in entry.items() if fold(key) in folded}
        return model.read(known, "It cannot be read")

    def items(self, given: Mapping[str, int]) -> dict[str, int]:
        counts = Counter[str]()
        for name, count in given.items():
            counts[self._item(name)] += count
        return dict(+counts)

    def holding(self, item: str, count: int, **more: object) -> dict[str, object]:
        tracker = {"type": "inventory", "item": item, "count": count, **more}
        # There an id means that one item, while here `stone` also stands for its kin.
        return tracker if self._names.items(item) == (item,) else tracker | {"ids": [item]}

    def block(self, name: str) -> str:
        plain = name.lower().removeprefix("minecraft:")
        return plain if plain in self.registry.blocks else self._names.blocks(name)[0]

    def _item(self, name: str) -> str:
        plain = name.lower().removeprefix("minecraft:")
        if plain in self.registry.items:
            return plain
        if plain in _RENAMED:
            self.note(f"{plain} is now called {_RENAMED[plain]}.")
            return _RENAMED[plain]
        if len(meant := self._names.items(name)) > 1:
            raise BadInput(
                f"{shorten(name)} is not one item, but could be {' or '.join(meant[:3])}."
            )
        self.note(f"{shorten(name)} is read as {meant[0]}.")
        return meant[0]
