"""Where a walk may end. bridge/bot/navigation/goals.js checks them."""

from collections.abc import Iterable, Mapping
from typing import Any

from minefleet.models.geometry import Point, Position

Goal = Mapping[str, Any]

AIR: Goal = {"kind": "air"}
LAND: Goal = {"kind": "land"}
SURFACE: Goal = {"kind": "surface"}


def near(points: Iterable[Point], distance: float) -> Goal:
    return {"kind": "near", "points": [point.xyz for point in points], "range": distance}


def throw(point: Point, nearest: float, furthest: float) -> Goal:
    return {"kind": "throw", "point": point.xyz, "nearest": nearest, "furthest": furthest}


def at(cell: Position) -> Goal:
    return near([cell.foot], 0)


def reach(cells: Iterable[Position], *, step_off: bool = False) -> Goal:
    """The first cell that can be touched from here wins, unless the bot must `step_off` it."""
    return {"kind": "reach", "cells": [cell.xyz for cell in cells], "stepOff": step_off}


def until_in_reach(cell: Position) -> Goal:
    """For digging: the walk ends on the move, and `close_in` goes on from there."""
    return {**reach([cell], step_off=True), "until": {"block": cell.xyz}}


def until_picked_up(drop_id: int, point: Point) -> Goal:
    return {**pickup([point]), "until": {"drop": drop_id}}


def place(cell: Position) -> Goal:
    return {"kind": "place", "cell": cell.xyz}


def pickup(points: Iterable[Point]) -> Goal:
    return {"kind": "pickup", "points": [point.xyz for point in points]}


def column(x: float, z: float, distance: float) -> Goal:
    return {"kind": "column", "x": round(x), "z": round(z), "range": distance}


def level(y: int) -> Goal:
    return {"kind": "level", "y": y}


def away(point: Point, distance: float) -> Goal:
    return {"kind": "away", "point": point.xyz, "range": distance}
