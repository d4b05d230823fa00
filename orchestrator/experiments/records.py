"""What is kept of an experiment and of each attempt at one of its trials."""

from collections.abc import Iterator
from datetime import datetime
from itertools import product
from typing import Any, Literal, NamedTuple

from minefleet.models.state import Record

FORMAT = 1

Outcome = Literal["success", "failure", "lost", "stopped", "invalid"]
"""Only the first two are scored. `lost` is the infrastructure's fault, `invalid` the file's."""


class Slot(NamedTuple):
    """One trial's place in the design."""

    task: str
    condition: str
    seed: int
    repeat: int

    def __str__(self) -> str:
        return "/".join(map(str, self))


class Factor(Record):
    """A task or a condition, as a report describes it."""

    name: str
    summary: str
    digest: str
    """Of all that can change a trial's outcome."""


class TaskFactor(Factor):
    success: str
    max_seconds: float


class Outline(Record):
    """All that the queue and the report need to know of an experiment file."""

    name: str
    description: str = ""
    tasks: tuple[TaskFactor, ...]
    conditions: tuple[Factor, ...]
    seeds: tuple[int, ...]
    repeats: int = 1
    max_cost: float | None = None
    retries: int = 2
    retry_pause: float = 30
    pause: str = "world"
    servers: tuple[str, ...] = ()
    settings: dict[str, Any] = {}
    """The whole file, for the runners."""

    def slots(self) -> Iterator[Slot]:
        """In the order of running. The conditions of a block follow each other and take turns at
        going first, so that a provider's bad hour or a busy machine hits them all alike."""
        names = [condition.name for condition in self.conditions]
        rounds = product(range(1, self.repeats + 1), self.seeds)
        for round_number, (repeat, seed) in enumerate(rounds):
            for task_number, task in enumerate(self.tasks):
                first = (round_number + task_number) % len(names)
                for condition in names[first:] + names[:first]:
                    yield Slot(task.name, condition, seed, repeat)


class Usage(Record):
    """How far a trial has come, and what that took."""

    progress: float = 0
    """The tracker's, from 0 to 1, as read from the server."""
    seconds: float = 0
    """On the trial's clock, which starts after the set-up and leaves out `paused_seconds`."""
    paused_seconds: float = 0
    turns: int = 0
    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0
    """US dollars, or None when a model's price is unknown."""


class TrialVerdict(Usage):
    outcome: Outcome
    code: str | None = None
    message: str = ""
    mend: Literal["task", "condition"] | None = None
    """What is wrong in an `invalid` trial."""
    setup_seconds: float = 0
    bots: int = 0
    jobs: int = 0
    failed_jobs: dict[str, int] = {}
    """By their codes."""
    deaths: int = 0
    tick_rate: float | None = None
    """The server's ticks a second while the world ran. Below 20, its machine was too busy."""
    curve: tuple[tuple[float, float], ...] = ()
    """The seconds and the progress at each change."""
    versions: dict[str, str] = {}

    @property
    def is_scored(self) -> bool:
        return self.outcome in ("success", "failure")


class Attempt(TrialVerdict):
    format: int = FORMAT
    experiment: str
    number: int
    """Counts all the attempts of the experiment, from 0, in the order in which they ended."""
    task: str
    condition: str
    seed: int
    repeat: int
    task_digest: str
    condition_digest: str
    runner: str
    started_at: datetime
    finished_at: datetime

    @property
    def slot(self) -> Slot:
        return Slot(self.task, self.condition, self.seed, self.repeat)


class TrajectoryEntry(Record):
    """An entry of a bot's memory."""

    bot: str
    time: datetime
    kind: str
    text: str
    data: dict[str, Any] = {}


class Detail(Record):
    """The bulky part of an attempt, which is only read one at a time."""

    settings: dict[str, Any] = {}
    trajectory: tuple[TrajectoryEntry, ...] = ()
    calls: tuple[dict[str, Any], ...] = ()
    """Each model call, with its prompt and its reply."""
    start_ticks: dict[str, int] = {}
    """In lockstep, by the id of each job: the ticks from the trial's start to its own."""


class Claim(Record):
    """A runner's right to play one trial."""

    token: str
    slot: Slot
    task_digest: str
    condition_digest: str
    runner: str
    server: str | None = None
    started_at: datetime


class Heartbeat(Usage):
    """A running trial's last sign of life."""

    time: datetime


class Control(Record):
    created_at: datetime
    queued_at: datetime
    """When it was last submitted, which is its place in the line."""
    reopened: int = 0
    """The attempts before this one ended before the last submission."""
    pardoned: int = 0
    """The attempts before this one do not count against `retries`."""
    cancelled: bool = False
    claims: tuple[Claim, ...] = ()
