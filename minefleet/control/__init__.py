"""Resets bots and pauses worlds. The environment is built on this, which needs no Gymnasium."""

from minefleet.actions.unlisted import ResetOptions
from minefleet.control.pause import Pause
from minefleet.control.reset import reset_bot, reset_bots

__all__ = ["Pause", "ResetOptions", "reset_bot", "reset_bots"]
