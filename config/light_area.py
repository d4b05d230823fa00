"""An example plugin. Start it with `minefleet up config/plugins.toml`, then:

minefleet console give alice torch 16
minefleet do alice light_area radius=6
"""

from itertools import product
from typing import Annotated

from pydantic import BaseModel, Field

from minefleet import GameState, Position
from minefleet.plugins import Action, ActionContext, Code, Failure, handler


class LightAreaResult(BaseModel):
    placed: int = 0
    skipped: list[Position] = []
    """Places that are protected, or that the bot could not use."""


class LightArea(Action):
    """Place torches on the ground in a grid around the bot, so that no monsters spawn there."""

    result_model = LightAreaResult
    shown = "while a torch is carried"

    radius: Annotated[int, Field(ge=0, le=32)] = 6
    """How far the grid reaches, in blocks."""
    spacing: Annotated[int, Field(ge=2, le=12)] = 6
    """Blocks from one torch to the next."""

    @classmethod
    def should_activate(cls, state: GameState) -> bool:
        return "torch" in state.inventory


@handler(LightArea)
def light_area(context: ActionContext, action: LightArea) -> str:
    centre, placed = context.state().position.block, 0
    context.data |= {"placed": 0, "skipped": []}
    reach = action.radius // action.spacing * action.spacing
    for dx, dz in product(range(-reach, reach + 1, action.spacing), repeat=2):
        if not (spot := _free_spot(context, centre.offset(dx, 0, dz))):
            continue
        if "torch" not in context.state().inventory:
            raise Failure("NO_TORCHES", "The torches have run out.", "Use obtain for more.")
        try:
            context.run({"action_type": "place_block", "block": "torch", "position": spot})
        except Failure as failure:
            if failure.code not in (Code.PROTECTED, Code.UNREACHABLE, Code.PLACE_ERROR):
                raise
            context.data["skipped"].append(spot)
            continue
        placed += 1
        context.advance(f"Placed {placed} torches.", placed=placed)
    return f"Placed {placed} torches."


def _free_spot(context: ActionContext, near: Position) -> Position | None:
    """The air on the ground within three blocks of this height, unless it has a torch already."""
    for dy in range(3, -4, -1):
        here, below = context.block(near.offset(dy=dy)), context.block(near.offset(dy=dy - 1))
        if here and below and here.name == "air" and below.name != "air":
            return None if below.name in ("torch", "water", "lava") else near.offset(dy=dy)
    return None
