"""Writes docs/reference/unplanned-items.md: what `obtain` has no plan for, and why."""

import re
import textwrap

from minefleet.game.planner.planning import plan
from minefleet.game.planner.types import NoRecipe, PlannerInput, StepKind
from support.registries import registry_for

VERSION = "1.21.4"
ANY_STEP = StepKind.CRAFT | StepKind.SMELT | StepKind.GATHER

# An item with several sources stands under the one that a player would use. The first match counts.
REASONS = {
    "Survival does not offer it": (
        "Only commands or creative mode give these.",
        r"air|bedrock|barrier|light|structure_(void|block)|jigsaw|.*command_block.*|.*_spawn_egg"
        r"|debug_stick|knowledge_book|player_head|petrified_oak_slab|(trial_)?spawner|vault"
        r"|budding_amethyst|reinforced_deepslate|end_portal_frame|chorus_plant|farmland|dirt_path"
        r"|infested_.*|frogspawn|suspicious_(sand|gravel)",
    ),
    "Another dimension": (
        "The Nether or the End.",
        r"elytra|dragon_(egg|head|breath)|gilded_blackstone|crying_obsidian|piglin_banner_pattern"
        r"|.*_froglight|netherite_.*",
    ),
    "Enchanting": (
        "Most need Silk Touch, which no plan makes. With such a tool, `mine_by_type` takes them.",
        r".*_ore|grass_block|podzol|mycelium|.*_nylium|ice|.*_mushroom_block|mushroom_stem|sculk.*"
        r"|.*_coral(_block|_fan)?|.*_amethyst_bud|amethyst_cluster|bee_nest|turtle_egg"
        r"|enchanted_book|(chipped|damaged)_anvil",
    ),
    "Brewing": ("Bots do not use a brewing stand.", r"(.*_)?potion"),
    "Trading": (
        "Bots do not trade with villagers.",
        r"bell|chainmail_.*|experience_bottle|globe_banner_pattern|name_tag|saddle",
    ),
    "Loot": (
        "Found in structures: in their chests, their vaults, their walls or their sand.",
        r".*_(smithing_template|pottery_sherd|horse_armor|banner_pattern)|music_disc_.*|heavy_core"
        r"|disc_fragment_5|echo_shard|enchanted_golden_apple|heart_of_the_sea|(ominous_)?trial_key"
        r"|ominous_bottle|cobweb|tall_grass|large_fern|wet_sponge|sniffer_egg",
    ),
    "Long waits": (
        "Copper weathers over hours, a hen lays every 5 to 10 minutes, and a turtle must grow up.",
        r"(exposed|weathered|oxidized)_copper.*|egg|turtle_scute",
    ),
    "A mob that a bot cannot handle yet": (
        "Bees, armadillos, goats, sniffers, creakings, charged creepers, the drowned, raiders "
        "and the wither.",
        r"honeycomb|honey_(bottle|block)|armadillo_scute|goat_horn|torchflower.*|pitcher_.*|resin_.*"
        r"|skeleton_skull|.*_head|trident|nautilus_shell|totem_of_undying|nether_star|wither_rose",
    ),
}


def unplanned(registry):
    """Each item without a plan from empty hands, with what it lacks: itself, or an ingredient."""
    lacking = {}
    for item in registry.items:
        try:
            missing = plan((item,), 1, PlannerInput({}), registry, means=ANY_STEP).missing
        except NoRecipe:
            missing = [item]
        if missing:
            lacking[item] = min(missing)
    return lacking


def reason_for(item):
    for reason, (_, names) in REASONS.items():
        if re.fullmatch(names, item):
            return reason
    raise LookupError(f"{item} has no plan. Teach the planner, or give it a reason in REASONS.")


def page():
    registry = registry_for(VERSION)
    lacking = unplanned(registry)
    parts = [
        "# Items that `obtain` has no plan for",
        "<!-- Written by `make docs` from tests/game/unplanned.py. -->",
        f"From empty hands, the planner has a plan for {len(registry.items) - len(lacking):,} of "
        f"the {len(registry.items):,} items of {VERSION}. A plan needs its sources to be in the "
        "world: a bot does not travel to another dimension for them. The other items are listed "
        "here. One that is crafted stands with the ingredient that it lacks, and `obtain` makes it "
        "once the bot carries that.",
    ]
    for reason, (explanation, _) in REASONS.items():
        items = sorted(item for item, root in lacking.items() if reason_for(root) == reason)
        parts += [f"## {reason} ({len(items)})", explanation, ", ".join(f"`{i}`" for i in items)]
    return "\n\n".join(textwrap.fill(part, 100, break_on_hyphens=False) for part in parts) + "\n"


if __name__ == "__main__":
    print(page(), end="")
