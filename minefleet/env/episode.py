"""The rewards and the end of one episode."""

from collections.abc import Mapping
from dataclasses import dataclass

from minefleet.control.steps import Driver, Scene
from minefleet.env.observation import Observation, state_of
from minefleet.env.settings import EnvSettings
from minefleet.models.trackers import ContainerTracker, Evidence, ItemTracker, Tracker


@dataclass(frozen=True)
class StepVerdict:
    rewards: dict[str, float]
    terminated: bool
    truncated: bool


def with_item_ids(task: Tracker, driver: Driver) -> Tracker:
    names = [leaf.item for leaf in task.leaves() if isinstance(leaf, ItemTracker)]
    ids = driver.item_ids(names) if names else {}
    return task.resolved(lambda name: ids.get(name, ()))


class Episode:
    def __init__(
        self,
        settings: EnvSettings,
        driver: Driver,
        task: Tracker | None,
        scenes: Mapping[str, Scene],
        observations: Mapping[str, Observation],
    ) -> None:
        self.task = task
        self.steps = 0
        self._settings = settings
        self._driver = driver
        self._start = {bot: state_of(scene) for bot, scene in scenes.items()}
        self._before = observations
        self._spent = 0.0
        self._since: float | None = driver.now()
        self.progress = self._progress_in(scenes)

    @property
    def seconds(self) -> float:
        """Game time, without that for which this environment held the world paused."""
        running = 0 if self._since is None else self._driver.now() - self._since
        return round(self._spent + running, 3)

    @property
    def seconds_left(self) -> float | None:
        limit = self._settings.max_seconds
        return None if limit is None else max(0, limit - self.seconds)

    @property
    def is_solved(self) -> bool:
        return self.progress >= 1

    def run_clock(self, running: bool) -> None:
        self._spent, self._since = self.seconds, self._driver.now() if running else None

    def judge(self, scenes: Mapping[str, Scene], after: Mapping[str, Observation]) -> StepVerdict:
        """A task pays each bot the team's progress, so a solved episode's rewards add up to 1."""
        settings, before, earlier = self._settings, self._before, self.progress
        self.steps += 1
        self._before, self.progress = after, self._progress_in(scenes)
        rewards = dict.fromkeys(after, self.progress - earlier)
        if reward_fn := settings.reward_fn:
            rewards = {bot: float(reward_fn(before[bot], after[bot])) for bot in after}
        done_fn = settings.done_fn
        terminated = any(map(done_fn, after.values())) if done_fn else self.is_solved
        is_over = self.steps >= (settings.max_steps or float("inf")) or self.seconds_left == 0
        return StepVerdict(rewards, terminated, is_over and not terminated)

    def _progress_in(self, scenes: Mapping[str, Scene]) -> float:
        if not self.task:
            return 0.0
        needs_chests = any(isinstance(leaf, ContainerTracker) for leaf in self.task.leaves())
        states = {bot: state_of(scene) for bot, scene in scenes.items()}
        containers = self._driver.containers() if needs_chests else ()
        return float(self.task.progress(Evidence(states, containers, self._start)))
