"""What the environment for one bot and the one for several have in common."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from copy import deepcopy
from typing import Any

from minefleet.actions.registry import PluginSet
from minefleet.actions.unlisted import ResetOptions
from minefleet.checkpoint import Checkpoint
from minefleet.control.errors import EnvError, NotReset, NotSupported, Unreachable
from minefleet.control.fleet_driver import FleetDriver
from minefleet.control.steps import CodeStep, Scene, Step, events_of, is_empty, read_step
from minefleet.env.episode import Episode, StepVerdict, with_item_ids
from minefleet.env.lifecycle import Lifecycle, Phase
from minefleet.env.observation import Observation, observation_of, read_fields, shown
from minefleet.env.settings import EnvSettings
from minefleet.env.spaces import ActionSpace
from minefleet.errors import BadInput, FleetUnavailable, MinefleetError, ServerUnavailable
from minefleet.fleet import Fleet
from minefleet.models.results import Outcome
from minefleet.models.trackers import Tracker, read_tracker, require_kinds
from minefleet.models.validation import shorten

Observations = dict[str, Observation]
Infos = dict[str, dict[str, Any]]


class EnvCore:
    def __init__(self, bots: list[str] | int | None, settings: Mapping[str, Any]) -> None:
        self.settings = EnvSettings.read(settings, "The environment")
        self.context = self.settings.context
        """The user's own text about the task at hand. It is shown in observations."""
        self.warm_up = dict(self.settings.warm_up)
        self.mc_port = self.settings.mc_port
        self._driver = self.settings.driver(bots)
        self.checkpoint = Checkpoint(self.settings.ckpt_dir)
        self._life = Lifecycle()
        self._episode: Episode | None = None
        self._is_holding = False
        self._last_code: str | None = None
        self._action_spaces: list[ActionSpace] = []

    @property
    def has_reset(self) -> bool:
        return self._life.has_reset

    @property
    def connected(self) -> bool:
        return self._life.connected

    @property
    def server_paused(self) -> bool:
        """Read each time, because another bot's step lets the world run."""
        if self._life.is_playing:
            with suppress(Unreachable), self._talking():
                self._life.play(paused=self._driver.is_paused)
        return self._life.phase is Phase.PAUSED

    @property
    def pause_between_steps(self) -> bool:
        wanted = self.settings.pause_between_steps
        # A world in lockstep stands still by itself.
        is_usual = self._driver.owns_world and self.settings.speed != "max"
        return is_usual if wanted is None else wanted

    @property
    def fleet(self) -> Fleet:
        """For the console, the memory and the rest of what a fleet offers."""
        if not isinstance(self._driver, FleetDriver):
            raise NotSupported("The fleet is not available through a bridge. Use `fleet=` instead.")
        return self._driver.fleet

    @property
    def programs(self) -> str:
        """What a code step gets when it brings none: the setting, then the checkpoint's skills."""
        return "\n\n".join(filter(None, (self.settings.programs, self.checkpoint.programs)))

    def set_mc_port(self, mc_port: int) -> None:
        """The game server's port, from the next reset on."""
        port = EnvSettings.read({"mc_port": mc_port}, "set_mc_port").mc_port
        if port is None:
            raise BadInput("set_mc_port needs a port, such as 25565.")
        self._driver.set_port(port)
        self.mc_port = port

    def pause(self) -> bool:
        """Whether the world is now paused. It stays so until `unpause` or the next step."""
        return self._hold(True)

    def unpause(self) -> bool:
        """Whether the world is still paused, as it is while another environment holds it."""
        return self._hold(False)

    def complete_task(self, task: str) -> None:
        """Counts towards the warm-up. A `task` setting that is solved counts by itself."""
        self.checkpoint.note_task(str(task), completed=True)

    def fail_task(self, task: str) -> None:
        self.checkpoint.note_task(str(task), completed=False)

    def save_skill(self, name: str, description: str, code: str | None = None) -> None:
        """Adds the last step's code to the skills, so that later steps can `await name(bot)`."""
        if not (code := self._last_code if code is None else code):
            raise BadInput("No step has run any code yet. Take a code step, or pass `code`.")
        self.checkpoint.save_skill(name, description, code)

    def _new_action_space(self) -> ActionSpace:
        self._action_spaces.append(ActionSpace())
        return self._action_spaces[-1]

    def _plugins(self) -> PluginSet:
        """Asks the workers, and tells the action spaces."""
        with self._talking():
            report = self._driver.plugins()
        for space in self._action_spaces:
            space.plugins = report
        return report.stand_ins()

    def _close(self) -> bool:
        try:
            self._driver.close()
        finally:
            self._life.enter(Phase.CLOSED)
            self._is_holding = False
        return not self.connected

    def _join(self, seed: int | None, *, fresh_world: bool = False) -> None:
        with self._talking():
            self._driver.connect(seed)
            self._driver.recover()
            if fresh_world:
                self._driver.regenerate(seed)
                self._abandon()
        if not self._life.is_playing:
            self._life.enter(Phase.JOINED)

    def _begin(
        self, options: Mapping[str, ResetOptions], task: Tracker | None, seed: int
    ) -> tuple[Observations, Infos]:
        if task:
            require_kinds(task, "The environment")
        with self._talking():
            is_changed = False
            try:
                self._wake()
                self._driver.reset(options, seed)
                is_changed = True
                task = task and with_item_ids(task, self._driver)
                scenes = self._settle()
                self._plugins()
            except (EnvError, BadInput) as error:
                # Options that the worker refuses change nothing, so the last episode goes on.
                if is_changed or not isinstance(error, BadInput):
                    self._abandon()
                raise
            self._episode = Episode(self.settings, self._driver, task, scenes, self._whole(scenes))
        self._episode.run_clock(not self._is_holding)
        infos = {bot: self._info([["observe", scene]]) for bot, scene in scenes.items()}
        return self._shown(scenes), infos

    def _advance(self, actions: Mapping[str, Any]) -> tuple[Observations, StepVerdict, Infos]:
        episode = self._current()
        steps = {
            bot: self._completed(read_step(one, self._plugins)) for bot, one in actions.items()
        }
        self._check_process()
        with self._talking():
            self._wake()
            episode.run_clock(True)
            try:
                outcomes = self._driver.act(steps, episode.seconds_left)
            finally:
                episode.run_clock(not self.pause_between_steps)
            scenes = self._settle()
            verdict = episode.judge(scenes, self._whole(scenes))
        if episode.is_solved:
            self.complete_task(str(episode.task))
        infos = {bot: self._report(outcomes.get(bot), scene) for bot, scene in scenes.items()}
        return self._shown(scenes), verdict, infos

    def _observe(self, fields: str | Iterable[str] | None) -> Observations:
        names = read_fields(fields)
        self._current()
        self._check_process()
        with self._talking():
            seen = self._shown(self._driver.look())
        return {bot: {key: one[key] for key in names if key in one} for bot, one in seen.items()}

    def _check_process(self) -> Observations | None:
        if not self.has_reset:
            return None
        with self._talking():
            if not self._driver.recover() and self._life.is_playing:
                return None
            self._driver.reset(dict.fromkeys(self._driver.bots, ResetOptions(mode="soft")), 0)
            self._life.play(paused=self._is_holding and self._driver.pause())
            return self._shown(self._driver.look())

    def _task_in(self, options: dict[str, Any]) -> Tracker | None:
        """Takes the episode's own task out of a reset's options."""
        given = options.pop("task", None)
        return self.settings.task if given is None else read_tracker(given, "The task")

    def _fresh_world_in(self, options: dict[str, Any]) -> bool:
        """Takes the wish for a fresh world out of a reset's options."""
        if not isinstance(wanted := options.pop("fresh_world", False), bool):
            raise BadInput(f"fresh_world should be True or False, not {shorten(wanted)}.")
        return wanted

    def _hold(self, hold: bool) -> bool:
        self._check_process()
        if not self._life.is_playing:
            return False
        with self._talking():
            paused = self._driver.pause() if hold else self._driver.unpause()
        self._is_holding = hold
        self._current().run_clock(not hold)
        return self._life.play(paused=paused)

    def _abandon(self) -> None:
        self._life.enter(Phase.JOINED)
        self._is_holding = False
        with suppress(MinefleetError):
            self._driver.unpause()

    def _wake(self) -> None:
        """A hold between steps can stay, since the world runs during any job."""
        if self._is_holding and not self.pause_between_steps:
            self._driver.unpause()
            self._is_holding = False

    def _settle(self) -> dict[str, Scene]:
        if self.pause_between_steps:
            self._driver.keep_paused()
            self._is_holding = True
        scenes = self._driver.look()
        self._life.play(paused=self._is_holding)
        for scene in scenes.values():
            self.checkpoint.note_chests(scene["nearbyChests"])
        return scenes

    def _current(self) -> Episode:
        if not self.has_reset or self._episode is None:
            what = "is closed" if self._life.phase is Phase.CLOSED else "has not been reset"
            raise NotReset(f"The environment {what}. Call reset() first.")
        return self._episode

    def _completed(self, step: Step) -> Step:
        if not isinstance(step, CodeStep) or is_empty(step):
            return step
        self._last_code = step.code
        return step if step.programs is not None else step.but(programs=self.programs)

    def _whole(self, scenes: Mapping[str, Scene]) -> Observations:
        tasks = self.checkpoint.completed_tasks, self.checkpoint.failed_tasks
        return {bot: observation_of(scene, self.context, *tasks) for bot, scene in scenes.items()}

    def _shown(self, scenes: Mapping[str, Scene]) -> Observations:
        done = len(self.checkpoint.completed_tasks)
        return {bot: shown(one, self.warm_up, done) for bot, one in self._whole(scenes).items()}

    def _report(self, outcome: Outcome | None, scene: Scene) -> dict[str, Any]:
        if outcome is None:
            return self._info([["observe", scene]])
        result = outcome.model_dump(mode="json", exclude={"data": {"events"}})
        return self._info(events_of(outcome, scene)) | {"result": result}

    def _info(self, events: list[Any]) -> dict[str, Any]:
        episode = self._current()
        figures = {"steps": episode.steps, "seconds": episode.seconds, "progress": episode.progress}
        return {"events": deepcopy(events), **figures}

    @contextmanager
    def _talking(self) -> Iterator[None]:
        """Makes every kind of lost connection one error, and one state."""
        try:
            yield
        except (Unreachable, FleetUnavailable, ServerUnavailable) as error:
            self._life.lose()
            raise Unreachable(str(error)) from None
