from minefleet.models.geometry import Position
from minefleet.workers.bot.wire import Block
from minefleet.workers.skills.mining.trees import connected, judge

ORIGIN = Position(x=0, y=0, z=0)


def box(width, height, depth):
    cells = ((x, y, z) for x in range(width) for y in range(height) for z in range(depth))
    return frozenset(ORIGIN.offset(*cell) for cell in cells)


def touching(name, **properties):
    return [Block(ORIGIN, "dirt"), Block(ORIGIN, name, properties=properties)]


def test_a_giant_trunk_with_grown_leaves_is_a_living_tree():
    timber = judge(box(2, 20, 2), ["spruce_log"], touching("spruce_leaves", persistent=False))
    assert (timber.is_built, timber.has_crown) == (False, True)


def test_placed_leaves_are_no_crown():
    assert not judge(box(1, 5, 1), ["oak_log"], touching("oak_leaves", persistent=True)).has_crown


def test_a_wall_a_corner_post_and_a_stripped_beam_are_built():
    assert judge(box(4, 2, 1), ["oak_log"], touching("air")).is_built
    assert judge(box(1, 4, 1), ["oak_log"], touching("oak_planks")).is_built
    assert judge(box(1, 4, 1), ["stripped_oak_log"], touching("air")).is_built


def test_a_table_or_a_torch_at_the_trunk_makes_no_building():
    for name in ("crafting_table", "wall_torch", "bee_nest"):
        assert not judge(box(1, 5, 1), ["oak_log"], touching(name)).is_built


def test_branches_belong_to_their_tree_and_the_next_tree_does_not():
    branch, other = ORIGIN.offset(1, 3, 1), ORIGIN.offset(3, 0, 0)
    assert connected(ORIGIN, {*box(1, 3, 1), branch, other}) == {*box(1, 3, 1), branch}
