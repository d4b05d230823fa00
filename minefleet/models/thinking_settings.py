"""What a fleet file says about thinking: `[thinking]` and `[models.NAME]`."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo

from minefleet.models.validation import (
    AnyCase,
    Input,
    Name,
    NoBoolean,
    NotBlank,
    OneOrMany,
    Seconds,
    comma_separated,
    shorten,
)

MAX_GOAL_LENGTH = 4000


def _web_address(url: str) -> str:
    parts = urlsplit(url.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("should look like http://localhost:8080/v1")
    if "@" in parts.netloc or not re.fullmatch(r"(api-version=[\w.-]+)?", parts.query):
        raise ValueError(
            "should contain no password, and no query but api-version. Name the key with "
            "key_variable"
        )
    return url.strip()


def _variable_name(name: str) -> str:
    # The value is not repeated, since the usual slip is to paste the key itself.
    if not re.fullmatch(r"[A-Z_][A-Z0-9_]{0,99}", name):
        raise ValueError("should be the name of an environment variable, such as MY_API_KEY")
    return name


def _chat_format(text: str) -> str:
    if not 0 <= text.find("{name}") < text.find("{message}") or text.count("{any}") > 3:
        example = "[{any}] {name}: {message}"
        raise ValueError(
            f"should hold {{name}}, then {{message}}, and at most three {{any}}, as in {example!r}"
        )
    return text


def _action_type(name: str, info: ValidationInfo) -> str:
    """Only the reader knows the plugins, and passes `action_check`. Stored names stay unchecked."""
    return str(info.context["action_type"](name)) if info.context else name


def _policy_name(name: str) -> str:
    if not re.fullmatch(r"baseline|.+:[\w.<>]+", name):
        raise ValueError(f"should be baseline, FILE.py:Class or MODULE:Class, not {shorten(name)}")
    return name


GoalText = Annotated[str, Field(max_length=MAX_GOAL_LENGTH), NotBlank]
Persona = Annotated[str, Field(max_length=4000)]
ModelName = Annotated[str, Field(max_length=300), NotBlank]
PolicyName = Annotated[str, Field(max_length=1000), AfterValidator(_policy_name)]
BlockedActions = Annotated[
    tuple[Annotated[str, AfterValidator(_action_type)], ...], BeforeValidator(comma_separated)
]
_Dollars = Annotated[float, Field(ge=0, le=1_000_000), NoBoolean]


class Price(Input):
    """US dollars for a million tokens."""

    input: _Dollars
    output: _Dollars
    cached_input: _Dollars | None = None
    """Default: the price of input."""


class ModelSettings(Input):
    name: ModelName
    """`PROVIDER:MODEL`, or with `base_url` whatever that server calls the model."""
    base_url: Annotated[str, AfterValidator(_web_address)] | None = None
    key_variable: Annotated[str, AfterValidator(_variable_name)] | None = None
    temperature: Annotated[float, Field(ge=0, le=2), NoBoolean] | None = None
    seed: Annotated[int, Field(ge=0, le=2**31 - 1), NoBoolean] | None = None
    tool_calls: bool = False
    """Offer the actions as the provider's own tools, in place of asking for JSON."""
    reasoning_effort: (
        Annotated[Literal["none", "minimal", "low", "medium", "high", "xhigh"], AnyCase] | None
    ) = None
    max_tokens: Annotated[int, Field(ge=16, le=1_000_000), NoBoolean] | None = None
    requests_per_minute: Annotated[float, Field(ge=0.01, le=1_000_000), NoBoolean] | None = None
    """Across the fleet."""
    price: Price | None = None
    timeout: Seconds = 180
    """For one request."""
    retries: Annotated[int, Field(ge=0, le=20), NoBoolean] = 5
    backoff: Annotated[float, Field(ge=0, le=60), NoBoolean] = 1
    """Seconds before the first retry. Each further one waits twice as long, up to a minute."""

    @classmethod
    def reshape(cls, given: Any) -> Any:
        return {"name": given} if isinstance(given, str) else given

    def essentials(self) -> dict[str, Any]:
        """The settings that can change a reply."""
        access = {"base_url", "key_variable", "requests_per_minute", "price"}
        patience = {"timeout", "retries", "backoff"}
        return self.model_dump(exclude=access | patience, exclude_defaults=True)


class Limits(Input):
    """For one goal."""

    max_turns: Annotated[int, Field(ge=1, le=1_000_000), NoBoolean] = 200
    """Main-mode decisions of each bot."""
    max_cost: Annotated[float, Field(gt=0, le=1_000_000), NoBoolean] | None = None
    """US dollars, for all its bots together."""
    max_seconds: Seconds | None = None


class GoalOptions(Limits):
    """How a goal is pursued: the options of `Fleet.think`, with defaults in `[thinking]`."""

    model: ModelName | None = None
    """One of `[models]`, or `PROVIDER:MODEL`."""
    planning_model: ModelName | None = None
    """Makes the plans, in place of `model`."""
    policy: PolicyName | None = None
    persona: Persona = ""
    prompts: Path | None = None
    """A folder of templates that replace the built-in ones of the same names."""
    skills: Path | None = None
    """A checkpoint folder. With it, the model may write programs, and those that work are kept."""
    blocked_actions: BlockedActions = ()
    planning: bool = True
    memory_tokens: Annotated[int, Field(ge=200, le=100_000), NoBoolean] = 1200
    """How much of a prompt the memory may take."""


class ThinkingSettings(GoalOptions):
    goal: GoalText | None = None
    """Shared by the bots that have none of their own."""
    owners: Annotated[tuple[Name, ...], BeforeValidator(comma_separated)] = ()
    """The players whose orders are taken."""
    chat_format: Annotated[tuple[Annotated[str, AfterValidator(_chat_format)], ...], OneOrMany] = ()
    """How players' lines look on a server that reformats them."""
    calls_in_flight: Annotated[int, Field(ge=1, le=1024), NoBoolean] = 8
    """Across the fleet."""
    small_talk_per_hour: Annotated[int, Field(ge=0, le=3600), NoBoolean] = 30
    """How often an idle bot answers a player who addresses it."""
