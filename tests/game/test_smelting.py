from minefleet.game.registry import Registry
from minefleet.game.smelting import burn_ticks, can_cook, smelting_inputs, smelting_result
from support.registries import registry_for


def test_results_and_inputs_agree(any_registry: Registry) -> None:
    results = {item: smelting_result(item, any_registry) for item in any_registry.items}
    assert (results["sand"], results["birch_log"], results["crimson_stem"]) == (
        "glass",
        "charcoal",
        None,
    )
    for item, result in results.items():
        assert result is None or item in smelting_inputs(result, any_registry)


def test_the_usual_input_depends_on_the_version(registry: Registry) -> None:
    assert smelting_inputs("iron_ingot", registry)[0] == "raw_iron"
    assert smelting_inputs("iron_ingot", registry_for("1.16.5")) == ("iron_ore",)


def test_a_smoker_takes_food_and_a_blast_furnace_metal(registry: Registry) -> None:
    def taken_by(furnace: str) -> list[str]:
        items = ("beef", "raw_iron", "iron_sword", "sand", "dirt")
        return [item for item in items if can_cook(furnace, item, registry)]

    assert taken_by("furnace") == ["beef", "raw_iron", "iron_sword", "sand"]
    assert taken_by("smoker") == ["beef"]
    assert taken_by("blast_furnace") == ["raw_iron", "iron_sword"]


def test_wood_burns_unless_it_is_from_the_nether() -> None:
    expected = {
        "coal": 1600,
        "stripped_birch_log": 300,
        "oak_planks": 300,
        "oak_trapdoor": 300,
        "oak_door": 200,
        "dark_oak_slab": 150,
        "stick": 100,
        "crimson_planks": 0,
        "oak_leaves": 0,
        "stone_slab": 0,
    }
    assert {item: burn_ticks(item) for item in expected} == expected
