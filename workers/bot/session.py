"""A bot that is in the game."""

from dataclasses import dataclass, field

from minefleet.models.geometry import Position
from minefleet.models.settings import UpkeepSettings

from .bridge import Bridge
from .game_data import GameData


@dataclass
class ShelterRemains:
    """Outlives a job, since one that is stopped leaves the bot inside."""

    blocks: list[Position] = field(default_factory=list)
    pit_top: Position | None = None


@dataclass(frozen=True)
class BotSession:
    bridge: Bridge
    game: GameData
    username: str
    upkeep: UpkeepSettings
    shelter: ShelterRemains = field(default_factory=ShelterRemains, compare=False)
