"""Drives some bots of a fleet, step by step."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from redis import RedisError

from minefleet.actions.base import Action
from minefleet.actions.published import PluginReport
from minefleet.actions.registry import is_built_in
from minefleet.actions.results import GridData
from minefleet.actions.unlisted import ResetOptions, RunCode, Sense
from minefleet.control.batch import explained, run_round
from minefleet.control.errors import EnvError, NoRights, NotReset, Unreachable
from minefleet.control.fresh_world import regenerate_world
from minefleet.control.pause import Pause
from minefleet.control.reset import reset_bots
from minefleet.control.steps import CodeStep, Scene, Step, is_empty
from minefleet.errors import BadInput, FleetUnavailable, MinefleetError, hint
from minefleet.fleet import Fleet
from minefleet.local.sign_in import CodePrinter
from minefleet.models.results import Code, Outcome, Status
from minefleet.models.state import BotStatus
from minefleet.models.trackers import ContainerContents
from minefleet.store.programs import store_programs

TRIES = 3
_REJOINING_SECONDS = 30
_CODE_SHARE = 0.95
"""Of the request's time, so that the code's own deadline comes first, as an event."""
_NOTHING_DONE = Outcome(status=Status.SUCCEEDED, message="An empty step.")


class FleetDriver:
    """Attached to a running fleet, which it leaves running."""

    def __init__(
        self,
        fleet: Fleet | Callable[[], Fleet],
        bots: Sequence[str] | None,
        *,
        timeout: float = 600,
        give_back: bool = False,
    ) -> None:
        """A `fleet` that is a function is called to connect. No `bots` means all of them."""
        self.bots = list(bots or ())
        self._source = fleet
        self._timeout = timeout
        self._give_back = give_back
        self._link: tuple[Fleet, Pause] | None = None
        self._bridges: dict[str, int | None] = {}
        self._wait_ticks: dict[str, int] = {}
        self._now = 0.0

    @property
    def fleet(self) -> Fleet:
        return self._connected()[0]

    @property
    def owns_world(self) -> bool:
        return False

    @property
    def is_connected(self) -> bool:
        return self._link is not None

    @property
    def is_paused(self) -> bool:
        return self._connected()[1].is_paused

    @property
    def holds_pause(self) -> bool:
        return self._connected()[1].is_held

    def set_port(self, port: int) -> None:
        raise BadInput("A running fleet cannot change its server. Remove the port, or `fleet`.")

    def connect(self, seed: int | None = None) -> None:
        if self._link:
            return
        fleet = self._source if isinstance(self._source, Fleet) else self._source()
        self._link = fleet, Pause(fleet)
        known = {bot.name.lower(): bot for bot in fleet.status().bots}
        if unknown := [bot for bot in self.bots if bot.lower() not in known]:
            self.disconnect()
            raise BadInput(f"Unknown bot {unknown[0]!r}. {hint(unknown[0], known)}")
        self.bots = self.bots or [bot.name for bot in known.values()]
        self._bridges = {bot: known[bot.lower()].bridge_pid for bot in self.bots}

    def regenerate(self, seed: int | None) -> None:
        """The fleet is the user's own, and so is its seed."""
        regenerate_world(self.fleet)

    def now(self) -> float:
        with suppress(RedisError, NotReset):
            self._now = self.fleet.stores.clock.now()
        return self._now

    def reset(self, options: Mapping[str, ResetOptions], seed: int) -> None:
        reset_bots(self.fleet, options, seed=seed, timeout=self._timeout)
        self._wait_ticks |= {bot: given.wait_ticks for bot, given in options.items()}

    def act(self, steps: Mapping[str, Step], limit: float | None = None) -> dict[str, Outcome]:
        seconds = min(self._timeout, math.inf if limit is None else limit)
        busy = {bot: step for bot, step in steps.items() if not is_empty(step)}
        actions = {bot: self._as_action(bot, step, seconds) for bot, step in busy.items()}
        if limit is None or self.fleet.bot(self.bots[0]).speed == 1:
            results = run_round(self.fleet, actions, seconds, cut_short=seconds < self._timeout)
        else:
            # Only the workers can tell when that much game time has passed.
            deadlines = {
                bot: max(0.05, limit) for bot in actions if self._outlasts(bot, actions[bot], limit)
            }
            results = run_round(self.fleet, actions, self._timeout, deadlines=deadlines)
        for result in results.values():
            if result.code == Code.NO_RIGHTS and is_built_in(result.action):
                raise NoRights(explained(result))
        return {bot: results.get(bot, _NOTHING_DONE) for bot in steps}

    def plugins(self) -> PluginReport:
        return self.fleet.plugins(self.bots[0] if len(self.bots) == 1 else None)

    def look(self) -> dict[str, Scene]:
        return {bot: data["scene"] for bot, data in self._sense(self.bots, Sense()).items()}

    def grid(self, bot: str, radius: int) -> GridData:
        sense = Sense.read({"grid_radius": radius}, "The grid")
        return GridData.model_validate(self._sense([bot], sense)[bot]["grid"])

    def item_ids(self, names: Sequence[str]) -> Mapping[str, Sequence[str]]:
        (data,) = self._sense(self.bots[:1], Sense(items=tuple(names))).values()
        return dict(data["item_ids"])

    def containers(self) -> Sequence[ContainerContents]:
        return self.fleet.containers()

    def keep_paused(self) -> None:
        if not self.holds_pause:
            self.pause()

    def pause(self, at_most: float = math.inf) -> bool:
        return self._connected()[1].hold(at_most)

    def unpause(self) -> bool:
        return self._connected()[1].release()

    def recover(self) -> bool:
        """A worker restarts its own bridge, so this mostly waits."""
        problem, was_down = "", False
        for attempt in range(TRIES):
            try:
                was_down |= self._revive(restart=attempt == TRIES - 1)
                bridges = self._await_online()
            except (Unreachable, FleetUnavailable) as error:
                problem, was_down = str(error), True
                continue
            has_changed, self._bridges = bridges != self._bridges, bridges
            return was_down or has_changed
        raise Unreachable(f"Gave up after {TRIES} tries. {problem}")

    def disconnect(self) -> None:
        if not self._link:
            return
        (fleet, pause), self._link = self._link, None
        try:
            with suppress(MinefleetError):
                pause.release()
        finally:
            if fleet is not self._source:
                fleet.close()

    def close(self) -> None:
        self.disconnect()

    def _revive(self, *, restart: bool) -> bool:
        """Starts again what the fleet does not restart by itself. Whether there was any."""
        return False

    def _await_online(self) -> dict[str, int | None]:
        give_up = time.monotonic() + min(_REJOINING_SECONDS, self._timeout / TRIES)
        show_code = CodePrinter()
        while True:
            is_late = time.monotonic() > give_up
            try:
                statuses = {bot: self.fleet.bot(bot) for bot in self.bots}
            except FleetUnavailable:
                if is_late:
                    raise
            else:
                if not (out := [bot for bot in statuses.values() if not bot.online]):
                    return {bot: status.bridge_pid for bot, status in statuses.items()}
                for status in out:
                    show_code(status)
                if is_late or out[0].phase == "gave_up":
                    raise Unreachable(_why_out(out[0]))
            time.sleep(0.05)

    def _sense(self, bots: Sequence[str], sense: Sense) -> dict[str, dict[str, Any]]:
        for tries_left in reversed(range(TRIES)):
            results = run_round(self.fleet, dict.fromkeys(bots, sense), self._timeout)
            if not (failed := [result for result in results.values() if not result.success]):
                return {bot: result.data for bot, result in results.items()}
            if failed[0].code == Code.UNKNOWN_NAME:
                raise BadInput(explained(failed[0]))
            if failed[0].code == Code.NOT_CONNECTED or not tries_left:
                break
        error = EnvError if failed[0].code == Code.INTERNAL_ERROR else Unreachable
        raise error(f"Cannot observe {failed[0].bot}. {explained(failed[0])}")

    def _outlasts(self, bot: str, action: Action, seconds: float) -> bool:
        return action.time_limit(self.fleet.state(bot).position) > seconds

    def _as_action(self, bot: str, step: Step, seconds: float) -> Action:
        if not isinstance(step, CodeStep):
            return step
        with self.fleet.database.explained():
            programs = store_programs(self.fleet.database, step.programs or "")
        return RunCode(
            code=step.code.encode(errors="replace").decode(),
            programs=programs,
            seconds=max(0.05, min(step.timeout or math.inf, seconds, _CODE_SHARE * self._timeout)),
            wait_ticks=self._wait_ticks.get(bot, ResetOptions().wait_ticks),
            give_back=self._give_back,
        )

    def _connected(self) -> tuple[Fleet, Pause]:
        if not self._link:
            raise NotReset("No bot is in the game yet. Call reset() first.")
        return self._link


def _why_out(bot: BotStatus) -> str:
    if bot.phase == "down":
        return f"{bot.name} has no worker. Start one with `minefleet worker {bot.name}`."
    return f"{bot.name} is not in the game. {bot.reason}".strip()
