"""Crops, fields and animals."""

RIPE = "wheat[age=7]"
STILL = "{NoAI:1b}"


def field(stage, first, last, plant=None):
    stage.fill((first[0], 63, first[1]), (last[0], 63, last[1]), "farmland[moisture=7]")
    if plant:
        stage.fill((first[0], 64, first[1]), (last[0], 64, last[1]), plant)
    return [stage.at(first[0], 63, first[1]), stage.at(last[0], 63, last[1])]


def pen(stage, x, z):
    stage.fill((x - 2, 64, z - 2), (x + 2, 64, z + 2), "oak_fence")
    stage.fill((x - 1, 64, z - 1), (x + 1, 64, z + 1), "air")


def test_mine_by_type_takes_ripe_plants_unless_a_state_says_otherwise(stage):
    field(stage, (2, -1), (2, 1), "wheat[age=1]")
    field(stage, (6, -1), (6, 1), RIPE)
    stage.succeeds("mine_by_type", blockType="wheat", count=3)
    assert stage.count("wheat") == 3
    assert stage.all_hold((2, 64, -1), (2, 64, 1), "wheat")
    assert stage.do("mine_by_type", blockType="wheat").code == "NO_BLOCK"
    stage.succeeds("mine_by_type", blockType="wheat[age=1]", count=3)
    assert stage.all_hold((2, 64, -1), (2, 64, 1), "air")


def test_find_block_takes_a_state(stage):
    field(stage, (2, 0), (2, 0), "wheat[age=1]")
    field(stage, (6, 0), (6, 0), RIPE)
    found = stage.succeeds("find_block", block=RIPE, count=5).data["blocks"]
    assert [block["position"] for block in found] == [dict(stage.at(6, 64, 0))]


def test_obtain_harvests_ripe_wheat_and_replants_it(stage):
    field(stage, (2, 0), (2, 0), "wheat[age=2]")
    field(stage, (4, -1), (4, 1), RIPE)
    stage.give("wheat_seeds 3", "crafting_table")
    stage.succeeds("obtain", item="bread")
    assert stage.count("bread") == 1
    assert stage.all_hold((4, 64, -1), (4, 64, 1), "wheat[age=0]")
    assert stage.holds(2, 64, 0, "wheat[age=2]")


def test_obtain_shears_a_sheep_when_it_has_shears(stage):
    stage.give("shears", "iron_sword")
    stage.summon("sheep", 5, 64, 0, STILL)
    stage.succeeds("obtain", item="white_wool")
    assert stage.count("white_wool") >= 1
    assert stage.how_many("sheep") == 1


def test_obtain_leaves_penned_named_and_young_animals_alone(stage):
    stage.give("iron_sword")
    pen(stage, 4, 0)
    stage.summon("cow", 4, 64, 0)
    stage.summon("cow", 0, 64, 3, "{NoAI:1b,CustomName:'\"Daisy\"'}")
    stage.summon("cow", 0, 64, -3, "{NoAI:1b,Age:-20000}")
    # Two in three cows drop leather.
    for z in range(-6, 6):
        stage.summon("cow", -12, 64, z, STILL)
    stage.succeeds("obtain", item="leather")
    assert stage.count("leather") >= 1
    assert stage.run("execute if entity @e[type=cow,y=64,distance=..6]").endswith("3")


def test_a_bot_does_not_jump_down_onto_farmland(stage):
    stage.fill((-1, 64, -1), (1, 66, 1), "stone")
    field(stage, (-4, -4), (4, 4))
    stage.fill((-1, 63, -1), (1, 63, 1), "stone")
    stage.fill((-2, 63, 0), (-2, 63, 0), "stone")
    stage.put(stage.alice, 0, 67, 0)
    stage.succeeds("move", position=stage.at(7, 64, 0))
    assert stage.all_hold((2, 63, -4), (4, 63, 4), "farmland")
    assert stage.all_hold((-4, 63, 2), (4, 63, 4), "farmland")
    assert stage.all_hold((-4, 63, -4), (4, 63, -2), "farmland")


def test_a_bot_does_not_strand_itself_on_a_block_in_a_field(stage):
    corners = field(stage, (-4, -4), (4, 4))
    stage.fill((2, 63, 0), (2, 64, 0), "stone")
    stage.summon("item", 2, 65, 0, '{Item:{id:"apple",count:1}}')
    stage.do("collect_items")
    stage.succeeds("move", position=corners[0].offset(dy=1))


def test_farm_harvests_replants_and_then_has_nothing_to_do(stage):
    corners = field(stage, (2, -1), (4, 1), "carrots[age=7]")
    stage.set(3, 64, 0, "carrots[age=3]")
    done = stage.succeeds("farm", corners=corners).data
    assert (done["harvested"], done["planted"], done["growing"]) == (8, 8, 9)
    assert stage.all_hold((2, 64, -1), (4, 64, 1), "carrots")
    assert stage.count("carrot") == done["collected"]["carrot"] > 0
    assert stage.succeeds("farm", corners=corners).data["harvested"] == 0


def test_farm_tills_waters_and_sows_bare_ground(stage):
    stage.give("wooden_hoe", "wheat_seeds 8", "water_bucket")
    stage.set(2, 64, 1, "short_grass")
    corners = [stage.at(2, 63, -1), stage.at(4, 63, 1)]
    stage.succeeds("farm", corners=corners, crop="wheat", water=True)
    assert stage.holds(3, 63, 0, "water")
    assert sum(stage.holds(x, 64, z, "wheat") for x in (2, 3, 4) for z in (-1, 0, 1)) == 8


def test_farm_says_what_it_lacks_and_spares_a_protected_field(stage):
    result = stage.do("farm", corners=[stage.at(2, 63, 0), stage.at(3, 63, 1)], crop="wheat")
    assert result.data["missing"] == {"wheat_seeds": 4, "wooden_hoe": 1}
    assert stage.do("farm", corners=field(stage, (0, 19), (0, 21), RIPE)).code == "PROTECTED"
    assert stage.all_hold((0, 64, 19), (0, 64, 21), RIPE)


def test_breed_feeds_a_pair_once(stage):
    stage.give("wheat 4")
    for z in (-1, 1):
        stage.summon("cow", 4, 64, z)
    assert stage.succeeds("breed", entity="cow").data == {"fed": 2, "born": 1}
    assert (stage.how_many("cow"), stage.count("wheat")) == (3, 2)
    assert stage.do("breed", entity="cow").code == "NO_ENTITY"


def test_shear_takes_each_fleece_once(stage):
    stage.give("shears")
    stage.summon("sheep", 4, 64, 0, "{NoAI:1b,Color:14b}")
    stage.summon("sheep", -4, 64, 0, "{NoAI:1b,Sheared:1b}")
    result = stage.do("shear", count=2)
    assert (result.status, result.data["sheared"]) == ("partial", 1)
    assert stage.count("red_wool") == result.data["collected"]["red_wool"]
