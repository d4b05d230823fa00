"""What a builder is to do about one entry of a blueprint's palette."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum

from minefleet.blueprints.materials import items_for
from minefleet.blueprints.model import AIR, UNTOUCHED
from minefleet.game.block_states import BlockState
from minefleet.game.blocks import is_air, is_fluid, is_replaceable
from minefleet.game.placement import chosen_part, is_set_by_hand
from minefleet.game.registry import Registry

_SOIL = ("dirt", "grass_block")
"""Each turns into the other by itself."""
_TOOLS = {"farmland": "_hoe", "dirt_path": "_shovel", "grass_path": "_shovel"}
_CONTAINERS = ("flower_pot", "cauldron", "cake")


class Work(IntEnum):
    NONE = 0
    PLACE = 1
    DIG = 2
    ADJUST = 3
    """A click opens the door, or tills the soil."""
    UNSEEN = 4


@dataclass(frozen=True)
class Target:
    state: BlockState
    """With only the properties that a player can choose."""
    item: str = ""
    """Empty for air, and for what comes with another block, such as a door's upper half."""
    count: int = 0
    unplaceable: str = ""
    """The blueprint's block, where this is less than it: nothing, or the pot without its plant."""

    @property
    def tool(self) -> str | None:
        """The ending of the tool's name that makes it out of dirt."""
        return _TOOLS.get(self.state.name)

    @property
    def is_fluid(self) -> bool:
        return self.item.endswith("_bucket") and is_fluid(self.state.name)

    def work_at(self, name: str, properties: Mapping[str, str]) -> Work:
        """For a place that holds this block now."""
        wanted = self.state
        if wanted.name == UNTOUCHED:
            return Work.NONE
        if wanted.name == AIR:
            return Work.NONE if is_air(name) or is_fluid(name) else Work.DIG
        if name in _SOIL and (wanted.name in _SOIL or self.tool):
            return Work.ADJUST if self.tool else Work.NONE
        if name == wanted.name:
            return self._work_on_state(properties)
        if not is_replaceable(name) or properties.get("layers", "1") != "1":
            return Work.DIG
        return Work.PLACE if self.item else Work.NONE

    def _work_on_state(self, properties: Mapping[str, str]) -> Work:
        name, wanted = self.state.name, self.state.properties
        differing = {key for key, value in wanted.items() if properties.get(key) != value}
        if name.endswith("chest"):
            # A half is single until the other one is placed.
            differing.discard("type")
        if self.is_fluid:
            return Work.NONE if properties.get("level", "0") == "0" else Work.PLACE
        if not differing:
            return Work.NONE
        if differing == {"type"} and wanted["type"] == "double":
            return Work.PLACE
        if not self.item:
            # It follows its other half.
            return Work.DIG if differing & {"half", "part"} else Work.NONE
        return Work.ADJUST if all(is_set_by_hand(name, key) for key in differing) else Work.DIG


LEAVE = Target(BlockState(UNTOUCHED))


def target_of(state: BlockState, registry: Registry) -> Target:
    """`state` has this version's name for the block, if it has the block."""
    if state.name in (AIR, UNTOUCHED):
        return Target(BlockState(state.name))
    items = items_for(state) if state.name in registry.blocks else None
    if items is None or not items.keys() <= registry.items.keys():
        return Target(LEAVE.state, unplaceable=state.name)
    if not items:
        is_second = "half" in state.properties or "part" in state.properties
        return Target(chosen_part(state, registry)) if is_second else LEAVE
    item = next(iter(items))
    if item in _CONTAINERS and item != state.name:
        return Target(BlockState(item), item, 1, unplaceable=state.name)
    if state.name.startswith("attached_") or state.name.endswith("_plant"):
        # These are stages of growth, which the plant reaches by itself.
        return Target(LEAVE.state, unplaceable=state.name)
    count = 2 if state.properties.get("type") == "double" else 1
    return Target(chosen_part(state, registry), item, count)
