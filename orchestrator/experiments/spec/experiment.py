"""The experiment file."""

import json
import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from fnmatch import fnmatch
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from minefleet.actions.registry import action_check
from minefleet.errors import BadInput, NewerFormat, hint
from minefleet.files import read_toml
from minefleet.fleetfile import from_files, lay_over, plugin_paths
from minefleet.models.limits import check_shape
from minefleet.models.settings import (
    SPEED_OF_SERVER,
    Address,
    PluginFiles,
    WorldSettings,
    WorldSpeed,
)
from minefleet.models.thinking_settings import ModelSettings
from minefleet.models.validation import (
    AnyCase,
    Input,
    NoBoolean,
    NumberAsText,
    OneOrMany,
    Seconds,
    expand_home,
    fold,
    one_or_many,
    shorten,
)

from ..records import FORMAT, Factor, Outline, TaskFactor
from .conditions import MAX_CONDITIONS, Condition, Vary
from .tasks import Commands, ExperimentTask

MAX_TRIALS = 20_000


def _folder_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w.-]{0,63}", name):
        raise ValueError(f"should be 1 to 64 letters, digits, _ . or -, not {shorten(name)}")
    return name


def _pause(given: Any) -> Any:
    return ("world" if given else "never") if isinstance(given, bool) else given


class ExperimentServer(Input):
    """An outside server that may be changed at will. Its password is MINEFLEET_RCON_PASSWORD."""

    address: Address
    rcon: Address
    reset: Commands
    """What brings its world back to the start."""
    version: Annotated[str, NumberAsText] | None = None
    pause_command: Annotated[str, Field(pattern=r"^/[^\n\r]{1,255}$")] | None = None


