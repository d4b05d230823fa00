"""A value of every item component, in each layout that it has had since 1.20.5.

The layouts are those that ViaVersion reads and writes. Optional parts are present, and holders
carry their value in place, since the short forms hide mistakes.
"""

from support.wire import COMPOUND_TAG as TAG
from support.wire import NO, YES, array, doubles, floats, int32, string, text_tag, varint

NAME = string("minecraft:example")
TEXT = text_tag("Example")
ID = varint(200)
UUID = bytes(range(16))
IN_PLACE = varint(0)
SOUND = IN_PLACE + NAME + YES + floats(16)
TAGGED = varint(0) + NAME
IDS = varint(3, 200, 5)
STACK = varint(2, 200, 0, 0)
TEMPLATE = varint(200, 2, 0, 0)
EFFECT = varint(9, 1, 600) + NO + YES + YES + YES + varint(0, 900) + NO + YES + YES + NO
ON_CONSUMING = array(
    varint(0) + array(EFFECT) + floats(0.5),
    varint(1) + IDS,
    varint(2),
    varint(3) + floats(16),
    varint(4) + SOUND,
)
ENCHANTMENTS = array(varint(8, 5))
STATES = array(string("lit") + YES + string("true"), string("age") + NO + YES + string("2") + NO)
BLOCKS = YES + IDS + YES + STATES + YES + TAG
MODIFIER = NAME + doubles(1.5) + varint(0, 1)
FOOD = varint(4) + floats(2.4) + YES
TOOL = array(TAGGED + YES + floats(6) + YES + YES) + floats(1) + varint(1)
WORN = varint(1) + SOUND + YES + NAME + YES + NAME + YES + IDS + YES + YES + YES
SHIELD = floats(0.25, 1) + array(floats(90) + YES + IDS + floats(0, 1)) + floats(3, 1, 1)
SOUNDS = YES + SOUND + YES + SOUND
POTION = YES + varint(5) + YES + int32(255) + array(EFFECT)
MATERIAL = IN_PLACE + NAME + array(NAME + NAME) + TEXT
OLD_MATERIAL = IN_PLACE + NAME + ID
OLD_PATTERN = IN_PLACE + NAME + ID + TEXT + NO + YES
HORN = IN_PLACE + SOUND + floats(7, 256) + TEXT
SONG = IN_PLACE + SOUND + TEXT + floats(178) + varint(1)
BURST = varint(1) + array(int32(255)) + array(int32(65280)) + YES + NO
PROPERTIES = array(string("textures") + string("e30=") + YES + string("c2ln"))

