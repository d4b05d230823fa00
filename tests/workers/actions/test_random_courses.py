"""What the route search accepts, the bot walks, and the server lets it.

tests/bridge/walking.test.js tries many more courses without a server.
"""

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

LENGTH = 6
SIDES = st.sampled_from(["north", "south", "east", "west"])
HALVES = st.sampled_from(["top", "bottom"])
PARTIAL = st.one_of(
    st.just("air"),
    st.builds("stone_slab[type={}]".format, HALVES),
    st.builds("oak_stairs[facing={},half={}]".format, SIDES, HALVES),
    st.builds("snow[layers={}]".format, st.integers(1, 8)),
    st.builds("iron_trapdoor[facing={},open={}]".format, SIDES, st.sampled_from(["true", "false"])),
    st.builds("oak_fence_gate[facing={}]".format, SIDES),
    st.sampled_from(
        [
            *("white_carpet", "dirt_path", "soul_sand", "oak_fence", "glass_pane", "lantern"),
            *("anvil", "stonecutter", "enchanting_table", "cauldron", "hopper", "flower_pot"),
        ]
    ),
)
COLUMNS = st.tuples(PARTIAL, st.sampled_from([2, 3, 3, 4]))
"""What stands on the floor, and the room up to the ceiling."""


def test_what_the_search_accepts_is_walked(stage):
    verdicts = []

    @given(st.lists(COLUMNS, min_size=2 * LENGTH, max_size=2 * LENGTH))
    @settings(
        max_examples=10,
        deadline=None,
        derandomize=True,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    def walk(columns):
        stage.put(stage.alice, -4, 64, 0)
        stage.fill((-1, 63, -1), (LENGTH + 2, 68, 2), "bedrock")
        for x in (0, LENGTH + 1):
            stage.fill((x, 64, 0), (x, 67, 1), "air")
        for index, (block, room) in enumerate(columns):
            x, z = 1 + index // 2, index % 2
            stage.fill((x, 64, z), (x, 63 + room, z), "air")
            stage.set(x, 64, z, block)
        stage.put(stage.alice, 0, 64, 0)
        result = stage.do("move", position=stage.at(LENGTH + 1, 64, 0))
        # Where it knows no way, a bot does not set out.
        expected = (LENGTH + 1, 64, 0) if result.success else (0, 64, 0)
        assert stage.position().block.xyz == expected, result
        assert result.success or result.code == "UNREACHABLE"
        verdicts.append(result.success)

    walk()
    assert sum(verdicts) >= 3
