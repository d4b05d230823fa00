"""A condition: what decides for the bots, and how many they are."""

from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from minefleet.errors import BadInput
from minefleet.models.thinking_settings import BlockedActions, ModelName, ModelSettings, Persona
from minefleet.models.validation import Input, NoBoolean, NotBlank, OneOrMany, expand_home, fold
from minefleet.thinking.goal_builder import anchored_policy
from minefleet.thinking.templates import templates_in

from .tasks import Label, TeamSize

MAX_CONDITIONS = 64
BUILT_IN = {
    "baseline": "decides by rule",
    "idle": "a control that does nothing",
    "boaster": "a control that only claims success",
}
_CONTROLS = "minefleet.orchestrator.experiments.controls"
_USUAL_PROMPTS = "default"

_PolicyName = Annotated[str, Field(max_length=1000), NotBlank]


class Condition(Input):
    name: Label | None = None
    """By default, it is named after what it sets."""
    model: ModelName | None = None
    policy: _PolicyName | None = None
    prompts: Path | None = None
    persona: Persona | None = None
    bots: TeamSize | None = None
    """Default: as many as each task says."""
    blocked_actions: BlockedActions = ()
    planning: bool | None = None
    memory_tokens: Annotated[int, Field(ge=200, le=100_000), NoBoolean] | None = None
    private: bool = False
    """Each bot knows only its own goal, inventory and recipes."""

    @classmethod
    def reshape(cls, given: Any) -> Any:
        return {"model": given} if isinstance(given, str) else given

    @model_validator(mode="after")
    def _has_one_decider(self) -> Self:
        if self.model and self.policy:
            raise ValueError("a bot thinks with either a model or a policy. Remove one")
        if self.policy and not self.built_in and ":" not in self.policy:
            raise ValueError(f"policy should be FILE.py:Class, MODULE:Class, {', '.join(BUILT_IN)}")
        if self.prompts and not self.uses_model:
            raise ValueError("prompts are for a model. Name one, or remove them")
        if self.private and self.built_in:
            raise ValueError(f"{self.built_in} cannot talk, so it cannot be private. Name a model")
        return self

    @property
    def built_in(self) -> str | None:
        name = (self.model or self.policy or "baseline").lower()
        return name if name in BUILT_IN else None

    @property
    def uses_model(self) -> bool:
        return bool(self.model and not self.built_in)

    @property
    def label(self) -> str:
        decider = self.built_in or self.model or str(self.policy).rpartition(":")[2]
        return self.name or ", ".join([decider, *self._extras()])

    def summary(self, model: ModelSettings | None) -> str:
        own = model.name if model else Path(str(self.policy)).name
        return ", ".join([BUILT_IN.get(str(self.built_in), own), *self._extras()])

    def anchored(self, folder: Path) -> Self:
        """With its paths counted from the experiment file's folder."""
        prompts = self.prompts and (folder / expand_home(self.prompts)).absolute()
        policy = self.policy and anchored_policy(self.policy, folder)
        return self.but(name=self.label, prompts=prompts, policy=policy)

    def model_among(self, models: Mapping[str, ModelSettings]) -> ModelSettings | None:
        if not (self.model and self.uses_model):
            return None
        named = {name.lower(): settings for name, settings in models.items()}
        return named.get(self.model.lower()) or ModelSettings(name=self.model)

    def options(self, model: ModelSettings | None) -> dict[str, Any]:
        """For `Fleet.think`."""
        is_control = self.built_in not in (None, "baseline")
        policy = f"{_CONTROLS}:{str(self.built_in).title()}" if is_control else self.built_in
        given = self.model_dump(exclude={"name", "bots", "private"})
        return given | {"model": model, "policy": policy or self.policy}

    def digest_fields(self, model: ModelSettings | None, plugins: Sequence[Path]) -> dict[str, Any]:
        """What can change an outcome. Files count by their contents, wherever they lie."""
        facts = self.model_dump(mode="json", exclude={"name", "model"}, exclude_defaults=True)
        facts["policy"] = self.built_in or self.policy
        if model:
            facts["model"] = model.essentials()
        source, _, attribute = (self.policy or "").rpartition(":")
        try:
            if source.endswith(".py"):
                facts["policy"] = [attribute, _digest_of(Path(source))]
            if plugins:
                facts["plugins"] = [_digest_of(path) for path in plugins]
            if self.prompts:
                paths = templates_in(self.prompts)
                facts["prompts"] = {name: _digest_of(path) for name, path in paths.items()}
        except OSError as error:
            raise BadInput(
                f"Cannot read {error.filename}: {error.strerror}. Check the path."
            ) from None
        return facts

    def _extras(self) -> Iterator[str]:
        if self.prompts:
            yield f"{self.prompts.name} prompts"
        if self.bots:
            yield f"{self.bots} bot{'s' * (self.bots > 1)}"
        if self.blocked_actions:
            yield f"without {' and '.join(self.blocked_actions)}"
        if self.planning is False:
            yield "no planning"
        if self.private:
            yield "private"


class Vary(Input):
    """Each combination is a condition."""

    model: Annotated[tuple[ModelName, ...], OneOrMany] = ()
    policy: Annotated[tuple[_PolicyName, ...], OneOrMany] = ()
    prompts: Annotated[tuple[Path, ...], OneOrMany] = ()
    bots: Annotated[tuple[TeamSize, ...], OneOrMany] = ()
    private: Annotated[tuple[bool, ...], OneOrMany] = ()
    """The built-in policies cannot talk, and are never private."""

    def conditions(self) -> Iterator[Condition]:
        if self == Vary():
            return
        deciders = [{"model": name} for name in self.model]
        deciders += [{"policy": name} for name in self.policy]
        variants = [None if fold(path) == _USUAL_PROMPTS else path for path in self.prompts]
        for decider in deciders or [{}]:
            plain = Condition.read(decider, "vary")
            prompted = variants if plain.uses_model and variants else [None]
            privacies = self.private if self.private and not plain.built_in else [False]
            for prompts, bots, private in product(prompted, self.bots or [None], privacies):
                given = {"prompts": prompts, "bots": bots, "private": private}
                yield Condition.read(decider | given, "vary")

    @model_validator(mode="after")
    def _is_sensible(self) -> Self:
        if self.prompts and all(name.lower() in BUILT_IN for name in self.model):
            raise ValueError("prompts are for a model. List one under model, or remove them")
        return self


def _digest_of(path: Path) -> str:
    return sha256(path.read_bytes().removeprefix(BOM_UTF8).replace(b"\r\n", b"\n")).hexdigest()
