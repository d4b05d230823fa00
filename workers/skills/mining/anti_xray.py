"""Notices a server that lies about buried ore, as Paper's anti-xray does."""

from minefleet.actions.results import MineByTypeData
from minefleet.game.blocks import is_ground, is_ore
from minefleet.models.geometry import Direction, Position
from minefleet.plugins import Code, Failure

from ...context import JobContext

_MOST_FAKES = 2
_SAMPLE = 512
_HIDDEN_BELOW = 64
"""By default, Paper leaves the blocks above this height as they are."""
_ADVICE = "Use obtain, which digs for ore without trusting buried blocks."


class FakeOre:
    """Counts buried ore that turned into other blocks as the bot dug up to it."""

    def __init__(self, context: JobContext) -> None:
        self._context = context
        self._targets: dict[Position, str] = {}
        self._fakes: list[Position] = []

    @property
    def is_proven(self) -> bool:
        return len(self._fakes) >= _MOST_FAKES

    def head_for(self, ores: dict[Position, str]) -> None:
        self._targets = {cell: name for cell, name in ores.items() if is_ore(name)}

    def check(self) -> None:
        for block in self._context.client.blocks(list(self._targets)):
            is_other = is_ground(block.name) or is_ore(block.name)
            if is_other and block.name != self._targets[block.position]:
                self._fakes.append(block.position)
        self._targets = {}
        if self.is_proven:
            self._context.record(MineByTypeData(anti_xray="fake"))
            self._context.warn(
                f"The server fakes buried ore (anti-xray): there was none at {self._fakes[0]}. "
                "From then on, only ore with an open face was trusted."
            )

    def failure(self, what: str) -> Failure:
        message = f"The server fakes buried ore (anti-xray), and no {what} is exposed nearby."
        return Failure(Code.NO_BLOCK, message, _ADVICE)


def hidden_ore(context: JobContext, what: str, radius: int) -> Failure | None:
    """For a forced search that found nothing: real rock always has some ore buried in it."""
    client, here = context.client, context.client.last_state.position.block
    top = here.offset(dy=min(0, _HIDDEN_BELOW - here.y))
    ores = list(filter(is_ore, context.registry.blocks))
    sent, lying_open = (
        client.search(ores, top, max(radius, 32), _SAMPLE, exposed=exposed, side=Direction.DOWN)
        for exposed in (False, True)
    )
    # Paper also sends what touches a block that one can see through, so a few are no proof.
    if len(sent.keys() - lying_open.keys()) > len(sent) / 4:
        return None
    context.record(MineByTypeData(anti_xray="suspected"))
    return Failure(
        Code.NO_BLOCK,
        f"No {what} was found within {radius} blocks. The server sends no buried ore of any kind "
        "here, so it may be hiding it (anti-xray).",
        _ADVICE,
    )