class Experiment(Input):
    format: Literal[1] = 1
    name: Annotated[str, NumberAsText, AfterValidator(_folder_name)]
    description: Annotated[str, Field(max_length=4000)] = ""
    seeds: Annotated[
        tuple[Annotated[int, Field(gt=-(2**53), lt=2**53), NoBoolean], ...],
        Field(min_length=1),
        OneOrMany,
    ] = (0,)
    repeats: Annotated[int, Field(ge=1, le=MAX_TRIALS), NoBoolean] = 1
    max_cost: Annotated[float, Field(gt=0, le=1_000_000), NoBoolean] | None = None
    """US dollars, for all its attempts together."""
    pause: Annotated[Literal["world", "clock", "never"], AnyCase, BeforeValidator(_pause)] = "world"
    """What stands still while a model thinks."""
    speed: WorldSpeed | None = None
    """Of the practice world. Default: 1."""
    max_pause_seconds: Seconds = 1800
    """In one trial, in all."""
    retries: Annotated[int, Field(ge=0, le=20), NoBoolean] = 2
    retry_pause: Annotated[float, Field(ge=0, le=900), NoBoolean] = 30
    cache: Path | None = None
    """A folder that keeps the models' replies."""
    offline: bool = False
    """A reply that the cache lacks is an error."""
    plugins: PluginFiles = ()
    models: dict[str, ModelSettings] = {}
    vary: Vary = Vary()
    conditions: Annotated[tuple[Condition, ...], OneOrMany] = ()
    servers: Annotated[tuple[ExperimentServer, ...], Field(max_length=256), OneOrMany] = ()
    tasks: Annotated[tuple[ExperimentTask, ...], Field(min_length=1), OneOrMany]

    @classmethod
    def known_keys(cls) -> list[str]:
        return [*cls.model_fields, "defaults"]

    @classmethod
    def reshape(cls, given: Any) -> Any:
        """Lays `[defaults]` under every task."""
        if not isinstance(given, Mapping):
            return given
        keys = {fold(key): key for key in given}
        if "defaults" not in keys:
            return given
        rest = dict(given)
        if not isinstance(defaults := rest.pop(keys["defaults"]), Mapping):
            raise ValueError("defaults should be a table with the keys of a task")

        def completed(task: Any) -> Any:
            if not isinstance(task, Mapping):
                return task
            own = set(map(fold, task))
            usual = {key: value for key, value in defaults.items() if fold(key) not in own}
            return usual | dict(task)

        if key := keys.get("tasks"):
            rest[key] = list(map(completed, one_or_many(rest[key])))
        # Each task now counts the defaults again.
        check_shape(rest)
        return rest

    @model_validator(mode="after")
    def _is_within_bounds(self) -> Self:
        if self.speed and self.servers:
            raise ValueError(SPEED_OF_SERVER)
        conditions = self.all_conditions
        for kind, names in (
            ("task", [task.name for task in self.tasks]),
            ("condition", [condition.label for condition in conditions]),
            ("seed", list(self.seeds)),
            ("server", [server.address for server in self.servers]),
        ):
            for name, count in Counter[object](names).items():
                if count > 1:
                    raise ValueError(f"the {kind} {name!r} appears twice. Remove or rename one")
        if len(conditions) > MAX_CONDITIONS:
            raise ValueError(f"it has {len(conditions)} conditions. The limit is {MAX_CONDITIONS}")
        trials = len(conditions) * len(self.tasks) * len(self.seeds) * self.repeats
        if trials > MAX_TRIALS:
            raise ValueError(f"it has {trials:,} trials, and the limit is {MAX_TRIALS:,}. Split it")
        return self

    @property
    def all_conditions(self) -> list[Condition]:
        return [*self.conditions, *self.vary.conditions()] or [Condition()]

    def with_cache(self, folder: Path | None, *, offline: bool) -> Self:
        folder, offline = folder or self.cache, offline or self.offline
        if offline and not (folder and folder.is_dir()):
            raise BadInput("--offline needs the replies of an earlier run. Name them with --cache.")
        return self.but(cache=expand_home(folder).absolute(), offline=offline) if folder else self

    def with_only(self, patterns: Sequence[str]) -> Self:
        """The tasks whose names match, in any letter case. `*` stands for any text."""
        names, chosen = [task.name for task in self.tasks], set[str]()
        for pattern in patterns:
            if not (
                found := {n for n in names if n == pattern or fnmatch(n.lower(), pattern.lower())}
            ):
                raise BadInput(f"No task is called {shorten(pattern)}. {hint(pattern, names)}")
            chosen |= found
        return (
            self.but(tasks=tuple(t for t in self.tasks if t.name in chosen)) if patterns else self
        )

    def task_digest(self, task: ExperimentTask) -> str:
        facts = task.model_dump(mode="json", exclude={"name"}, exclude_defaults=True)
        resets = sorted({server.reset for server in self.servers})
        return _digest([facts, str(task.success), self.pause, resets])

    def condition_digest(self, condition: Condition) -> str:
        return _digest(condition.digest_fields(condition.model_among(self.models), self.plugins))

    def outline(self) -> Outline:
        return Outline(
            **self.model_dump(include={*Outline.model_fields} - {"tasks", "conditions", "servers"}),
            tasks=tuple(
                TaskFactor(
                    name=task.name,
                    summary=task.goal,
                    digest=self.task_digest(task),
                    success=str(task.success),
                    max_seconds=task.max_seconds,
                )
                for task in self.tasks
            ),
            conditions=tuple(
                Factor(
                    name=condition.label,
                    summary=condition.summary(condition.model_among(self.models)),
                    digest=self.condition_digest(condition),
                )
                for condition in self.all_conditions
            ),
            servers=tuple(server.address for server in self.servers),
            settings=self.model_dump(mode="json", exclude_unset=True, exclude_none=True),
        )


def read_experiment(
    path: str | os.PathLike[str], name: str | None = None, speed: float | str | None = None
) -> Experiment:
    """Unless `name` or the file says otherwise, it is named after the file."""
    fields = read_toml(path)
    NewerFormat.check(path, fields.get("format"), FORMAT)
    if not fields:
        raise BadInput(f"{path} is empty. An experiment needs at least one [[tasks]] with a goal.")
    key = next((key for key in fields if fold(key) == "name"), "name")
    fields[key] = name or fields.get(key, name_after(path))
    if speed is not None:
        lay_over(fields, {"speed": WorldSettings.read({"speed": speed}, "--speed").speed})
    plugins = plugin_paths(Path(path).parent, Experiment.read(fields, str(path)).plugins)
    experiment = Experiment.read(fields, str(path), action_check(from_files(plugins)))
    if plugins:
        experiment = experiment.but(plugins=plugins)
    if experiment.cache:
        experiment = experiment.but(cache=Path(path).parent / expand_home(experiment.cache))
    conditions = tuple(one.anchored(Path(path).parent) for one in experiment.all_conditions)
    tasks = tuple(task.anchored(Path(path).parent) for task in experiment.tasks)
    return experiment.but(conditions=conditions, vary=Vary(), tasks=tasks)


def name_after(path: str | os.PathLike[str]) -> str:
    return re.sub(r"[^\w.-]+", "-", Path(path).stem).strip(".-")[:64] or "experiment"


def _digest(facts: object) -> str:
    return sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:16]
