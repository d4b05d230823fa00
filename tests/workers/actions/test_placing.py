import pytest

from support.stage import PROTECTED_Z, until

CELL = (2, 64, 0)
FLOOR, EAST, WEST, SOUTH, CEILING = (2, 63, 0), (3, 64, 0), (1, 64, 0), (2, 64, 1), (2, 65, 0)


def item_of(block):
    return block.partition("[")[0].replace("wall_", "")


def place(stage, block, cell=CELL):
    return stage.do("place_block", block=block, position=stage.at(*cell))


def told(result):
    return f"{result.message} {result.suggestion}"


@pytest.mark.parametrize(
    ("cell", "neighbours", "blocks"),
    [
        pytest.param(
            CELL,
            [],
            """
            oak_stairs[facing=east] oak_stairs[facing=west,half=bottom] oak_slab[type=double]
            oak_door[facing=north,hinge=left] oak_door[facing=east,hinge=right,open=true]
            oak_trapdoor[facing=south,open=true] red_bed[facing=north] red_bed[facing=west]
            oak_fence_gate[facing=west,open=true] furnace[facing=east] barrel[facing=down]
            piston[facing=up] piston[facing=north] observer[facing=south] dispenser[facing=east]
            lever[face=floor,facing=south] oak_sign[rotation=5] red_banner[rotation=0]
            zombie_head[rotation=11] lime_glazed_terracotta[facing=south] anvil[facing=east]
            repeater[facing=north,delay=4] comparator[mode=subtract] rail[shape=north_south]
            crafter[orientation=down_south] lantern[hanging=false] campfire[facing=south]
            """,
            id="on the floor",
        ),
        pytest.param(
            CELL,
            [EAST, SOUTH],
            """
            oak_stairs[facing=north,half=top] oak_slab[type=top] oak_log[axis=x] chain[axis=z]
            oak_trapdoor[facing=west,half=top] oak_trapdoor[facing=north,half=bottom]
            hopper[facing=south] wall_torch[facing=north] ladder[facing=west]
            stone_button[face=wall,facing=north] oak_wall_sign[facing=west] end_rod[facing=north]
            bell[attachment=single_wall,facing=east] oak_wall_hanging_sign[facing=south]
            """,
            id="in a corner",
        ),
        pytest.param(
            (2, 65, 0),
            [(2, 66, 0)],
            """
            lantern[hanging=true] lever[face=ceiling,facing=north] oak_hanging_sign[rotation=3]
            oak_trapdoor[facing=east,half=top] shulker_box[facing=down]
            """,
            id="under a ceiling",
        ),
        pytest.param(CELL, [WEST], "wall_torch[facing=east]", id="behind a wall"),
    ],
)
def test_places_each_kind_in_the_state_asked_for(stage, cell, neighbours, blocks):
    for neighbour in neighbours:
        stage.set(*neighbour, "stone")
    for block in blocks.split():
        stage.give(f"{item_of(block)} {2 if 'double' in block else 1}")
        result = place(stage, block, cell)
        assert result.success, result
        assert stage.holds(*cell, block), result
        shown = ",".join(f"{key}={value}" for key, value in result.data["state"].items())
        assert stage.holds(*cell, f"{result.data['block']}[{shown}]")
        stage.set(*cell, "air")


def test_takes_states_after_any_name_of_the_block(stage):
    stage.give("spruce_stairs 2", "torch")
    stage.set(*EAST, "stone")
    assert place(stage, "Spruce Stairs[Facing=SOUTH]", (0, 64, 2)).success
    assert place(stage, "云杉木楼梯[facing=west]", (0, 64, -2)).success
    assert place(stage, "torch[facing=west]").success
    assert stage.holds(0, 64, 2, "spruce_stairs[facing=south]")
    assert stage.holds(0, 64, -2, "spruce_stairs[facing=west]")
    assert stage.holds(*CELL, "wall_torch[facing=west]")


