"""Fills the templates with a situation."""

from datetime import UTC, datetime
from functools import cache
from typing import Any

from minefleet.actions.base import Action
from minefleet.actions.reference import Parameter, entry_for
from minefleet.models.goals import PolicyConfig
from minefleet.models.thinking_settings import ThinkingSettings
from minefleet.store.calls import Prompt
from minefleet.thinking.policy import Situation, Teammate, Visit
from minefleet.thinking.templates import Templates

from ..modes.registry import mode_opened_by
from .memory_selection import recall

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
        return {
            "bot": seen.bot,
            "persona": self._policy_config.persona,
            "owners": self._settings.owners,
            "now": f"{datetime.now(UTC):%H:%M:%S}",
            "state": state,
            "entities": state.entities[:_MOST],
            "goal": goal,
            "task": seen.task,
            "tasks": sorted(tasks, key=lambda task: task.status == "done")[:_MOST],
            "usual_actions": [action_line(one) for one in seen.actions if one.shown == "always"],
            "timely_actions": [action_line(one) for one in seen.actions if one.shown != "always"],
            "memory": recall(seen.memory, self._policy_config.memory_tokens, self._settings, bots),
            "experiences": seen.experiences[:_MOST_EXPERIENCES],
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
    is_choice = ", " in parameter.values and not parameter.values.startswith(("text", "x, y"))
    choices = f": {parameter.values.replace(', ', '|')}" if is_choice else ""
    if parameter.required or (parameter.default_text and is_choice):
        return f"{parameter.name}{'' if parameter.required else '?'}{choices}"
    if parameter.default_text:
        return f"{parameter.name}={parameter.default_text}"
    return f"{parameter.name}?{choices}"
