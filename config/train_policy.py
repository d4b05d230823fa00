"""Trains a linear policy to walk onto a gold block that it sees, and compares it with chance.

Run it with `python config/train_policy.py`. It takes about a minute.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minefleet.env import DiscreteActions, MinecraftEnv, NumericObservation

RADIUS, GOLD = 3, 5
"""The first of the wrapper's `blocks` has the class 5."""
EPISODES, TESTS = 120, 30
TASK = {"type": "location", "position": [0, 64, 0], "radius": 0.6}

Vector = NDArray[np.float64]
random = np.random.default_rng(0)
weights = np.zeros(((2 * RADIUS + 1) ** 2, 4))


def features(observation: dict[str, Any]) -> Vector:
    """Where the gold is in the floor."""
    return np.asarray(observation["blocks"][RADIUS - 1] == GOLD, float).ravel()


def play(env: DiscreteActions, values: Callable[[Vector], Vector], learns: bool = False) -> bool:
    x, z = random.integers(1, RADIUS + 1, 2) * random.choice([-1, 1], 2)
    observation, _ = env.reset(options={"position": [int(x), 64, int(z)]})
    while True:
        seen = features(observation)
        action = int(np.where(env.action_masks(), values(seen), -np.inf).argmax())
        observation, reward, is_solved, is_over, _ = env.step(action)
        if learns:
            weights[:, action] += 0.5 * (float(reward) - seen @ weights[:, action]) * seen
        if is_solved or is_over:
            return is_solved


def main() -> None:
    game = MinecraftEnv(speed="max", task=TASK, max_steps=8)
    seeing = NumericObservation(game, RADIUS, blocks=["gold_block"])
    with DiscreteActions(seeing, ["north", "south", "west", "east"]) as env:
        env.reset()
        game.fleet.console("setblock 0 63 0 gold_block")
        for _ in range(EPISODES):
            play(env, lambda seen: seen @ weights + random.normal(0, 0.1, 4), learns=True)
        trained = sum(play(env, lambda seen: seen @ weights) for _ in range(TESTS))
        chance = sum(play(env, lambda _: random.random(4)) for _ in range(TESTS))
    print(f"Of {TESTS} episodes, the trained policy solves {trained}, and a random one {chance}.")


if __name__ == "__main__":
    main()
