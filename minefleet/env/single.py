"""The Gymnasium environment of one bot."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import gymnasium

from minefleet.control.errors import NotSupported
from minefleet.control.fleet_driver import FleetDriver
from minefleet.control.reset import read_options
from minefleet.env.core import EnvCore
from minefleet.env.grid import BlockGrid
from minefleet.env.observation import Observation, as_text
from minefleet.env.spaces import ObservationSpace
from minefleet.errors import BadInput
from minefleet.models.validation import shorten

ENV_ID = "Minefleet-v0"
_PICTURE_RADIUS = 12


class MinecraftEnv(EnvCore, gymnasium.Env[Observation, Any]):
    """One bot, which joins at the first `reset`.

    With no arguments it plays in a practice world of its own. With `mc_port` it joins that server,
    with `fleet` it is the `bot` of a running fleet, and with `server_port` the bot behind a bridge.
    docs/reference/environment.md lists all the settings.
    """

    metadata = {"render_modes": ["ansi", "rgb_array"], "render_fps": 20}

    def __init__(self, mc_port: int | None = None, *, bot: str | None = None, **settings: Any):
        settings["mc_port"] = mc_port
        super().__init__(None if bot is None else [str(bot)], settings)
        # As after `gymnasium.make`, so that checkers and wrappers know it is not deterministic.
        self.spec = replace(gymnasium.spec(ENV_ID), kwargs={"bot": bot, **settings})
        self.render_mode = self.settings.render_mode
        self.action_space = self._new_action_space()
        self.observation_space = ObservationSpace()
        self._grids: dict[int, BlockGrid] = {}

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """`options` are `mode`, `inventory`, `equipment`, `position`, `spread`, `wait_ticks`,
        `task` and `fresh_world`. The seed decides where a spread ends, and the bot's facing."""
        super().reset(seed=seed)
        self._grids.clear()
        if not isinstance(options, dict | None):
            raise BadInput(f"The reset's options should be a dict, not {shorten(options)}.")
        given = dict(options or {})
        task, fresh_world = self._task_in(given), self._fresh_world_in(given)
        wanted = read_options(given)
        self._join(seed, fresh_world=fresh_world)
        bot, draw = self._bot, int(self.np_random.integers(2**48))
        observations, infos = self._begin({bot: wanted}, task, draw)
        return observations[bot], infos[bot]

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Runs one action or code step to its end. `info["result"]` says how it went."""
        self._current()
        self._grids.clear()
        bot = self._bot
        observations, verdict, infos = self._advance({bot: action})
        ends = verdict.terminated, verdict.truncated
        return observations[bot], verdict.rewards[bot], *ends, infos[bot]

    def observe(self, fields: str | Iterable[str] | None = None) -> Observation:
        """The observation now, or these fields of it. A paused world stays paused."""
        return self._observe(fields)[self._bot]

    def block_grid(self, radius: int) -> BlockGrid:
        """The blocks up to 16 away along each axis, as first seen since the last step."""
        self._current()
        if not isinstance(self._driver, FleetDriver):
            raise NotSupported("Blocks are not available through a bridge. Use `fleet=` instead.")
        if radius not in self._grids:
            with self._talking():
                self._grids[radius] = BlockGrid.of(self._driver.grid(self._bot, radius), radius)
        return self._grids[radius]

    def check_process(self) -> Observation | None:
        """After a bridge has died, brings the bot back with a soft reset and returns what it
        sees. None when all is well. Every step does this first."""
        observations = self._check_process()
        return observations and observations[self._bot]

    def render(self) -> Any:
        if self.render_mode == "rgb_array":
            return self.block_grid(_PICTURE_RADIUS).picture()
        return as_text(self.observe()) if self.render_mode == "ansi" else None

    def close(self) -> bool:  # type: ignore[override]
        """Lets the world run, and stops whatever was started. Whether it is now disconnected."""
        return self._close()

    @property
    def _bot(self) -> str:
        bot, *others = self._driver.bots
        if others:
            self._close()
            raise BadInput(f"The fleet has several bots. Choose one, as in bot={bot!r}.")
        return bot
