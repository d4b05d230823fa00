"""Every model call with its prompt and reply, what has been spent, and whose turn it is."""

from datetime import datetime

from minefleet.models.state import Record, Spend
from minefleet.models.thinking_settings import ModelSettings
from minefleet.store.database import ExpiringStore

SLOT_SECONDS = 10


class Prompt(Record):
    system: str
    """The same from call to call, so that a provider can cache it."""
    user: str

    def __str__(self) -> str:
        return f"{self.system}\n\n{self.user}"


class Call(Record):
    """One request. A retry is a call of its own."""

    id: str
    bot: str
    goal_id: str | None
    purpose: str
    """`main`, `plan`, `chat`, or the mode of a container."""
    model: str
    prompt: Prompt
    reply: str = ""
    reasoning: str = ""
    error: str | None = None
    """Why there is no reply, or why it could not be used."""
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None
    """US dollars, or None when the price is unknown."""
    from_cache: bool = False
    """No request was sent. The tokens and the cost are those of the first time."""
    time: datetime
    seconds: float = 0


class CallStore(ExpiringStore):
    def record(self, call: Call) -> None:
        keys, keep = self._keys, self._keep_seconds
        writes = self._redis.pipeline().set(keys.call(call.id), call.model_dump_json(), ex=keep)
        writes.rpush(keys.calls(call.bot), call.id)
        writes.ltrim(keys.calls(call.bot), -self._most_entries, -1)
        counts = {
            "calls": 1,
            "unpriced_calls": int(call.cost is None and call.input_tokens > 0),
            "input_tokens": call.input_tokens,
            "output_tokens": call.output_tokens,
        }
        for key in filter(
            None, (keys.spend(call.bot), call.goal_id and keys.goal_spend(call.goal_id))
        ):
            for name, count in counts.items():
                writes.hincrby(key, name, count)
            writes.hincrbyfloat(key, "cost", call.cost or 0)
            writes.hincrbyfloat(key, "seconds", call.seconds)
        writes.execute()

    def get(self, call_id: str) -> Call | None:
        text = self._redis.get(self._keys.call(call_id))
        return Call.model_validate_json(text) if text else None

    def latest(self, bot: str, limit: int | None) -> list[Call]:
        """Oldest first."""
        ids = [] if limit == 0 else self._redis.lrange(self._keys.calls(bot), -(limit or 0), -1)
        texts = self._redis.mget([self._keys.call(call_id) for call_id in ids]) if ids else []
        return [Call.model_validate_json(text) for text in texts if text]

    def spend(self, bot: str) -> Spend:
        return Spend(**self._redis.hgetall(self._keys.spend(bot)))

    def hold_slot(self, call_id: str, model: ModelSettings, slots: int) -> bool:
        """False while `slots` calls are in flight, or the model's rate limit allows none."""
        pace = self._keys.model_pace(f"{model.base_url or ''} {model.name}")
        gap = round(60_000 / model.requests_per_minute) if model.requests_per_minute else 0
        arguments = [call_id, slots, SLOT_SECONDS * 1000, gap]
        return bool(self._database.script("call_slot", [self._keys.call_slots, pace], arguments))

    def release_slot(self, call_id: str) -> None:
        self._redis.zrem(self._keys.call_slots, call_id)
