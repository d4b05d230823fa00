"""The plants that are harvested when ripe, and grow again."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Crop:
    block: str
    ripe_age: int
    seed: str | None
    """What is planted in its place. None for a bush, which is picked and stays."""
    soil: str | None = "farmland"

    @property
    def ripe(self) -> dict[str, str]:
        return {"age": str(self.ripe_age)}


CROPS: Mapping[str, Crop] = {
    crop.block: crop
    for crop in (
        Crop("wheat", 7, "wheat_seeds"),
        Crop("carrots", 7, "carrot"),
        Crop("potatoes", 7, "potato"),
        Crop("beetroots", 3, "beetroot_seeds"),
        Crop("nether_wart", 3, "nether_wart", "soul_sand"),
        Crop("cocoa", 2, "cocoa_beans", None),
        Crop("sweet_berry_bush", 3, None, None),
    )
}

TILLABLE = ("grass_block", "dirt", "dirt_path", "grass_path")
WATER_REACH = 4
"""Farmland is wet when water is this near, at its own height or one above."""

ANIMAL_FOODS: Mapping[str, tuple[str, ...]] = {
    **dict.fromkeys(("cow", "mooshroom", "sheep", "goat"), ("wheat",)),
    "pig": ("carrot", "potato", "beetroot"),
    "chicken": ("wheat_seeds", "beetroot_seeds", "melon_seeds", "pumpkin_seeds"),
    "rabbit": ("carrot", "dandelion", "golden_carrot"),
    "fox": ("sweet_berries", "glow_berries"),
    "armadillo": ("spider_eye",),
    "camel": ("cactus",),
}
"""What each animal that needs no taming breeds on."""
