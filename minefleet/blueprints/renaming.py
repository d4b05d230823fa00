"""The blocks whose names have changed since 1.13."""

from minefleet.blueprints.model import AIR, UNTOUCHED
from minefleet.game.block_states import BlockState, parse_block_state
from minefleet.game.blocks import is_air
from minefleet.game.registry import Registry

_RENAMED = {
    "sign": "oak_sign",
    "wall_sign": "oak_wall_sign",
    "grass_path": "dirt_path",
    "grass": "short_grass",
    "chain": "iron_chain",
}
_EARLIER = {new: old for old, new in _RENAMED.items()}
_SLABS_RENAMED = 1901
"""The data version from which `stone_slab` is no longer the smooth one."""


def renewed(text: str, data_version: int) -> BlockState:
    """Without the game's namespace. A mod's stays."""
    state = parse_block_state(text)
    name = state.name.removeprefix("minecraft:")
    if is_air(name) or name == "structure_void":
        return BlockState(AIR if is_air(name) else UNTOUCHED)
    if name == "stone_slab" and 0 < data_version < _SLABS_RENAMED:
        name = "smooth_stone_slab"
    if name == "cauldron" and state.properties:
        is_empty = state.properties.get("level") == "0"
        return BlockState(name) if is_empty else BlockState("water_cauldron", state.properties)
    return BlockState(_RENAMED.get(name, name), dict(sorted(state.properties.items())))


def name_in(registry: Registry, name: str) -> str | None:
    """What this version of the game calls the block, if it has it."""
    return next((one for one in (name, _EARLIER.get(name)) if one in registry.blocks), None)
