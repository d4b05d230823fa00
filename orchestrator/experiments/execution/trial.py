"""One attempt at one trial: its set-up, its play, and who is to blame if it breaks."""

import logging
import platform
import time
from collections.abc import Callable
from contextlib import ExitStack
from importlib.metadata import version
from typing import Any

from minefleet import tracing
from minefleet.control.errors import NotSupported
from minefleet.control.fresh_world import regenerate_world
from minefleet.errors import BadInput, MinefleetError
from minefleet.fleet import Fleet
from minefleet.fleetfile import from_files
from minefleet.local.home import Home
from minefleet.local.launch import launch, shut_down
from minefleet.models.settings import BotSettings, SharedSettings
from minefleet.store.forgetting import forget_all
from minefleet.thinking.goal_builder import check_usable, policy_config_for

from ..records import Detail, TrialVerdict, Usage
from .play import TrialAborted, TrialPlayer
from .trial_process import TrialRequest, TrialUpdate
from .trial_spec import TrialSpec
from .world_setup import ServerBusy, await_empty, fleet_settings, players_in, stage

log = logging.getLogger("minefleet.trial")


class Trial:
    def __init__(self, order: TrialRequest, tell: Callable[[TrialUpdate], None]) -> None:
        self.stop_reason: str | None = None
        self._order = order
        self._tell = tell
        self._home = Home(order.home)
        self._usage = Usage()
        self._facts: dict[str, Any] = {}
        self._settings: dict[str, Any] = {}
        self._spec = TrialSpec.of(order.settings, order.claim.slot, order.money_left)
        servers = self._spec.experiment.servers
        self._server = next((one for one in servers if one.address == order.claim.server), None)

    def run(self) -> None:
        names = {
            "minefleet.experiment": self._spec.experiment.name,
            "minefleet.trial": str(self._order.claim.slot),
        }
        with tracing.process_span("trial", names) as span, ExitStack() as closing:
            try:
                verdict, detail = self._attempt(closing)
            except Exception as error:
                facts = self._blame(error).facts | self._usage.model_dump()
                verdict, detail = TrialVerdict.model_validate(facts), Detail()
            span.set(
                {"minefleet.trial.outcome": verdict.outcome, "minefleet.trial.code": verdict.code}
            )
            if not verdict.is_scored:
                span.fail(verdict.code or verdict.outcome)
        # Only now, when the bots have left an outside server free for the next trial.
        verdict = verdict.but(**self._facts)
        self._tell(TrialUpdate(verdict=verdict, detail=detail.but(settings=self._settings)))

    def _attempt(self, closing: ExitStack) -> tuple[TrialVerdict, Detail]:
        spec, seed = self._spec, self._order.claim.slot.seed
        self._check_condition()
        if self._server:
            await_empty(self._server)
        self._fleet = self._fresh_fleet(closing)
        if spec.experiment.plugins and (errors := self._fleet.plugins().errors):
            raise TrialAborted("invalid", "bad_setup", errors[0], "condition")
        self._parts = self._processes()
        self._settings["commands"] = stage(self._fleet, spec.task, spec.team, seed, self._server)
        play = TrialPlayer(self._fleet, spec, self._oversee)
        self._facts["setup_seconds"] = round(time.time() - self._order.given_at, 2)
        self._facts["versions"] = {
            "minefleet": version("minefleet"),
            "minecraft": self._fleet.state(next(iter(spec.team))).version,
            "python": platform.python_version(),
            **self._order.versions,
        }
        return play.run()

    def _fresh_fleet(self, closing: ExitStack) -> Fleet:
        """In a fresh world, with an empty memory. Its processes may be the last trial's."""
        spec, order = self._spec, self._order
        seed, speed = order.claim.slot.seed, spec.experiment.speed
        settings = fleet_settings(spec.task, list(spec.team), seed, self._server, speed)
        if not (is_warm := self._home.is_running()):
            launch(settings.but(plugins=spec.experiment.plugins), self._home, owner=order.runner)
        if self._server:
            closing.callback(shut_down, self._home)
        fleet = closing.enter_context(Fleet.connect(home=self._home.path, name=settings.name))
        if is_warm:
            regenerate_world(fleet, settings.world.generator, settings.world.seed)
        with fleet.database.explained():
            forget_all(fleet.database)
        return fleet

    def _check_condition(self) -> None:
        experiment, condition = self._spec.experiment, self._spec.condition
        model = condition.model_among(experiment.models)
        self._settings |= {
            "task": self._spec.task.model_dump(mode="json"),
            "condition": condition.model_dump(mode="json"),
            "model": model and model.model_dump(mode="json"),
            "server": self._server and self._server.model_dump(mode="json"),
            "pause": experiment.pause,
            "speed": experiment.speed or 1,
        }
        try:
            if experiment.condition_digest(condition) != self._order.claim.condition_digest:
                raise BadInput("Its policy, prompts or plugins have changed since it was queued.")
            options = condition.options(model)
            options["plugins"] = from_files(experiment.plugins)
            config = policy_config_for(BotSettings(name="alice"), SharedSettings(), **options)
            check_usable(config.but(cache=self._spec.cache))
        except BadInput as error:
            raise TrialAborted("invalid", "bad_setup", str(error), "condition") from None

    def _oversee(self, usage: Usage) -> None:
        self._usage = usage
        self._tell(TrialUpdate(usage=usage))
        if self.stop_reason:
            raise TrialAborted("stopped", self.stop_reason, "It was stopped before it finished.")
        # The fleet would restart a dead part, but the policy would have paid for the gap.
        for part, process in self._processes().items():
            if process is None or process != self._parts[part]:
                message = f"The trial's {part} died or left the game."
                raise TrialAborted("lost", "part_died", message)
        if self._server and players_in(self._fleet.console("list")) > len(self._spec.team):
            raise TrialAborted("lost", "server_busy", "Someone else joined the server.")

    def _processes(self) -> dict[str, int | None]:
        roster = self._fleet.stores.roster
        parts = self._home.read().processes
        found: dict[str, int | None] = {n: parts[n].pid for n in ("world", "redis") if n in parts}
        for bot in map(roster.status, self._spec.team):
            found[f"bot {bot.name}"] = bot.bridge_pid if bot.online else None
        return found

    def _blame(self, error: Exception) -> TrialAborted:
        if isinstance(error, TrialAborted):
            return error
        if self.stop_reason:
            return TrialAborted("stopped", self.stop_reason, "It was stopped before it finished.")
        if isinstance(error, NotSupported):
            message = f'{error} Or set pause = "clock".'
            return TrialAborted("invalid", "bad_setup", message, "condition")
        if isinstance(error, BadInput):
            return TrialAborted("invalid", "bad_setup", str(error), "task")
        if isinstance(error, ServerBusy):
            return TrialAborted("lost", "server_busy", str(error))
        if isinstance(error, MinefleetError):
            return TrialAborted("lost", "part_died" if self._facts else "setup_failed", str(error))
        log.exception("The trial failed")
        return TrialAborted("lost", "internal_error", f"Internal error in minefleet: {error!r}")
