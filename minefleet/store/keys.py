"""The name of every key and channel in Redis."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Keys:
    fleet: str

    def _named(self, *parts: str) -> str:
        return ":".join(("minefleet", self.fleet, *parts))

    @property
    def format(self) -> str:
        return self._named("format")

    @property
    def settings(self) -> str:
        return self._named("settings")

    @property
    def roster(self) -> str:
        """Hash: a bot's name in lower case, to its settings."""
        return self._named("bots")

    @property
    def worker_requests(self) -> str:
        """List: new bots, each of which one supervisor takes and starts a worker for."""
        return self._named("worker-requests")

    @property
    def languages(self) -> str:
        """The names from the fleet's language files, since workers do not share its disk."""
        return self._named("languages")

    @property
    def urls(self) -> str:
        return self._named("urls")

    @property
    def counters(self) -> str:
        """Hash: the totals behind the metrics."""
        return self._named("counters")

    @property
    def celery_prefix(self) -> str:
        return self._named("celery", "")

    def job(self, job_id: str) -> str:
        """Hash: the job's record."""
        return self._named("job", job_id)

    def job_done(self, job_id: str) -> str:
        """Stream: gets its one entry when the job ends, so that any number can wait on it."""
        return self._named("done", job_id)

    def history(self, status: str = "", bot: str | None = None) -> str:
        """Sorted set: the jobs of a status, or of a status and a bot. Alone, a hash about them."""
        return self._named("history", *filter(None, (status, bot)))

    @property
    def unmet(self) -> str:
        """Sorted set: jobs that did not succeed. It outlasts their records while others wait."""
        return self._named("unmet")

    @property
    def withdrawn(self) -> str:
        """List: jobs that were taken out of their queues, and are yet to be marked cancelled."""
        return self._named("withdrawn")

    def queue(self, bot: str) -> str:
        """List: the ids of the jobs that wait, in the order in which they will run."""
        return self._named("bot", bot, "queue")

    def running(self, bot: str) -> str:
        return self._named("bot", bot, "running")

    def lease(self, bot: str) -> str:
        return self._named("bot", bot, "lease")

    def presence(self, bot: str) -> str:
        return self._named("bot", bot, "presence")

    def state(self, bot: str) -> str:
        return self._named("bot", bot, "state")

    def memory(self, bot: str) -> str:
        return self._named("bot", bot, "memory")

    def log(self, bot: str) -> str:
        """Stream: the latest lines of its worker's log."""
        return self._named("bot", bot, "log")

    def cancellations(self, bot: str) -> str:
        """Channel: the id of a running job that should stop."""
        return self._named("bot", bot, "cancel")

    def experiments(self, part: str) -> str:
        """What all experiments share: `format`, `line`, `runners`, `servers` and `dispatcher`."""
        return self._named("experiments", part)

    def experiment(self, name: str, part: str) -> str:
        return self._named("experiment", name, part)

    def locations(self, world: str) -> str:
        return self._named("world", world, "locations")

    def containers(self, world: str) -> str:
        return self._named("world", world, "containers")

    def tiles(self, world: str) -> str:
        """Hash: a chunk, to its surface."""
        return self._named("world", world, "tiles")

    def tile_revisions(self, world: str) -> str:
        """Sorted set: the chunks, in the order in which they last changed."""
        return self._named("world", world, "tile-revisions")

    def trail(self, world: str, bot: str) -> str:
        return self._named("world", world, "trail", bot)

    def seen(self, world: str, dimension: str, block: str) -> str:
        """Sorted set: positions, scored by when they were last seen."""
        return self._named("world", world, "seen", dimension, block)

    def claim(self, world: str, dimension: str, place: str) -> str:
        return self._named("world", world, "claim", dimension, place)

    def registry(self, version: str) -> str:
        return self._named("registry", version)

    @property
    def active_goals(self) -> str:
        """Set: the ids of the goals that have not ended."""
        return self._named("goals", "active")

    @property
    def latest_goals(self) -> str:
        """Hash: a bot, to the id of the last goal that it was given."""
        return self._named("goals", "latest")

    def goal(self, goal_id: str) -> str:
        return self._named("goal", goal_id)

    def goal_start(self, goal_id: str) -> str:
        """Hash: each bot and container, as the goal first met it."""
        return self._named("goal-start", goal_id)

    def goal_spend(self, goal_id: str) -> str:
        return self._named("goal-spend", goal_id)

    def orchestrator(self, token: str) -> str:
        """Exists while that orchestrator lives."""
        return self._named("orchestrator", token)

    def loop_state(self, bot: str) -> str:
        return self._named("bot", bot, "mind")

    def mind_lease(self, bot: str) -> str:
        return self._named("bot", bot, "mind-lease")

    def experiences(self, bot: str) -> str:
        return self._named("bot", bot, "experiences")

    def heard(self, bot: str, entry_id: str) -> str:
        """Exists once an orchestrator has acted on this line of chat."""
        return self._named("bot", bot, "heard", entry_id)

    def small_talk(self, bot: str) -> str:
        return self._named("bot", bot, "small-talk")

    def spend(self, bot: str) -> str:
        return self._named("bot", bot, "spend")

    def calls(self, bot: str) -> str:
        """List: the ids of the bot's model calls."""
        return self._named("bot", bot, "calls")

    def call(self, call_id: str) -> str:
        return self._named("call", call_id)

    @property
    def call_slots(self) -> str:
        """Sorted set: the calls in flight, scored by when their places lapse."""
        return self._named("calls", "slots")

    def model_pace(self, model: str) -> str:
        return self._named("calls", "pace", model)

    @property
    def pause(self) -> str:
        """Hash: whether the world is frozen, and what each worker last answered."""
        return self._named("pause", "world")

    @property
    def pause_holds(self) -> str:
        """Sorted set: who wants the world paused, scored by when the wish lapses."""
        return self._named("pause", "holds")

    @property
    def pause_runs(self) -> str:
        """Sorted set: the bots that are at work during a pause, scored likewise."""
        return self._named("pause", "runs")

    @property
    def pause_turn(self) -> str:
        """The bot that is freezing or thawing the world."""
        return self._named("pause", "turn")

    @property
    def pause_news(self) -> str:
        """Channel: something above has changed."""
        return self._named("pause", "news")

    def programs(self, digest: str) -> str:
        return self._named("programs", digest)

    @property
    def join_turn(self) -> str:
        return self._named("joins", "turn")

    @property
    def join_throttled(self) -> str:
        return self._named("joins", "throttled")
