"""Plans how to get an item. `planning` is the entry point."""

from minefleet.game.planner.planning import plan
from minefleet.game.planner.types import (
    CraftStep,
    HuntStep,
    ItemPlan,
    MineStep,
    NoRecipe,
    PlannerInput,
    SmeltStep,
    Step,
    StepKind,
    exchange,
)

__all__ = [
    "CraftStep",
    "HuntStep",
    "ItemPlan",
    "MineStep",
    "NoRecipe",
    "PlannerInput",
    "SmeltStep",
    "Step",
    "StepKind",
    "exchange",
    "plan",
]
