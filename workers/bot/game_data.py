"""What is known about the game version that the bot has joined."""

from collections.abc import Iterable, Mapping
from typing import Any

from minefleet.game.food import is_food
from minefleet.game.names import Names
from minefleet.game.registry import Registry


class GameData:
    def __init__(
        self, described: dict[str, Any], languages: Iterable[Mapping[tuple[str, str], str]]
    ) -> None:
        self.registry = Registry.from_json(described)
        self.names = Names(self.registry, languages)

    def lore(self) -> dict[str, list[str]]:
        """What the bridge needs in order to describe the state and to notice danger."""
        entities = self.registry.entities.values()
        return {
            "hostile": [entity.name for entity in entities if entity.hostile],
            "living": [entity.name for entity in entities if entity.living],
            "foods": [name for name in self.registry.items if is_food(name, self.registry)],
        }
