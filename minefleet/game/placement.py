"""Which states a player can choose by placing a block, and what the block must stand on."""

import re

from minefleet.game.block_states import BadBlockState, BlockState, check_block_state
from minefleet.game.blocks import FLOWERS
from minefleet.game.facts import FACTS
from minefleet.game.registry import Registry

_CHOSEN = frozenset(
    {"facing", "axis", "hinge", "face", "rotation", "attachment", "orientation", "waterlogged"}
)
_CHOSEN_FOR = {
    "half": r"_(stairs|trapdoor)$",
    "type": r"(_slab|chest)$",
    "hanging": r"lantern$",
    "attached": r"_hanging_sign$",
}
_SET_BY_HAND = {
    "open": FACTS["patterns"]["opensByHand"],
    "delay": r"^repeater$",
    "mode": r"^comparator$",
}
_FROM_NEIGHBOURS = frozenset(
    {"shape", "north", "south", "east", "west", "up", "down", "in_wall", "distance", "snowy"}
)
_SOIL = r"dirt$|^(grass_block|podzol|mycelium|farmland|(pale_)?moss_block|mud|muddy_\w+)$"
_PLANTS = "|".join(
    [
        *(name for name in FLOWERS if name != "cactus_flower"),
        *(r"\w+_sapling", "(short_|tall_)?grass", "(large_)?fern", "sweet_berry_bush"),
    ]
)
_GROUNDS = (
    (r"wheat|carrots|potatoes|beetroots|(melon|pumpkin)_stem|\w+_crop", "^farmland$", "farmland"),
    ("nether_wart", "^soul_sand$", "soul_sand"),
    ("cactus", "^((red_)?sand|cactus)$", "sand"),
    ("sugar_cane", f"^((red_)?sand|sugar_cane)$|{_SOIL}", "sand or soil beside water"),
    (_PLANTS, _SOIL, "soil, such as dirt or grass_block"),
)
_ON_A_FLOOR = r"(_door|rail|_pressure_plate|_carpet)$|^(redstone_wire|repeater|comparator|snow)$"


def wall_form(name: str, registry: Registry) -> str | None:
    """The block that a torch, a sign and the like become on a wall."""
    on_wall = re.sub(r"(torch|(hanging_)?sign|banner|skull|head|fan)$", r"wall_\1", name)
    return on_wall if on_wall != name and on_wall in registry.blocks else None


def standing_form(name: str) -> str:
    return re.sub(r"wall_(?=(torch|(hanging_)?sign|banner|skull|head|fan)$)", "", name)


def is_set_by_hand(name: str, key: str) -> bool:
    """Whether a click on the placed block moves this property on."""
    return key in _SET_BY_HAND and bool(re.search(_SET_BY_HAND[key], name))


def check_placeable(state: BlockState, registry: Registry) -> None:
    """Raises unless each property can be chosen, or has the value that placing gives anyway."""
    check_block_state(state, registry)
    name = state.name
    for key, value in state.properties.items():
        usual = "true" if key == "persistent" else registry.properties_of(name)[key].default
        if value == usual or _is_chosen(name, key, value):
            continue
        if key in _FROM_NEIGHBOURS:
            advice = "It follows from the blocks around it, so leave it out."
        elif key in ("half", "part"):
            advice = f"Give the position of its {usual} part, and the other comes with it."
        else:
            advice = f"A newly placed one has {key}={usual}, so leave it out."
        raise BadBlockState(f"{key}={value} cannot be chosen by placing {name}. {advice}")
    chosen = state.properties
    if chosen.get("attached") == "false" and int(chosen.get("rotation", 0)) % 4:
        raise BadBlockState(f"With attached=false, the rotation of {name} is 0, 4, 8 or 12.")


def chosen_part(state: BlockState, registry: Registry) -> BlockState:
    """Without the properties that the surroundings or time decide, and those unknown here."""
    known = registry.properties_of(state.name)
    kept = {
        key: value
        for key, value in state.properties.items()
        if key in known and value in known[key].values and key != "waterlogged"
        if _is_chosen(state.name, key, value) or key in ("half", "part")
    }
    return BlockState(state.name, kept)


def _is_chosen(name: str, key: str, value: str) -> bool:
    if key in _CHOSEN_FOR:
        return bool(re.search(_CHOSEN_FOR[key], name))
    return key in _CHOSEN or is_set_by_hand(name, key) or (key, value) == ("shape", "east_west")


def missing_ground(name: str, ground: str) -> str | None:
    """What a plant needs below it, in words, if `ground` is not that."""
    for plants, suitable, words in _GROUNDS:
        if re.fullmatch(plants, name):
            return None if re.search(suitable, ground) else words
    return None


def needs_floor(name: str) -> bool:
    return bool(re.search(_ON_A_FLOOR, name))
