"""Where a walk may end. bridge/bot/navigation/goals.js checks them."""

from collections.abc import Iterable

from minefleet.models.geometry import Point, Position

from ...bot.wire import routing

Goal = routing.RouteGoal

AIR = routing.EscapeGoal("air")
LAND = routing.EscapeGoal("land")
SURFACE = routing.EscapeGoal("surface")

throw = routing.ThrowGoal
place = routing.PlaceGoal
place_any = routing.PlaceAnyGoal
level = routing.LevelGoal
away = routing.AwayGoal


def near(points: Iterable[Point], distance: float) -> Goal:
    return routing.NearGoal(list(points), distance)


def at(cell: Position) -> Goal:
    return near([cell.foot], 0)


def reach(cells: Iterable[Position], *, step_off: bool = False, dry: bool = False) -> Goal:
    """The first cell that can be touched from here wins, unless the bot must `step_off` it."""
    return routing.ReachGoal(list(cells), step_off, dry)


def until_in_reach(cell: Position, *, dry: bool) -> Goal:
    """For digging: the walk ends on the move, and `close_in` goes on from there."""
    return routing.ReachGoal([cell], step_off=True, dry=dry, until=routing.WalkPurpose(block=cell))


def until_picked_up(drop_id: int, point: Point) -> Goal:
    return routing.PickupGoal([point], until=routing.WalkPurpose(drop=drop_id))


def pickup(points: Iterable[Point]) -> Goal:
    return routing.PickupGoal(list(points))


def column(x: float, z: float, distance: float) -> Goal:
    return routing.ColumnGoal(round(x), round(z), distance)