def test_keeps_chests_apart_or_joins_them(stage):
    stage.give("chest 3")
    for z, block in enumerate(["[facing=west]", "[facing=west,type=single]", "[type=left]"]):
        assert place(stage, f"chest{block}", (2, 64, z)).success
    for z, kind in enumerate(["single", "right", "left"]):
        assert stage.holds(2, 64, z, f"chest[facing=west,type={kind}]")


@pytest.mark.parametrize(
    ("block", "carried", "left"),
    [
        ("oak_stairs[facing=east,half=top]", ["oak_stairs", "dirt"], {"dirt": 1}),
        ("oak_log[axis=x]", ["oak_log 2", "iron_axe"], {"oak_log": 1, "iron_axe": 1}),
    ],
)
def test_sets_down_a_block_to_place_against_and_takes_it_back(stage, block, carried, left):
    stage.give(*carried)
    result = place(stage, block)
    assert result.success and not result.warnings, result
    assert stage.holds(*CELL, block)
    assert all(stage.holds(*cell, "air") for cell in (EAST, WEST, SOUTH, (2, 64, -1)))
    assert stage.inventory() == left


def test_jumps_to_build_on_top_of_a_wall(stage):
    stage.fill((2, 64, -1), (2, 65, 1), "stone")
    stage.set(2, 65, 1, "furnace")
    stage.give("oak_stairs 2")
    for z in (1, -1):
        assert place(stage, "oak_stairs[facing=west,half=bottom]", (2, 66, z)).success
        assert stage.holds(2, 66, z, "oak_stairs[facing=west,half=bottom]")


def stand_on_a_platform(stage, floor="stone"):
    stage.fill((-1, 74, -1), (1, 74, 1), floor)
    stage.put(stage.alice, 0, 75, 0)


def is_on_the_platform(stage):
    feet = stage.position()
    return feet.y == 75 and -1 < feet.x < 2 and -1 < feet.z < 2


@pytest.mark.parametrize(
    ("floor", "block", "cell"),
    [
        ("stone", "dirt", (2, 74, 0)),
        ("blue_ice", "oak_stairs[facing=north,half=top]", (-1, 74, -2)),
        ("stone", "wall_torch[facing=south]", (1, 74, 2)),
    ],
)
def test_sneaks_out_over_an_edge_and_comes_back(stage, floor, block, cell):
    stand_on_a_platform(stage, floor)
    stage.give(item_of(block))
    result = place(stage, block, cell)
    assert result.success, result
    assert stage.holds(*cell, block)
    assert is_on_the_platform(stage)


def test_builds_a_bridge_out_from_a_platform(stage):
    stand_on_a_platform(stage)
    stage.give("oak_slab 4")
    for x in range(-2, -6, -1):
        assert place(stage, "oak_slab[type=bottom]", (x, 74, 0)).success
    assert stage.all_hold((-2, 74, 0), (-5, 74, 0), "oak_slab[type=bottom]")
    assert stage.position().y == 74.5


def test_a_stop_over_the_edge_brings_the_bot_back(stage):
    stand_on_a_platform(stage)
    stage.give("torch")
    job = stage.submit("place_block", block="wall_torch", position=stage.at(2, 74, 0))
    until(lambda: stage.position().x > 1.8 or stage.holds(2, 74, 0, "wall_torch"))
    stage.fleet.stop(stage.alice)
    job.wait(60)
    stage.succeeds("observe")
    assert is_on_the_platform(stage)


def test_turns_a_bed_and_a_door_to_fit(stage):
    stage.fill((4, 64, -3), (4, 66, 3), "stone")
    stage.fill((4, 64, -2), (4, 65, -2), "air")
    stage.fill((2, 64, 0), (3, 64, 1), "stone")
    stage.set(3, 64, 0, "air")
    stage.give("red_bed", "oak_door")
    assert place(stage, "bed", (3, 64, 0)).success
    assert stage.holds(3, 64, -1, "red_bed[facing=north,part=head]")
    stage.put(stage.alice, 3, 64, -5)
    assert place(stage, "door", (4, 64, -2)).success
    assert any(stage.holds(4, 65, -2, f"oak_door[facing={side}]") for side in ("east", "west"))


