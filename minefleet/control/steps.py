"""What a bot can be given to do in one step, and what drives the bots of an environment."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Protocol

from pydantic import Field

from minefleet.actions.base import Action
from minefleet.actions.published import PluginReport
from minefleet.actions.registry import PluginLookup, PluginSet, parse_action
from minefleet.actions.unlisted import MAX_CODE, ResetOptions
from minefleet.errors import BadInput
from minefleet.models.results import Outcome
from minefleet.models.trackers import ContainerContents
from minefleet.models.validation import Input, Seconds, fold
from minefleet.store.programs import MAX_PROGRAMS

Scene = dict[str, Any]
"""What a bot perceives, in Voyager's shape: `voxels`, `status`, `inventory` and so on."""
Event = list[Any]
"""A type, such as `onChat`, and the scene at that moment."""


class CodeStep(Input):
    code: Annotated[str, Field(max_length=MAX_CODE)]
    programs: Annotated[str, Field(max_length=MAX_PROGRAMS)] | None = None
    timeout: Seconds | None = None


Step = Action | CodeStep


def read_step(given: Any, plugins: PluginLookup = PluginSet) -> Step:
    """One of the fleet's actions, `{"code": ...}`, or the code alone. None is an empty step."""
    if given is None or isinstance(given, str):
        given = {"code": given or ""}
    if isinstance(given, CodeStep):
        return given
    if isinstance(given, Mapping):
        keys = set(map(fold, given))
        if keys & {"code", "programs"} and "actiontype" not in keys:
            return CodeStep.read(given, "The code step")
    action = parse_action(given, plugins)
    if not action.listed:
        raise BadInput(f"{action.action_type} is not an action that a step can take.")
    return action


def is_empty(step: Step) -> bool:
    """Such a step only observes, so it needs no right to run code."""
    return isinstance(step, CodeStep) and not step.code.strip()


def events_of(outcome: Outcome, scene: Scene) -> list[Event]:
    """The old bridge's reply to a step. An action that did not succeed shows as `onError`."""
    events: list[Event] = list(outcome.data.get("events", ()))
    if not outcome.success and not any(kind == "onError" for kind, _ in events):
        events.append(["onError", {"onError": outcome.message, **scene}])
    return [*events, ["observe", scene]]


class Driver(Protocol):
    """The bots of a fleet, or the one behind a bridge."""

    @property
    def bots(self) -> Sequence[str]: ...

    @property
    def owns_world(self) -> bool: ...

    @property
    def is_paused(self) -> bool: ...

    def set_port(self, port: int) -> None:
        """The game server's port, from the next `connect` on."""

    def connect(self, seed: int | None) -> None:
        """Does nothing when it is connected."""

    def regenerate(self, seed: int | None) -> None:
        """Replaces the practice world by a fresh one."""

    def now(self) -> float:
        """Game seconds, from an arbitrary start."""

    def reset(self, options: Mapping[str, ResetOptions], seed: int) -> None: ...

    def act(self, steps: Mapping[str, Step], limit: float | None) -> Mapping[str, Outcome]:
        """What is not done within `limit` seconds is incomplete."""

    def plugins(self) -> PluginReport: ...

    def look(self) -> dict[str, Scene]: ...

    def item_ids(self, names: Sequence[str]) -> Mapping[str, Sequence[str]]: ...

    def containers(self) -> Sequence[ContainerContents]: ...

    def keep_paused(self) -> None:
        """Like `pause`, but free when the hold is there already."""

    def pause(self) -> bool: ...

    def unpause(self) -> bool: ...

    def recover(self) -> bool:
        """Brings back what has died. Whether anything had."""

    def close(self) -> None: ...
