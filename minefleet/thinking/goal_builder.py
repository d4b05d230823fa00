"""Makes a goal out of what was asked for and what the fleet file says, or refuses it."""

import secrets
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

from minefleet.actions.registry import PluginLookup, PluginSet, action_check
from minefleet.checkpoint import Checkpoint
from minefleet.errors import BadInput
from minefleet.game.names import Names
from minefleet.models.goals import Goal, PolicyConfig
from minefleet.models.settings import BotSettings, FleetSettings, SharedSettings
from minefleet.models.thinking_settings import (
    GoalOptions,
    GoalText,
    Limits,
    ModelSettings,
    ThinkingSettings,
)
from minefleet.models.trackers import AnyTracker
from minefleet.models.validation import Input, expand_home
from minefleet.thinking.goal_patterns import settled
from minefleet.thinking.policy import load_policy
from minefleet.thinking.providers import Provider

_Part = TypeVar("_Part", BotSettings, ThinkingSettings)


class _GoalInput(Input):
    goal: GoalText
    tracker: AnyTracker | None = None


def draft_goal(
    bots: Sequence[BotSettings],
    text: str,
    settings: SharedSettings,
    names: Names | None = None,
    *,
    tracker: Any = None,
    brains: dict[str, PolicyConfig] | None = None,
    **options: Any,
) -> Goal:
    """`options` are those of `policy_config_for`, and the limits."""
    if not bots:
        raise BadInput("Name at least one bot for the goal.")
    request = _GoalInput.read({"goal": text, "tracker": tracker}, "The goal")
    limits = {name: options.pop(name, None) for name in Limits.model_fields}
    usual = settings.thinking.model_dump(include=set(limits))
    brains = brains or {bot.name: policy_config_for(bot, settings, **options) for bot in bots}
    has_baseline = any(policy_config.is_baseline for policy_config in brains.values())
    goal = Goal(
        id=secrets.token_hex(8),
        text=request.goal,
        brains=brains,
        limits=Limits.read(usual | _given(limits), "The goal"),
        tracker=settled(request.goal, request.tracker, names, has_baseline),
        given_at=datetime.now(UTC),
    )
    for model in (model for config in brains.values() for model in config.models):
        if goal.limits.max_cost and Provider.of(model).cost(1, 1) is None:
            raise BadInput(
                f"The price of {model.name} is unknown, so a cost limit could not be kept. "
                "Give it a price under [models], or remove the limit."
            )
    return goal


def policy_config_for(
    bot: BotSettings,
    settings: SharedSettings,
    *,
    model: str | Mapping[str, Any] | ModelSettings | None = None,
    base_url: str | None = None,
    key_variable: str | None = None,
    plugins: PluginLookup = PluginSet,
    **options: Any,
) -> PolicyConfig:
    """What is given wins over the bot's own settings, and those over `[thinking]`."""
    asked = GoalOptions.read(options, "The goal", action_check(plugins))
    usual = settings.thinking
    deciders = ((model, asked.policy), (bot.model, bot.policy), (usual.model, usual.policy))
    model, policy = next(filter(any, deciders), (None, None))
    if model and policy:
        raise BadInput(f"{bot.name} can think with either a model or a policy. Remove one.")
    changes = _given({"base_url": base_url, "key_variable": key_variable})
    if changes and not model:
        raise BadInput("A base URL or a key belongs to a model. Name it with --model.")
    chosen = usual.but(**_given({"persona": bot.persona}) | asked.model_dump(exclude_unset=True))
    if asked.planning_model and not model:
        raise BadInput("A planning model only makes plans. Name a model for the rest with --model.")
    if asked.skills and not (model or policy not in (None, "baseline")):
        raise BadInput("The baseline writes no programs. Name a model, or remove --skills.")
    planner = chosen.planning_model if model else None
    return PolicyConfig(
        planning_model=_model_settings(planner, settings, {}) if planner else None,
        model=_model_settings(model, settings, changes) if model else None,
        policy=None if policy in (None, "baseline") else anchored_policy(str(policy), Path()),
        persona=chosen.persona,
        prompts=chosen.prompts and expand_home(chosen.prompts).absolute(),
        skills=chosen.skills and expand_home(chosen.skills).absolute(),
        blocked_actions=tuple(dict.fromkeys(usual.blocked_actions + asked.blocked_actions)),
        planning=chosen.planning,
        memory_tokens=chosen.memory_tokens,
    )


def check_usable(policy_config: PolicyConfig) -> None:
    """Raises BadInput if this process lacks the key, the policy or the templates."""
    if policy_config.model:
        from minefleet.thinking.templates import Templates

        is_offline = policy_config.cache and policy_config.cache.offline
        for model in () if is_offline else policy_config.models:
            Provider.of(model).key()
        Templates(policy_config.prompts)
    if policy_config.policy:
        load_policy(policy_config.policy)
    if policy_config.skills:
        Checkpoint(policy_config.skills)


def goals_of(settings: FleetSettings) -> list[Goal]:
    """The goals that a fleet file gives."""
    goals = [draft_goal([bot], bot.goal, settings) for bot in settings.bots if bot.goal]
    others = [bot for bot in settings.bots if not bot.goal]
    if settings.thinking.goal and others:
        goals.append(draft_goal(others, settings.thinking.goal, settings))
    return goals


def check_thinking(settings: FleetSettings) -> None:
    """Raises BadInput for what would only fail once the fleet is up."""
    for bot in settings.bots:
        check_usable(policy_config_for(bot, settings))
    goals_of(settings)


def with_paths_from(folder: Path, settings: FleetSettings) -> FleetSettings:
    """The paths in a fleet file count from its folder."""

    def anchored(part: _Part) -> _Part:
        return part.but(policy=part.policy and anchored_policy(part.policy, folder))

    thinking = anchored(settings.thinking)
    paths = {"prompts": thinking.prompts, "skills": thinking.skills}
    paths = {key: path and (folder / expand_home(path)).absolute() for key, path in paths.items()}
    return settings.but(bots=tuple(map(anchored, settings.bots)), thinking=thinking.but(**paths))


def anchored_policy(name: str, folder: Path) -> str:
    source, _, attribute = name.rpartition(":")
    if not source.endswith(".py"):
        return name
    return f"{(folder / expand_home(source)).absolute()}:{attribute}"


def _model_settings(model: Any, settings: SharedSettings, changes: dict[str, Any]) -> ModelSettings:
    if isinstance(model, str):
        named = {name.lower(): known for name, known in settings.models.items()}
        model = named.get(model.strip().lower(), model)
    whole = ModelSettings.read(model, "The model").model_dump() | changes
    found = ModelSettings.read(whole, "The model")
    Provider.of(found)
    return found


def _given(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}
