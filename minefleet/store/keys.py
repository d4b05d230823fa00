"""The name of every key and channel in Redis."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property


def _key(name: str) -> "cached_property[str]":
    return cached_property(lambda keys: keys._named(name))


def _keys(pattern: str) -> Callable[["Keys", str], str]:
    """One key for each value of the `{placeholder}`."""
    before, after = pattern.partition("{")[0], pattern.partition("}")[2]
    return lambda keys, value: keys._named(before + value + after)


@dataclass(frozen=True)
class Keys:
    fleet: str

    format = _key("format")
    settings = _key("settings")
    roster = _key("bots")
    """Hash: a bot's name in lower case, to its settings."""
    worker_requests = _key("worker-requests")
    """List: new bots, each of which one supervisor takes and starts a worker for."""
    taken_requests = _keys("worker-requests:{receipt}")
    languages = _key("languages")
    """The names from the fleet's language files, since workers do not share its disk."""
    plugins = _key("plugins")
    """Hash: a bot's name in lower case, to what its worker says of its plugins."""
    blueprints = _key("blueprints")
    """Hash: a name in lower case, to the blueprint."""
    schedules = _key("schedules")
    """Hash: an id, to the schedule."""
    urls = _key("urls")
    counters = _key("counters")
    """Hash: the totals behind the metrics."""
    clock = _key("clock")
    """Hash: the game time. Absent in a fleet that has only run at the normal rate."""
    celery_prefix = _key("celery:")

    job = _keys("job:{job_id}")
    """Hash: the job's record."""
    job_done = _keys("done:{job_id}")
    """Stream: gets its one entry when the job ends, so that any number can wait on it."""
    unmet = _key("unmet")
    """Sorted set: jobs that did not succeed. It outlasts their records while others wait."""
    withdrawn = _key("withdrawn")
    """List: jobs that were taken out of their queues, and are yet to be marked cancelled."""

    queue = _keys("bot:{bot}:queue")
    """List: the ids of the jobs that wait, in the order in which they will run."""
    running = _keys("bot:{bot}:running")
    lease = _keys("bot:{bot}:lease")
    presence = _keys("bot:{bot}:presence")
    state = _keys("bot:{bot}:state")
    memory = _keys("bot:{bot}:memory")
    log = _keys("bot:{bot}:log")
    """Stream: the latest lines of its worker's log."""
    cancellations = _keys("bot:{bot}:cancel")
    """Channel: the id of a running job that should stop."""
    glance_requests = _keys("bot:{bot}:glance")
    """Channel: someone waits at `glance` for the bot's surroundings."""
    glance = _keys("glance:{token}")

    experiments = _keys("experiments:{part}")
    """What all experiments share: `format`, `line`, `runners`, `servers` and `dispatcher`."""
    locations = _keys("world:{world}:locations")
    containers = _keys("world:{world}:containers")
    storage = _keys("world:{world}:storage")
    """Set: the places of the containers that `add_storage` has given to the fleet."""
    placed = _keys("world:{world}:placed")
    """Sorted set: the blocks that bots have placed, scored by when."""
    builds = _keys("world:{world}:builds")
    """Hash: a building site, to how far it has come."""
    tiles = _keys("world:{world}:tiles")
    """Hash: a chunk, to its surface."""
    tile_revisions = _keys("world:{world}:tile-revisions")
    """Sorted set: the chunks, in the order in which they last changed."""
    registry = _keys("registry:{version}")

    active_goals = _key("goals:active")
    """Set: the ids of the goals that have not ended."""
    latest_goals = _key("goals:latest")
    """Hash: a bot, to the id of the last goal that it was given."""
    goal = _keys("goal:{goal_id}")
    goal_start = _keys("goal-start:{goal_id}")
    """Hash: each bot and container, as the goal first met it."""
    goal_spend = _keys("goal-spend:{goal_id}")

    orchestrator = _keys("orchestrator:{token}")
    """Exists while that orchestrator lives."""
    loop_state = _keys("bot:{bot}:mind")
    loop_lease = _keys("bot:{bot}:mind-lease")
    resting = _keys("bot:{bot}:resting")
    """In lockstep, exists while its thinking loop waits for something to happen."""
    experiences = _keys("bot:{bot}:experiences")
    notes = _keys("bot:{bot}:notes")
    small_talk = _keys("bot:{bot}:small-talk")

    spend = _keys("bot:{bot}:spend")
    calls = _keys("bot:{bot}:calls")
    """List: the ids of the bot's model calls."""
    call = _keys("call:{call_id}")
    call_slots = _key("calls:slots")
    """Sorted set: the calls in flight, scored by when their places lapse."""
    model_pace = _keys("calls:pace:{model}")

    pause = _key("pause:world")
    """Hash: whether the world is frozen, and what each worker last answered."""
    pause_holds = _key("pause:holds")
    """Sorted set: who wants the world paused, scored by when the request lapses."""
    pause_runs = _key("pause:runs")
    """Sorted set: the bots that are at work during a pause, scored likewise."""
    pause_turn = _key("pause:turn")
    """The bot that is freezing or thawing the world."""
    pause_news = _key("pause:news")
    """Channel: something above has changed."""

    programs = _keys("programs:{digest}")
    join_turn = _key("joins:turn")
    join_throttled = _key("joins:throttled")

    def history(self, status: str = "", bot: str | None = None) -> str:
        """Sorted set: the jobs of a status, or of a status and a bot. Alone, a hash about them."""
        return self._named("history", *filter(None, (status, bot)))

    def experiment(self, name: str, part: str) -> str:
        return self._named("experiment", name, part)

    def trail(self, world: str, bot: str) -> str:
        return self._named("world", world, "trail", bot)

    def seen(self, world: str, dimension: str, block: str) -> str:
        """Sorted set: positions, scored by when they were last seen."""
        return self._named("world", world, "seen", dimension, block)

    def claim(self, world: str, dimension: str, place: str) -> str:
        return self._named("world", world, "claim", dimension, place)

    def site(self, world: str, site: str, part: str) -> str:
        """Hashes: a building site's `members` by name, and its `scaffolds` by place."""
        return self._named("world", world, "site", site, part)

    def heard(self, bot: str, entry_id: str) -> str:
        """Exists once an orchestrator has acted on this line of chat."""
        return self._named("bot", bot, "heard", entry_id)

    def _named(self, *parts: str) -> str:
        return ":".join(("minefleet", self.fleet, *parts))
