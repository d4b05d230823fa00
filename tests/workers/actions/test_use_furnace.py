import pytest


def put(item, count="all", slot=None):
    return {"action_type": "put_items", "item": item, "count": count, "slot": slot}


def take(item, count="all", slot=None):
    return {"action_type": "take_items", "item": item, "count": count, "slot": slot}


def test_loads_each_slot_and_reports_all_three(stage):
    furnace = stage.set(6, 64, 0, "furnace")
    stage.give("raw_iron 20", "coal 5")
    operations = [put("raw_iron", 8, "input"), put("coal", 2, "fuel")]
    stage.succeeds("use_furnace", position=furnace, operations=operations)
    stage.tick(10)
    data = stage.succeeds("use_furnace", position=furnace).data
    assert data["input"] == {"name": "raw_iron", "count": 8}
    assert (data["fuel"], data["output"]) == ({"name": "coal", "count": 1}, None)
    assert data["burning"]
    assert 0 < data["progress"] < 1
    assert stage.inventory() == stage.fleet.state(stage.alice).inventory
    assert stage.inventory() == {"raw_iron": 12, "coal": 3}


@pytest.mark.parametrize(
    ("block", "raw", "done"),
    [("blast_furnace", "raw_iron", "iron_ingot"), ("smoker", "beef", "cooked_beef")],
)
def test_picks_the_slots_and_waits_for_the_output(stage, block, raw, done):
    stage.give(raw, "coal")
    operations = [put(raw), put("coal"), take(done)]
    stage.succeeds(
        "use_furnace", position=stage.set(2, 64, 0, block), operations=operations, wait=True
    )
    assert stage.inventory() == {done: 1}


def test_says_what_is_in_an_occupied_slot(stage):
    furnace = stage.chest(2, 64, 0, "sand 3", block="furnace")
    stage.give("raw_iron")
    result = stage.do("use_furnace", position=furnace, operations=[put("raw_iron", slot="input")])
    assert (result.status, result.code) == ("failed", "SLOT_OCCUPIED")
    assert "3 sand" in result.message
    assert stage.contents(furnace) == {"sand": 3}


def test_refuses_what_would_never_burn_or_smelt(stage):
    smoker = stage.set(2, 64, 0, "smoker")
    stage.give("raw_iron", "dirt")
    operations = [put("raw_iron", slot="input"), put("dirt", slot="fuel")]
    result = stage.do("use_furnace", position=smoker, operations=operations)
    assert (result.status, result.code) == ("failed", "WRONG_ITEM")
    assert stage.contents(smoker) == {}


def test_a_wait_without_fuel_ends(stage):
    furnace = stage.chest(2, 64, 0, "raw_iron 3", block="furnace")
    result = stage.do("use_furnace", position=furnace, operations=[take("iron_ingot")], wait=True)
    assert (result.code, result.data["burning"]) == ("MISSING_ITEMS", False)


def test_takes_back_input_and_says_that_output_cannot_be_split(stage):
    furnace = stage.chest(2, 64, 0, "raw_iron 9", "air", "iron_ingot 5", block="furnace")
    operations = [take("raw_iron", 4), take("iron_ingot", 2, "output")]
    result = stage.succeeds("use_furnace", position=furnace, operations=operations)
    assert result.data["taken"] == stage.inventory() == {"raw_iron": 4, "iron_ingot": 5}
    assert "cannot be split" in result.warnings[0]
