"""Fills the templates with a situation."""

from datetime import UTC, datetime
from functools import cache
from typing import Any

from pydantic.alias_generators import to_snake

from minefleet.actions.base import Action
from minefleet.actions.reference import Parameter, entry_for
from minefleet.models.goals import PolicyConfig
from minefleet.models.thinking_settings import ThinkingSettings
from minefleet.store.calls import Prompt
from minefleet.thinking.policy import Situation, Teammate, Visit
from minefleet.thinking.templates import Templates

from ..modes.decisions import MAX_ACTIONS
from ..modes.registry import mode_opened_by
from ..skills import RunProgram
from .memory_selection import answers, recall
from .relevance import most_relevant

_MOST = 8
"""Of teammates, places, containers, creatures and tasks. The nearest are shown."""
_MOST_EXPERIENCES = 5


class Prompter:
    def __init__(self, policy_config: PolicyConfig, settings: ThinkingSettings) -> None:
        self._policy_config = policy_config
        self._settings = settings
        self._templates = Templates(policy_config.prompts)

    def build(self, mode: str, seen: Situation, visit: Visit | None = None) -> Prompt:
        values = self.values(seen) | {"visit": visit}
        return Prompt(
            system=self._templates.render(f"{mode}.system", values),
            user=self._templates.render(f"{mode}.user", values),
        )

    def values(self, seen: Situation) -> dict[str, Any]:
        state, goal = seen.state, seen.goal
        bots = [mate.name for mate in seen.teammates]

        def nearest(places: Any) -> list[Any]:
            here = [place for place in places if place.dimension == state.dimension]
            return sorted(here, key=lambda p: state.position.distance_to(p.position.foot))[:_MOST]

        def remoteness(mate: Teammate) -> tuple[bool, bool, float]:
            distance = state.position.distance_to(mate.state.position) if mate.state else 0
            return not mate.shares_goal, not mate.state, distance

        tasks = goal.plan.tasks if goal else ()
        about = f"{goal.text if goal else ''} {seen.task.description if seen.task else ''}"
        budget = self._policy_config.memory_tokens
        recent = [one for one in seen.experiences if goal and one.time >= goal.given_at]
        earlier = [one for one in seen.experiences if one not in recent]
        described = most_relevant([*seen.skills], lambda name: f"{name} {seen.skills[name]}", about)
        skills = list(dict.fromkeys([*described, *reversed([*seen.skills])]))
        lessons = recent + most_relevant(earlier, lambda one: one.text, about)
        return {
            "bot": seen.bot,
            "persona": self._policy_config.persona,
            "owners": self._settings.owners,
            "now": f"{datetime.now(UTC):%H:%M:%S}",
            "most_actions": MAX_ACTIONS,
            "tool_calls": bool((model := self._policy_config.model) and model.tool_calls),
            "private": self._policy_config.privacy,
            "skills": {name: seen.skills[name] for name in skills[:_MOST]},
            "may_code": RunProgram in seen.actions,
            "surroundings": seen.surroundings,
            "blueprints": [*most_relevant(seen.blueprints, str, about), *seen.blueprints][:_MOST],
            "notes": seen.notes,
            "answers": answers(seen.memory),
            "state": state,
            "entities": state.entities[:_MOST],
            "goal": goal,
            "task": seen.task,
            "tasks": sorted(tasks, key=lambda task: task.status == "done")[:_MOST],
            "usual_actions": [action_line(one) for one in seen.actions if one.shown == "always"],
            "timely_actions": [action_line(one) for one in seen.actions if one.shown != "always"],
            "memory": recall(seen.memory, budget, self._settings, bots, about),
            "experiences": lessons[:_MOST_EXPERIENCES],
            "teammates": sorted(seen.teammates, key=remoteness)[:_MOST],
            "locations": nearest(seen.locations),
            "containers": nearest(seen.containers),
        }


@cache
def action_line(definition: type[Action]) -> str:
    entry = entry_for(definition)
    parameters = entry.parameters
    if mode_opened_by(entry.action_type):
        parameters = tuple(one for one in parameters if one.name == "position")
    return f"{entry.action_type}({', '.join(map(_parameter, parameters))}): {entry.description}"


def _parameter(parameter: Parameter) -> str:
    """Spelled as results show it."""
    name, values = to_snake(parameter.name), parameter.values
    is_choice = ", " in values and not values.startswith(("text", "x, y", "two of", "a list"))
    choices = f": {values.replace(', ', '|')}" if is_choice else ""
    if parameter.required or (parameter.default_text and is_choice):
        return f"{name}{'' if parameter.required else '?'}{choices}"
    if parameter.default_text:
        return f"{name}={parameter.default_text}"
    return f"{name}?{choices}"
