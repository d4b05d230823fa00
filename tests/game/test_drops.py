import pytest

from minefleet.game.drops import blocks_dropping, drops_of, mobs_dropping
from minefleet.game.registry import Registry
from support.registries import registry_for


@pytest.mark.parametrize(
    ("block", "drops"),
    [
        ("stone", "cobblestone"),
        ("diamond_ore", "diamond"),
        ("gravel", "gravel flint"),
        ("oak_leaves", "oak_sapling stick apple"),
        ("wall_torch", "torch"),
        ("cobblestone_wall", "cobblestone_wall"),
        ("redstone_wire", "redstone"),
        ("potted_poppy", "flower_pot poppy"),
        ("glass", ""),
        ("bedrock", ""),
    ],
)
def test_a_block_drops_what_it_does_in_the_game(
    any_registry: Registry, block: str, drops: str
) -> None:
    assert drops_of(block, any_registry) == tuple(drops.split())


def test_iron_ore_dropped_itself_before_raw_iron_existed(registry: Registry) -> None:
    assert drops_of("iron_ore", registry_for("1.16.5")) == ("iron_ore",)
    assert blocks_dropping("raw_iron", registry) == ("iron_ore", "deepslate_iron_ore")
    assert blocks_dropping("iron_ore", registry) == ()


def test_leather_is_hunted_from_cattle_and_never_from_mounts() -> None:
    assert mobs_dropping("leather") == ("cow", "mooshroom")
    assert mobs_dropping("iron_ingot") == ()
