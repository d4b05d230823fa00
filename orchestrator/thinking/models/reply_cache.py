"""Keeps a model's replies in a folder, one file for each, so that a trial can run again."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Sequence

from pydantic import ValidationError

from minefleet.files import write_private
from minefleet.models.goals import CacheSettings
from minefleet.models.thinking_settings import ModelSettings
from minefleet.store.calls import Prompt

from .reply import ModelReply, ModelRequestFailed
from .tools import ModelTool


class ReplyCache:
    def __init__(self, settings: CacheSettings, model: ModelSettings) -> None:
        self._settings, self._model = settings, model
        self._asked = Counter[str]()

    def reply_to(
        self, prompt: Prompt, tools: Sequence[ModelTool], ask: Callable[[], ModelReply]
    ) -> tuple[ModelReply, bool]:
        """The reply, and whether it was in the cache."""
        settings = self._settings
        facts = [self._model.essentials(), str(prompt), tools, settings.seed, settings.repeat]
        digest = hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:32]
        # The same prompt a second time must be able to get another reply.
        path = settings.folder / f"{digest}-{self._asked[digest]}.json"
        try:
            if is_kept := path.exists():
                reply = ModelReply.model_validate_json(path.read_bytes())
            elif settings.offline:
                raise ModelRequestFailed(
                    f"{settings.folder} has no reply to one of the prompts. Run it without "
                    '--offline. Prompts repeat only for one bot, with speed = "max".',
                    passing=False,
                )
            else:
                settings.folder.mkdir(parents=True, exist_ok=True)
                write_private(path, (reply := ask()).model_dump_json())
        except (OSError, ValidationError) as error:
            cause = error.strerror if isinstance(error, OSError) else "It is damaged"
            message = f"Cannot use {path}: {cause}. Remove it, or name another cache."
            raise ModelRequestFailed(message, passing=False) from None
        self._asked[digest] += 1
        return reply, is_kept
