"""Asks a bot's worker for its surroundings. That is no job, so it takes no game time."""

import secrets

from minefleet.store.database import LONGEST_BLOCK, Store

_KEPT_SECONDS = 10


class GlanceStore(Store):
    def ask(self, bot: str) -> str:
        """Empty if the bot is out of the game, or its worker does not answer."""
        token = secrets.token_hex(8)
        if not self._redis.publish(self._keys.glance_requests(bot), token):
            return ""
        answer = self._redis.blpop([self._keys.glance(token)], LONGEST_BLOCK)
        return str(answer[1]) if answer else ""

    def answer(self, token: str, text: str) -> None:
        key = self._keys.glance(token)
        self._redis.pipeline().rpush(key, text).expire(key, _KEPT_SECONDS).execute()
