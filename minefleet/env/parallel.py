"""The PettingZoo environment: several bots in one world, stepping together."""

import warnings
from collections.abc import Iterable, Sequence
from typing import Any, Self

from gymnasium.utils import seeding
from pettingzoo import ParallelEnv

from minefleet.actions.unlisted import ResetOptions
from minefleet.control.reset import read_options
from minefleet.env.core import EnvCore, Infos, Observations
from minefleet.env.observation import Observation, as_text
from minefleet.env.spaces import ObservationSpace
from minefleet.errors import BadInput, hint
from minefleet.models.validation import fold


class MinecraftParallelEnv(EnvCore, ParallelEnv[str, Observation, Any]):  # type: ignore[misc]
    """Takes the settings of `MinecraftEnv`. `bots` are names or a number: left out, two, or all
    those of a running `fleet`. They share the task, and their episode ends for all at once."""

    metadata = {"name": "minefleet_v0", "render_modes": ["ansi"], "is_parallelizable": True}

    def __init__(self, bots: Sequence[str] | int | None = None, **settings: Any) -> None:
        names = bots.split(",") if isinstance(bots, str) else bots
        if names is None and not settings.get("fleet_file"):
            names = None if settings.get("fleet") else 2
        if settings.get("fleet") and isinstance(names, int):
            raise BadInput("Name the bots of the running fleet, or leave `bots` out for all.")
        super().__init__(names if isinstance(names, int | None) else list(names), settings)
        if self.settings.server_host or self.settings.server_port:
            raise BadInput("A bridge has one bot. Use mc_port or fleet for several.")
        if not self._driver.bots:
            self._join(None)
        self.possible_agents = list(self._driver.bots)
        self.agents: list[str] = []
        self.render_mode = self.settings.render_mode
        self.action_spaces = {bot: self._new_action_space() for bot in self.possible_agents}
        self.observation_spaces = {bot: ObservationSpace() for bot in self.possible_agents}
        self.np_random, _ = seeding.np_random()

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, Infos]:
        """`options` hold for every bot. Those under a bot's name hold for that one alone."""
        if seed is not None:
            self.np_random, _ = seeding.np_random(seed)
        given = dict(options or {})
        task, fresh_world = self._task_in(given), self._fresh_world_in(given)
        own = {bot: given.pop(bot, None) or {} for bot in self.possible_agents}
        shared = self._known(given)
        wanted = {}
        for bot, differences in own.items():
            if not isinstance(differences, dict):
                raise BadInput(f"The options of {bot} should be a dict.")
            merged = {key: shared[key] for key in shared if fold(key) not in map(fold, differences)}
            wanted[bot] = read_options(merged | differences, f"The options of {bot}")
        self._join(seed, fresh_world=fresh_world)
        started = self._begin(wanted, task, int(self.np_random.integers(2**48)))
        self.agents = list(self.possible_agents)
        return started

    def step(
        self, actions: dict[str, Any]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Starts every action at once and returns when the last has ended. A bot that is left out
        stands still."""
        if unknown := [str(bot) for bot in actions if bot not in self.possible_agents]:
            raise BadInput(f"Unknown bot {unknown[0]!r}. {hint(unknown[0], self.possible_agents)}")
        self._current()
        if not self.agents:
            return {}, {}, {}, {}, {}
        observations, verdict, infos = self._advance(actions)
        terminated = dict.fromkeys(self.agents, verdict.terminated)
        truncated = dict.fromkeys(self.agents, verdict.truncated)
        if verdict.terminated or verdict.truncated:
            self.agents = []
        return observations, verdict.rewards, terminated, truncated, infos

    def observe(self, fields: str | Iterable[str] | None = None) -> Observations:
        return self._observe(fields)

    def check_process(self) -> Observations | None:
        return self._check_process()

    def render(self) -> str | None:
        if self.render_mode != "ansi":
            return None
        return "\n\n".join(f"{bot}\n{as_text(seen)}" for bot, seen in self.observe().items())

    def close(self) -> bool:
        self.agents = []
        return self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _known(self, options: dict[str, Any]) -> dict[str, Any]:
        """PettingZoo requires that an unknown option is no error."""
        keys = ResetOptions.known_keys()
        unknown = [key for key in options if fold(key) not in map(fold, keys)]
        for key in unknown:
            advice = hint(str(key), [*keys, "task", *self.possible_agents])
            warnings.warn(f"The reset ignores the unknown option {key!r}. {advice}", stacklevel=3)
        return {key: value for key, value in options.items() if key not in unknown}