def test_a_bed_does_not_reach_into_a_protected_region(stage):
    cell = (0, 64, PROTECTED_Z[0] - 1)
    stage.put(stage.alice, 0, 64, cell[2] - 2)
    stage.give("red_bed")
    assert place(stage, "red_bed[facing=south]", cell).code == "PROTECTED"
    assert place(stage, "red_bed", cell).success
    assert stage.holds(0, 64, PROTECTED_Z[0], "air")


def test_names_the_true_cause_and_places_nothing(stage):
    for block, cell, obstacle, code, words in [
        ("oak_stairs[facing=up]", EAST, "air", "BAD_INPUT", "north, south, west, east"),
        ("furnace[lit=true]", EAST, "air", "BAD_INPUT", "cannot be chosen by placing"),
        ("oak_slab[type=double]", EAST, "air", "MISSING_ITEMS", "takes 2 oak_slab"),
        ("oak_slab[waterlogged=true]", EAST, "air", "PLACE_ERROR", "water source"),
        ("oak_log[axis=z]", EAST, "air", "PLACE_ERROR", "to its north or south"),
        ("wall_torch[facing=west]", EAST, "oak_fence", "PLACE_ERROR", "to its east"),
        ("chest[type=left]", EAST, "air", "PLACE_ERROR", "other half first"),
        ("red_bed[facing=east]", EAST, "stone", "PLACE_ERROR", "two blocks, but there is stone"),
        ("oak_door", CEILING, "stone", "PLACE_ERROR", "two blocks, but there is stone"),
        ("peony", CEILING, "stone", "PLACE_ERROR", "two blocks, but there is stone"),
        ("oak_door[facing=east,hinge=left]", SOUTH, "stone", "PLACE_ERROR", "hinge=right"),
        ("peony", FLOOR, "stone", "PLACE_ERROR", "must stand on soil"),
        ("oak_door", FLOOR, "oak_slab", "PLACE_ERROR", "a floor with a whole top"),
    ]:
        stage.run(f"item replace entity {stage.alice} weapon with {item_of(block)}")
        stage.set(*cell, obstacle)
        result = place(stage, block)
        assert (result.code, words in told(result)) == (code, True), result
        assert "protect" not in told(result)
        assert stage.holds(*CELL, "air")
        assert stage.count(item_of(block)) == 1
        stage.set(*cell, "grass_block" if cell == FLOOR else "air")


def test_names_a_mob_that_is_in_the_way(stage):
    stage.summon("cow", *CELL, "{NoAI:1b}")
    stage.give("stone")
    result = place(stage, "stone")
    assert result.code == "PLACE_ERROR" and "cow is in the way" in told(result)
    assert stage.holds(*CELL, "air")


def test_a_state_that_the_neighbours_change_is_not_a_success(stage):
    stage.set(*EAST, "oak_stairs[facing=north]")
    stage.give("oak_stairs")
    result = place(stage, "oak_stairs[facing=east,shape=straight]")
    assert (result.status, result.code) == ("partial", "PLACE_ERROR")
    assert result.data["state"]["shape"] == "outer_left"
    assert stage.holds(*CELL, "oak_stairs[shape=outer_left]")


@pytest.mark.parametrize(
    ("fluid", "block"), [("water", "oak_slab[waterlogged=true]"), ("lava", "cobblestone")]
)
def test_places_into_a_fluid(stage, fluid, block):
    stage.set(*FLOOR, fluid)
    stage.give(item_of(block))
    assert place(stage, block, FLOOR).success
    assert stage.holds(*FLOOR, block)
