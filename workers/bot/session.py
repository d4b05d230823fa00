"""A bot that is in the game."""

from dataclasses import dataclass

from minefleet.models.settings import UpkeepSettings

from .bridge import Bridge
from .game_data import GameData


@dataclass(frozen=True)
class BotSession:
    bridge: Bridge
    game: GameData
    username: str
    upkeep: UpkeepSettings
