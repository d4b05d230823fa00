"""A furnace's window, and watching it work."""

from minefleet.actions.results import FurnaceData, ItemStack

from ...bot.client import InterruptedByReflex
from ...bot.wire import Block, WindowView
from ...context import JobContext
from .containers import open_window
from .stacks import contents

SLOTS = {"input": 0, "fuel": 1, "output": 2}
INPUT, FUEL, OUTPUT = SLOTS.values()

_BURN_LEFT, _COOKED, _COOKING_TIME = "0", "2", "3"
_POLL_SECONDS, _COOKING_POLL_SECONDS = 0.125, 1
_QUIET_POLLS, _MOST_IDLE_POLLS = 12, 16


def is_furnace(name: str) -> bool:
    return name.endswith("furnace") or name == "smoker"


def describe(view: WindowView) -> FurnaceData:
    held = [ItemStack(name=one.name, count=one.count) if one else None for one in view.slots[:3]]
    progress = view.properties.get(_COOKED, 0) / (view.properties.get(_COOKING_TIME) or 200)
    return FurnaceData(
        contents=contents(view, view.other),
        input=held[INPUT],
        fuel=held[FUEL],
        output=held[OUTPUT],
        progress=round(progress, 2),
        burning=view.properties.get(_BURN_LEFT, 0) > 0,
    )


class Furnace:
    """An open furnace, which is opened again after a reflex."""

    def __init__(self, context: JobContext, block: Block) -> None:
        self.block = block
        self.window = open_window(context, block)
        self._context = context
        self._is_cooking = False
        self._idle_polls = 0

    def watch(self) -> bool:
        """Waits a moment. False once it has stopped smelting."""
        before = self.window.view
        if before.slots[INPUT] is None:
            return False
        try:
            self.window.watch(_COOKING_POLL_SECONDS if self._is_cooking else _POLL_SECONDS)
            # A server that lags is silent too, so silence alone is not taken for a stop.
            if self._idle_polls >= _QUIET_POLLS:
                self.window.refresh()
        except InterruptedByReflex:
            self.window = open_window(self._context, self.block)
        now = self.window.view
        self._is_cooking = now.properties.get(_COOKED, 0) > before.properties.get(_COOKED, 0)
        self._idle_polls = 0 if self._is_cooking else self._idle_polls + 1
        if self._idle_polls < _MOST_IDLE_POLLS:
            return True
        self._idle_polls = 0
        return False
