"""Getting somewhere, and naming places."""

from typing import Annotated, Literal

from pydantic import Field

from minefleet.actions import results
from minefleet.actions.base import Action, Distance, Radius, walking_time
from minefleet.models.geometry import Column, Destination, Point, Position
from minefleet.models.state import GameState
from minefleet.models.validation import AnyCase, BlockName, Name


class Move(Action):
    """Walk to a position."""

    result_model = results.MoveData

    position: Destination
    """The block that the feet end up in. Without y, the surface there."""
    reach_distance: Distance = 0
    """Stop this near to it."""
    dig: bool = False
    """Dig through natural terrain where there is no way on foot."""
    build: bool = False
    """Bridge and pillar with carried blocks, such as cobblestone or dirt."""

    def time_limit(self, origin: Point) -> float:
        place = self.position
        if isinstance(place, Column):
            # The surface may lie far above or below.
            place = Position.model_construct(x=place.x, y=round(origin.y) + 64, z=place.z)
        return walking_time(origin, place) * (8 if self.dig else 3 if self.build else 1)


class GoToSurface(Action):
    """Get out of a cave, a pit or a mine, digging and building if needed."""

    result_model = results.MoveData
    shown = "below the ground"

    force: bool = False
    """Also break blocks that are not natural terrain, where there is no other way."""

    @classmethod
    def should_activate(cls, state: GameState) -> bool:
        return state.underground

    def time_limit(self, origin: Point) -> float:
        # A level of stairs through stone takes bare hands 23 seconds.
        return 300 + 25 * max(32, 128 - origin.y)


class MoveToBlock(Action):
    """Walk to the nearest block of one kind that can be seen."""

    result_model = results.MoveToBlockData

    block_type: BlockName
    """An id or a name. It may carry states: `wheat[age=7]`."""
    reach_distance: Distance = 4
    """Stop this near to it."""
    search_radius: Radius = 64
    """How far to look."""

    def time_limit(self, origin: Point) -> float:
        return 30 + 2 * self.search_radius


class MoveToLocation(Action):
    """Walk to a place that was named with set_location."""

    result_model = results.MoveData

    location_name: Name
    """The place's name."""
    reach_distance: Distance = 1
    """Stop this near to it."""


class MoveToEntity(Action):
    """Walk to a player or a mob, or follow it."""

    result_model = results.MoveToEntityData
    shown = "a mob or player is near"

    entity_name: Name
    """A player's name, or a kind of mob."""
    follow_distance: Distance = 3
    """Stop this near to it."""
    continuous: bool = False
    """Follow until cancelled, or for a day."""

    @classmethod
    def should_activate(cls, state: GameState) -> bool:
        return bool(state.entities)

    def time_limit(self, origin: Point) -> float:
        return 24 * 3600 if self.continuous else 120


class SwimToLand(Action):
    """Come up for air and swim to the nearest dry ground."""

    result_model = results.MoveData
    shown = "in water, or oxygen below 15"

    @classmethod
    def should_activate(cls, state: GameState) -> bool:
        return state.in_water or state.oxygen < 15

    def time_limit(self, origin: Point) -> float:
        return 180


class SetLocation(Action):
    """Name a place for the whole fleet, or change or delete one."""

    result_model = results.LocationData

    name: Name
    """The place's name."""
    type: Annotated[Literal["set", "update", "delete"], AnyCase] = "set"
    """`update` changes only what is given."""
    info: Annotated[str, Field(max_length=1000)] | None = None
    """What is there."""
    position: Position | None = None
    """For `set`, the default is where the bot stands."""
