"""What each bot has learned, with repeats merged."""

import re
from datetime import UTC, datetime

from minefleet.models.state import Record
from minefleet.store.database import Store

MAX_EXPERIENCES = 50
"""For each bot. The one that was met longest ago goes first."""


class Experience(Record):
    text: str
    count: int
    time: datetime
    """When it was last met."""


class ExperienceStore(Store):
    def of(self, bot: str) -> list[Experience]:
        """The latest first."""
        found = map(Experience.model_validate_json, self._redis.hvals(self._keys.experiences(bot)))
        return sorted(found, key=lambda experience: experience.time, reverse=True)

    def learn(self, bot: str, text: str) -> Experience:
        key, known = self._keys.experiences(bot), self.of(bot)
        count = 1 + sum(other.count for other in known if _gist(other.text) == _gist(text))
        experience = Experience(text=text, count=count, time=datetime.now(UTC))
        if count == 1 and len(known) >= MAX_EXPERIENCES:
            self._redis.hdel(key, _gist(known[-1].text))
        self._redis.hset(key, _gist(text), experience.model_dump_json())
        return experience


def _gist(text: str) -> str:
    """The same lesson at another place, or with another count, is a repeat."""
    return " ".join(re.findall(r"[^\W\d]+", text.casefold()))