ANY = "1.20.5"
_SAME_IN_ALL = {
    TAG: """custom_data intangible_projectile map_decorations debug_stick_state bucket_entity_data
        recipes lock container_loot""",
    TEXT: "custom_name item_name",
    NAME: "item_model tooltip_style note_block_sound",
    b"": "hide_additional_tooltip hide_tooltip creative_slot_lock fire_resistant glider",
    floats(0.5): "minimum_attack_charge potion_duration_scale",
    ID: "max_damage damage repair_cost enchantable map_id additional_trade_cost",
    varint(1): """max_stack_size rarity map_post_processing ominous_bottle_amplifier base_color dye
        villager/variant wolf/variant wolf/sound_variant wolf/collar fox/variant salmon/size
        parrot/variant tropical_fish/pattern tropical_fish/base_color tropical_fish/pattern_color
        mooshroom/variant rabbit/variant pig/variant pig/sound_variant cow/variant cow/sound_variant
        frog/variant horse/variant llama/variant axolotl/variant cat/variant cat/sound_variant
        cat/collar sheep/color shulker/color""",
}
_LAYOUTS: dict[str, dict[str, bytes]] = {
    **{names: {ANY: value} for value, names in _SAME_IN_ALL.items()},
    "unbreakable": {ANY: YES, "1.21.5": b""},
    "lore": {ANY: array(TEXT, TEXT)},
    "enchantments stored_enchantments": {ANY: ENCHANTMENTS + YES, "1.21.5": ENCHANTMENTS},
    "can_place_on can_break": {
        ANY: array(BLOCKS) + YES,
        "1.21.5": array(BLOCKS + array(varint(3, 9)) + array(varint(0) + TAG)),
        "1.21.11": array(BLOCKS + array(varint(3, 9)) + array(YES + varint(0) + TAG)),
    },
    "attribute_modifiers": {
        ANY: array(varint(2) + UUID + MODIFIER) + YES,
        "1.21": array(varint(2) + MODIFIER) + YES,
        "1.21.5": array(varint(2) + MODIFIER),
        "1.21.6": array(varint(2) + MODIFIER + varint(0), varint(2) + MODIFIER + varint(2) + TEXT),
    },
    "custom_model_data": {
        ANY: ID,
        "1.21.4": array(floats(1)) + array(YES) + array(NAME) + array(int32(255)),
    },
    "tooltip_display": {ANY: NO + array(varint(3))},
    "enchantment_glint_override": {ANY: YES},
    "food": {
        ANY: FOOD + floats(1.6) + array(EFFECT + floats(0.5)),
        "1.21": FOOD + floats(1.6) + YES + STACK + array(EFFECT + floats(0.5)),
        "1.21.2": FOOD,
    },
    "consumable": {ANY: floats(1.6) + varint(1) + SOUND + YES + ON_CONSUMING},
    "death_protection": {ANY: ON_CONSUMING},
    "use_remainder": {ANY: STACK, "26.1": TEMPLATE},
    "use_cooldown": {ANY: floats(1) + YES + NAME},
    "use_effects": {ANY: YES + NO + floats(0.2)},
    "damage_resistant provides_banner_patterns": {ANY: NAME, "26.1": TAGGED},
    "damage_type chicken/variant zombie_nautilus/variant": {
        ANY: YES + varint(0),
        "26.1": varint(0),
    },
    "chicken/sound_variant": {ANY: varint(0)},
    "tool": {ANY: TOOL, "1.21.5": TOOL + YES},
    "weapon": {ANY: varint(1) + floats(5)},
    "attack_range": {ANY: floats(2, 4.5, 2, 6.5, 0.125, 0.5)},
    "piercing_weapon": {ANY: YES + NO + SOUNDS},
    "kinetic_weapon": {
        ANY: varint(10, 15) + 3 * (YES + ID + floats(5, 0)) + floats(0.4, 1) + SOUNDS
    },
    "swing_animation": {ANY: varint(2, 19)},
    "equippable": {ANY: WORN, "1.21.5": WORN + YES, "1.21.6": WORN + YES + YES + SOUND},
    "repairable": {ANY: IDS},
    "blocks_attacks": {ANY: SHIELD + YES + NAME + SOUNDS, "26.1": SHIELD + YES + TAGGED + SOUNDS},
    "dyed_color": {ANY: int32(255) + YES, "1.21.5": int32(255)},
    "map_color": {ANY: int32(255)},
    "charged_projectiles bundle_contents": {ANY: array(STACK), "26.1": array(TEMPLATE)},
    "container": {ANY: array(varint(0), STACK), "26.1": array(NO, YES + TEMPLATE)},
    "potion_contents": {ANY: POTION, "1.21.2": POTION + YES + NAME},
    "suspicious_stew_effects": {ANY: array(varint(9, 160))},
    "writable_book_content": {ANY: array(NAME + YES + NAME)},
    "written_book_content": {
        ANY: NAME + YES + NAME + NAME + varint(0) + array(TEXT + YES + TEXT, TEXT + NO) + YES
    },
    "trim": {
        ANY: OLD_MATERIAL + floats(0.1) + array(varint(2) + NAME) + TEXT + OLD_PATTERN,
        "1.21.2": OLD_MATERIAL + floats(0.1) + array(NAME + NAME) + TEXT + OLD_PATTERN,
        "1.21.4": OLD_MATERIAL + array(NAME + NAME) + TEXT + OLD_PATTERN,
        "1.21.5": MATERIAL + IN_PLACE + NAME + TEXT + NO,
    },
    "entity_data block_entity_data": {ANY: TAG, "1.21.9": varint(11) + TAG},
    "instrument": {
        ANY: IN_PLACE + SOUND + varint(140) + floats(256),
        "1.21.2": HORN,
        "1.21.5": YES + HORN,
        "26.1": HORN,
    },
    "provides_trim_material": {ANY: YES + MATERIAL, "26.1": MATERIAL},
    "jukebox_playable": {ANY: YES + SONG + YES, "1.21.5": YES + SONG, "26.1": SONG},
    "lodestone_tracker": {ANY: YES + NAME + bytes(8) + YES},
    "firework_explosion": {ANY: BURST},
    "fireworks": {ANY: varint(2) + array(BURST)},
    "profile": {
        ANY: YES + string("alice") + YES + UUID + PROPERTIES,
        "1.21.9": YES + UUID + string("alice") + PROPERTIES + 3 * (YES + NAME) + YES + YES,
    },
    "banner_patterns": {ANY: array(IN_PLACE + NAME + NAME + varint(14), varint(4, 14))},
    "pot_decorations": {ANY: array(ID, ID)},
    "block_state": {ANY: array(string("lit") + string("true"))},
    "bees": {
        ANY: array(TAG + varint(20, 600)),
        "1.21.9": array(varint(11) + TAG + varint(20, 600)),
    },
    "break_sound": {ANY: SOUND},
    "painting/variant": {ANY: IN_PLACE + varint(2, 1) + NAME + YES + TEXT + YES + TEXT},
}
_BY_NAME = {name: layouts for names, layouts in _LAYOUTS.items() for name in names.split()}


def numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, version.split(".")))


def sample_of(component: str, version: str) -> bytes:
    layouts = _BY_NAME[component]
    return [value for first, value in layouts.items() if numbers(first) <= numbers(version)][-1]
