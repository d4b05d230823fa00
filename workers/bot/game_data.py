"""What is known about the game version that the bot has joined."""

from collections.abc import Iterable, Mapping

from minefleet.game.names import Names
from minefleet.game.registry import Registry, RegistryTables


class GameData:
    def __init__(
        self, described: RegistryTables, languages: Iterable[Mapping[tuple[str, str], str]]
    ) -> None:
        self.registry = Registry.from_json(described)
        self.names = Names(self.registry, languages)
