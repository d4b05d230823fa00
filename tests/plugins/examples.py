"""The plugin that the tests of this folder load."""

import sys
import time
from typing import Annotated, Literal

from pydantic import BaseModel, Field, field_validator

from minefleet import Position
from minefleet.plugins import Action, ActionContext, Direction, Failure, handler


class DigPair(Action):
    """Mine a block and the one above it."""

    position: Position
    """The lower block."""


@handler(DigPair)
def dig_pair(context: ActionContext, action: DigPair) -> str:
    x, y, z = action.position.xyz
    for height in (y + 1, y):
        context.run({"action_type": "mine_at_position", "position": [x, height, z]})
    return "Mined both."


class Echo(Action):
    """Report the parameters as they arrived."""

    item: str = "anything"
    count: Annotated[int, Field(ge=1, le=9)] = 1
    mood: Literal["calm", "busy"] = "calm"
    side: Direction | None = None
    places: list[Position] = []
    weights: dict[str, float] = {}

    @field_validator("item")
    @classmethod
    def _is_polite(cls, item):
        if item == "rude":
            raise ValueError("should be polite")
        return item


@handler(Echo)
def echo(context, action):
    context.data |= action.parameters()
    return "Echoed."


class Survey(Action):
    """Report what the context knows."""

    position: Position


@handler(Survey)
def survey(context, action):
    block = context.block(action.position)
    context.warn("Only a look.")
    context.data |= {
        "bot": context.bot,
        "block": str(block),
        "far": context.block((0, 64, 100_000)),
        "coal": context.state().inventory.get("coal"),
        "places": [place.name for place in context.locations()],
        "chests": [box.contents for box in context.containers()],
        "seen": context.seen("chest"),
    }
    return "Looked."


class Chain(Action):
    """Run other actions, and report how each ended."""

    steps: list[dict]
    catch: bool = False


@handler(Chain)
def chain(context, action):
    context.data["ends"] = ends = []
    for step in action.steps:
        try:
            ends.append(context.run(step).data)
        except Exception as error:
            if not action.catch:
                raise
            ends.append([getattr(error, "code", None), getattr(error, "data", None)])
        context.advance(f"Ran {len(ends)}.")
    return "Ran all."


class Tally(BaseModel):
    total: int = 0


class Misbehave(Action):
    """Go wrong in one way."""

    result_model = Tally

    how: str

    def time_limit(self, origin):
        return float("inf") if self.how == "endless" else 30


@handler(Misbehave)
def misbehave(context, action):
    match action.how:
        case "raise":
            return {}["nothing"]
        case "exit":
            sys.exit(3)
        case "return":
            return 5
        case "misfit":
            context.data["total"] = "many"
        case "object":
            context.data["total"] = object()
            raise Failure("ODD", "Odd.")
        case "code":
            raise Failure("no seeds", "None.")
        case "fail":
            context.advance("Began.", total=2)
            raise Failure("NO_SEEDS", "There are no seeds \ud800.", "Find some.", wanted=3)
        case "recurse":
            context.run(action)
        case "hang":
            while True:
                time.sleep(0.01)
        case "trespass":
            context.client.dig(context.client.block(context.state().position.block.offset(0, 0, 1)))
    return "Behaved."
