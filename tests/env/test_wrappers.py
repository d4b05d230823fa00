import gymnasium
import numpy as np
import pytest
from gymnasium.wrappers import FlattenObservation, FrameStackObservation

from minefleet import BadInput
from minefleet.env import DiscreteActions, NumericObservation

SOFT = {"mode": "soft"}


def test_the_grid_has_classes_for_what_is_seen_and_the_standard_wrappers_take_it(stage, env):
    stage.set(1, 64, 0, "birch_log")
    stage.set(0, 63, -1, "water")
    stage.set(0, 62, 1, "iron_ore")
    stage.give("oak_log 2", "birch_log")
    numeric = NumericObservation(env, radius=2)
    seen, _ = numeric.reset(options=SOFT)
    assert numeric.observation_space.contains(seen)
    at = [seen["blocks"][y + 2, z + 2, x + 2] for x, y, z in ((1, 0, 0), (0, -1, -1), (0, -1, 0))]
    assert at == [5, 3, 2] and seen["blocks"][0, 3, 2] == 0 and seen["blocks"][4, 0, 0] == 1
    assert seen["inventory"][0] == 3 and list(seen["vitals"]) == [1, 1, 1]
    stacked = FrameStackObservation(FlattenObservation(DiscreteActions(numeric)), 2)
    stacked.reset(options=SOFT)
    assert stacked.step(4)[0].shape == (2, 125 + 10 + 3)


def test_the_mask_follows_the_ground_the_blocks_and_the_inventory(stage, env):
    stage.fill((1, 64, 0), (1, 65, 0), "stone")
    stage.set(-1, 64, 0, "dirt")
    stage.give("oak_planks 2")
    discrete = DiscreteActions(env)
    _, info = discrete.reset(options=SOFT)
    assert list(np.flatnonzero(info["action_mask"])) == [0, 1, 2, 4, 6, 10]
    assert not discrete.step(3)[-1]["success"]
    assert discrete.step(2)[-1]["success"] and stage.position().block.xyz == (-1, 65, 0)
    assert not discrete.step(10)[-1]["action_mask"][10] and stage.count("stick") == 4
    with pytest.raises(BadInput, match="should be 0 to 14"):
        discrete.step(15)


def test_the_picture_shows_the_land_from_above(stage, attach):
    stage.set(2, 63, -1, "water")
    picture = attach(render_mode="rgb_array").render()
    assert picture.shape == (200, 200, 3) and picture.dtype == np.uint8
    bot, pond, grass = (picture[8 * (12 + z), 8 * (12 + x)] for x, z in ((0, 0), (2, -1), (1, 1)))
    assert [one.argmax() for one in (bot, grass, pond)] == [0, 1, 2]


@pytest.mark.long
@pytest.mark.practice_world
def test_an_async_vector_steps_two_worlds():
    name = "minefleet.env:MinefleetNumeric-v0"
    envs = gymnasium.make_vec(name, 2, "async", speed="max", max_steps=1)
    try:
        envs.reset(seed=1)
        seen, _, _, truncated, info = envs.step(np.array([0, 3]))
    finally:
        envs.close()
    assert seen["blocks"].shape == (2, 7, 7, 7) and info["success"].all() and truncated.all()
