from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from minefleet.game.blocks import falls, is_fluid, is_lava, is_water
from minefleet.game.tools import yields_drop
from minefleet.models.geometry import Direction, Point, Position
from minefleet.workers.bot.wire import Block
from minefleet.workers.skills.mining.safety import CHECKS, Site, Stance, refusal
from support.registries import registry_for

CELL = Position(x=0, y=0, z=0)
BESIDE = Stance(Point(x=2.5, y=0, z=0.5))
ON_TOP = Stance(Point(x=0.5, y=1, z=0.5))
NAMES = st.sampled_from(
    [
        *("air", "stone", "water", "lava", "gravel", "sandstone", "bedrock", "oak_log"),
        *("diamond_ore", "obsidian", "kelp", "anvil", "dirt", "barrier"),
    ]
)
TOOLS = st.sets(st.sampled_from(["dirt", "wooden_pickaxe", "iron_pickaxe", "diamond_pickaxe"]))
STANCES = st.none() | st.builds(
    Stance,
    st.builds(Point, x=st.floats(-3, 3), y=st.floats(-2, 3), z=st.floats(-3, 3)),
    st.booleans(),
    st.booleans(),
)
thorough = settings(max_examples=300, deadline=None)


def block(name, position=CELL):
    solid = registry_for("1.21.4").blocks[name].solid
    return Block(position, name, solid=solid, full=solid, water=is_water(name))


def site(target, sides=("air",) * 6, below=("stone",) * 3, carried=(), stance=BESIDE, visible=True):
    pairs = zip(Direction, sides, strict=True)
    neighbours = {side: block(name, CELL.step(side)) for side, name in pairs}
    shaft = [block(name, CELL.offset(dy=-1 - depth)) for depth, name in enumerate(below)]
    kind = registry_for("1.21.4").blocks[target]
    return Site(block(target), kind, neighbours, shaft, carried, stance, visible)


SITES = st.builds(
    site,
    NAMES.filter(lambda name: name != "air"),
    st.tuples(*[NAMES] * 6),
    st.tuples(*[NAMES] * 3),
    TOOLS,
    STANCES,
    st.booleans(),
)


def check_of(site, **options):
    failure = refusal(site, **options)
    return failure and failure.data["check"]


@thorough
@given(SITES)
def test_what_is_allowed_is_harmless(site):
    if refusal(site) is None:
        assert site.kind.breakable and site.visible
        assert any(yields_drop(site.kind, tool) for tool in (None, *site.carried))
        assert not falls(site.neighbours[Direction.UP].name)
        beside = [block for side, block in site.neighbours.items() if side is not Direction.DOWN]
        assert not any(is_lava(block.name) for block in beside)


@thorough
@given(SITES)
def test_the_first_check_that_objects_is_named_with_a_reason_and_a_suggestion(site):
    objecting = [name for name, check in CHECKS.items() if check(site)]
    assert check_of(site) == next(iter(objecting), None)
    if failure := refusal(site):
        assert failure.message.endswith(".") and failure.suggestion.endswith(".")


@thorough
@given(SITES)
def test_force_is_refused_only_what_no_player_could_do(site):
    expected = "fluid" if is_fluid(site.target.name) else "unbreakable"
    assert check_of(site, force=True) == (None if site.kind.breakable else expected)


@thorough
@given(SITES, TOOLS)
def test_carrying_more_never_brings_a_refusal(site, more):
    assert refusal(site) or not refusal(replace(site, carried={*site.carried, *more}))


@thorough
@given(SITES)
def test_what_is_refused_from_nowhere_in_particular_is_refused_from_anywhere(site):
    assert refusal(site) or not refusal(replace(site, stance=None))


def test_the_checks_run_in_the_documented_order():
    assert list(CHECKS) == ["fluid", "unbreakable", "falling", "tool", "visibility", "drop"]


def test_every_block_of_the_game_is_unbreakable_exactly_when_its_hardness_says_so():
    for name, kind in registry_for("1.21.4").blocks.items():
        if not is_fluid(name) and not name.endswith("air"):
            assert (check_of(site(name)) == "unbreakable") == (kind.hardness < 0), name


@pytest.mark.parametrize(
    ("below", "check"),
    [
        (("air", "air", "stone"), None),
        (("air", "air", "air"), "drop"),
        (("air", "lava", "stone"), "drop"),
        (("stone", "lava", "air"), None),
        (("air", "water", "air"), None),
    ],
)
def test_what_lies_below_matters_only_to_a_bot_on_top(below, check):
    assert check_of(site("dirt", below=below, stance=ON_TOP)) == check
    assert check_of(site("dirt", below=below, stance=BESIDE)) is None
