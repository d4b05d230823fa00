"""All that passes between a worker and its bridge. `schema` turns it into the types for `tsc`."""

from .answers import Block, Drop, Mob, Route, RouteStep, Stack, Threat, WindowView
from .base import cell_at

__all__ = ["Block", "Drop", "Mob", "Route", "RouteStep", "Stack", "Threat", "WindowView", "cell_at"]
