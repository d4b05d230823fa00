"""Blocks written with their states, as in the game: `oak_stairs[facing=east,half=top]`."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field

from minefleet.errors import BadInput
from minefleet.game.registry import Registry

_EXAMPLE = "Write it like oak_stairs[facing=east,half=top]."
_BRACKETS = str.maketrans("【】", "[]")
_FORM = re.compile(r"([^\[\]]+)\[([^\[\]]*)\]\s*")


class BadBlockState(BadInput):
    """The states are not well formed, or the block cannot have them."""


@dataclass(frozen=True)
class BlockState:
    """A block and some of its properties. Those that are left out may have any value."""

    name: str
    properties: Mapping[str, str] = field(default_factory=dict)

    def __str__(self) -> str:
        pairs = ",".join(f"{key}={value}" for key, value in self.properties.items())
        return f"{self.name}[{pairs}]" if pairs else self.name

    def having(self, **properties: str) -> "BlockState":
        return BlockState(self.name, {**self.properties, **properties})

    def matches(self, name: str, properties: Mapping[str, object]) -> bool:
        shown = as_text(properties)
        return name == self.name and all(shown.get(k) == v for k, v in self.properties.items())


def as_text(properties: Mapping[str, object]) -> dict[str, str]:
    """Numbers and booleans as the game writes them."""
    return {key: str(value).lower() for key, value in properties.items()}


def parse_block_state(text: str) -> BlockState:
    """The name is left as it was written, for `Names` to resolve."""
    plain = unicodedata.normalize("NFKC", text).translate(_BRACKETS)
    if "[" not in plain and "]" not in plain:
        return BlockState(text)
    form = _FORM.fullmatch(plain)
    if not form or not form[1].strip():
        raise BadBlockState(f"{text!r} is not a name followed by states in brackets. {_EXAMPLE}")
    properties: dict[str, str] = {}
    for pair in filter(str.strip, form[2].split(",")):
        key, _, value = (part.strip().strip("\"'").casefold() for part in pair.partition("="))
        if not key or not value:
            raise BadBlockState(f"{pair.strip()!r} is not a property with a value. {_EXAMPLE}")
        if key in properties:
            raise BadBlockState(f"{text!r} gives {key} twice. Give it once.")
        properties[key] = value
    return BlockState(form[1].strip(), properties)


def check_block_state(state: BlockState, registry: Registry) -> None:
    """Raises unless the block, named by its id, can have these properties."""
    known = registry.properties_of(state.name)
    for key, value in state.properties.items():
        if not known:
            where = f"{state.name} has no states in Minecraft {registry.version}"
            raise BadBlockState(f"{where}. Leave out the brackets.")
        if key not in known:
            valid = "; ".join(f"{name} ({', '.join(one.values)})" for name, one in known.items())
            raise BadBlockState(f"{state.name} has no property {key!r}. It has: {valid}.")
        if value not in known[key].values:
            valid = ", ".join(known[key].values)
            raise BadBlockState(f"{key} of {state.name} cannot be {value!r}. Use one of: {valid}.")
