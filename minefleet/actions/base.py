"""What every action's definition has in common."""

import json
import re
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field
from pydantic.alias_generators import to_camel, to_snake

from minefleet.models.geometry import Point, Position, with_position
from minefleet.models.state import GameState
from minefleet.models.validation import Input, Name, NoBoolean, fold

MAX_COUNT = 4096
MAX_RADIUS = 128

GameName = Annotated[Name, Field(description="An id, or a name in English or Chinese.")]
Count = Annotated[int, Field(ge=1, le=MAX_COUNT), NoBoolean]
Radius = Annotated[int, Field(ge=1, le=MAX_RADIUS), NoBoolean]
Distance = Annotated[float, Field(ge=0, le=64), NoBoolean]


def _two_corners(given: Any) -> Any:
    """Also six numbers, in a list or as text."""
    if isinstance(given, str):
        given = re.findall(r"[^\s,，;()\[\]]+", given)
    if isinstance(given, list | tuple) and len(given) == 6:
        return given[:3], given[3:]
    if isinstance(given, list | tuple) and len(given) != 2:
        raise ValueError("should be two opposite corners, such as [[0, 63, 0], [8, 63, 8]]")
    return given


Corners = Annotated[
    tuple[Position, ...], Field(min_length=2, max_length=2), BeforeValidator(_two_corners)
]


class Action(Input):
    """A subclass defines an action: its name gives the type, its docstring the description, and
    its fields, each with a docstring, the parameters."""

    model_config = ConfigDict(use_attribute_docstrings=True)

    action_type: ClassVar[str]
    shown: ClassVar[str] = "always"
    """When `should_activate` holds, in words, for the reference."""
    needs_storage: ClassVar[bool] = False
    """A model is offered it only while the fleet has storage."""
    listed: ClassVar[bool] = True
    """An unlisted action is sent only as an object, never as JSON, so no model can ask for it."""
    result_model: ClassVar[type[BaseModel] | None] = None
    """Describes the `data` of the action's results."""

    intention: Annotated[str, Field(max_length=1000)] = ""
    """Why this is done. Kept in the memory with the result."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls.action_type = to_snake(cls.__name__)

    @classmethod
    def should_activate(cls, state: GameState) -> bool:
        """Whether a model is offered this action now. Any action can always be sent."""
        return True

    def time_limit(self, origin: Point) -> float:
        """Seconds that the work may take for a bot that starts at `origin`."""
        return 30

    @classmethod
    def reshape(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        given = {key: value for key, value in given.items() if not cls._is_own_type(key, value)}
        return with_position(given) if "position" in cls.model_fields else given

    @classmethod
    def _is_own_type(cls, key: str, value: Any) -> bool:
        return fold(key) == "actiontype" and fold(value) == fold(cls.action_type)

    @classmethod
    def known_keys(cls) -> list[str]:
        return [to_camel(name) for name in cls.parameter_names()]

    @classmethod
    def parameter_names(cls) -> list[str]:
        """The required parameters, then its other own ones, then the inherited."""
        names = [name for name in cls.model_fields if name != "intention"]
        names.sort(key=lambda name: name not in cls.__annotations__)
        return sorted(names, key=lambda name: not cls.model_fields[name].is_required())

    @classmethod
    def description(cls) -> str:
        return " ".join((cls.__doc__ or "").split())

    def parameters(self) -> dict[str, Any]:
        """As JSON, without the values that are defaults."""
        values = self.model_dump(mode="json", exclude_defaults=True)
        return {
            name: values[name] for name in (*self.parameter_names(), "intention") if name in values
        }


def describe(action_type: str, parameters: Mapping[str, Any]) -> str:
    """An action in one line, much as it is typed: `mine_by_type block_type=iron_ore count=5`."""
    pairs = (f"{key}={_brief(value)}" for key, value in parameters.items() if key != "intention")
    return " ".join([action_type, *pairs])


def _brief(value: Any) -> str:
    if isinstance(value, dict):
        if set(value) == {"x", "y", "z"}:
            return ",".join(map(_brief, value.values()))
        if "action_type" in value:
            return " ".join(map(_brief, value.values()))
        pairs = ", ".join(f"{_brief(key)}: {_brief(one)}" for key, one in value.items())
        return f"{{{pairs if len(pairs) <= 120 else f'{pairs[:117]}...'}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(_brief, value))}]"
    if isinstance(value, str) and value.isprintable() and " " not in value and len(value) <= 60:
        return value
    if isinstance(value, str) and len(value) > 60:
        value = f"{value[:57]}..."
    return json.dumps(value, ensure_ascii=False)


def walking_time(origin: Point, goal: Position) -> float:
    """A generous allowance: a bot walks 4.3 blocks a second, and this grants it one."""
    return 30 + origin.distance_to(goal.foot)
