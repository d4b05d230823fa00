"""The `programs` of code steps. A skill library is large and rarely changes, so it is stored once,
under its digest, and stays out of each job's record and memory entry."""

from hashlib import sha256

from minefleet.errors import BadInput
from minefleet.store.database import Database

MAX_PROGRAMS = 16_000_000
"""Characters."""
_KEPT_SECONDS = 2 * 24 * 3600


def store_programs(database: Database, text: str) -> str:
    if len(text) > MAX_PROGRAMS:
        raise BadInput(f"programs may have up to {MAX_PROGRAMS:,} characters. Send fewer skills.")
    if not text:
        return ""
    raw = text.encode(errors="replace")
    digest = sha256(raw).hexdigest()
    key = database.keys.programs(digest)
    if database.redis.ttl(key) < _KEPT_SECONDS / 2:
        database.redis.set(key, raw, ex=_KEPT_SECONDS)
    return digest


def stored_programs(database: Database, digest: str) -> str:
    text: str | None = database.redis.get(database.keys.programs(digest)) if digest else ""
    if text is None:
        raise BadInput("The step waited so long that its programs have expired. Send it again.")
    return text
