"""What a bot's model has written down for itself. Notes outlast goals."""

from collections.abc import Mapping

from minefleet.errors import BadInput
from minefleet.store.database import Store

MAX_NOTES_LENGTH = 2000
"""Characters, of all a bot's notes with their titles. Every prompt has them."""


def length_of(notes: Mapping[str, str]) -> int:
    return sum(map(len, (*notes, *notes.values())))


class NoteStore(Store):
    def of(self, bot: str) -> dict[str, str]:
        return dict(sorted(self._redis.hgetall(self._keys.notes(bot)).items()))

    def edit(self, bot: str, changes: Mapping[str, str | None]) -> None:
        """An empty text removes a note. Raises BadInput if they would be too long."""
        notes = {title: text for title, text in (self.of(bot) | dict(changes)).items() if text}
        if (length := length_of(notes)) > MAX_NOTES_LENGTH:
            raise BadInput(
                f"Your notes would have {length} characters, and may have {MAX_NOTES_LENGTH}. "
                "They are unchanged. Shorten or remove some."
            )
        writes = self._redis.pipeline().delete(key := self._keys.notes(bot))
        (writes.hset(key, mapping=notes) if notes else writes).execute()
