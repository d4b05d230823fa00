"""What a model's name stands for: its provider, its key and its price. Imports no SDK."""

import os
import re
from dataclasses import dataclass

from minefleet.errors import BadInput
from minefleet.models.thinking_settings import ModelSettings
from minefleet.models.validation import shorten

COMPATIBLE = "compatible"
"""Any Chat Completions server."""
RESPONSES = "openai-responses"
"""OpenAI's Responses API, also at another address."""

_KEY_VARIABLES = {
    "openai": ("OPENAI_API_KEY",),
    RESPONSES: ("OPENAI_API_KEY",),
    "anthropic": ("ANTHROPIC_API_KEY",),
    "google": ("GOOGLE_API_KEY", "GEMINI_API_KEY"),
    "ollama": ("OLLAMA_API_KEY",),
}
_FAMILIES = {"openai": r"gpt-(?!oss)|o\d", "anthropic": "claude-", "google": "gemini-"}


@dataclass(frozen=True)
class Provider:
    kind: str
    model: str
    settings: ModelSettings

    @classmethod
    def of(cls, settings: ModelSettings) -> "Provider":
        prefix, _, rest = settings.name.partition(":")
        if rest and prefix.lower() in _KEY_VARIABLES:
            return cls(prefix.lower(), rest, settings)
        if settings.base_url:
            return cls(COMPATIBLE, settings.name, settings)
        for kind, pattern in _FAMILIES.items():
            if re.match(pattern, settings.name):
                return cls(kind, settings.name, settings)
        raise BadInput(
            f"Unknown model {shorten(settings.name)}. Write PROVIDER:MODEL with one of "
            f"{', '.join(_KEY_VARIABLES)}, give it a base URL, or name it under [models] in the "
            "fleet file."
        )

    @property
    def is_hosted(self) -> bool:
        return self.kind != "ollama" and not self.settings.base_url

    @property
    def key_variable(self) -> str:
        # A provider's key is never sent to a server that was only named by its URL.
        usual = _KEY_VARIABLES.get(self.kind, ("MINEFLEET_API_KEY",))
        return self.settings.key_variable or next(filter(os.environ.get, usual), usual[0])

    def key(self) -> str | None:
        """From this process's environment. Raises BadInput if one is needed and not there."""
        key = os.environ.get(self.key_variable, "").strip()
        if not key and (self.is_hosted or self.settings.key_variable):
            raise BadInput(f"{self.settings.name} needs a key. Set {self.key_variable}.")
        if not (key.isascii() and key.isprintable()):
            raise BadInput(f"{self.key_variable} has characters that no key has. Copy it again.")
        return key or None

    def cost(self, sent: int, received: int, cached: int = 0, written: int = 0) -> float | None:
        """In US dollars, or None when the price is unknown. `sent` includes the cache's tokens."""
        if price := self.settings.price:
            reread = price.input if price.cached_input is None else price.cached_input
            return ((sent - cached) * price.input + cached * reread + received * price.output) / 1e6
        if not self.is_hosted:
            return None
        from genai_prices import Usage, calc_price

        usage = Usage(
            input_tokens=sent,
            output_tokens=received,
            cache_read_tokens=cached,
            cache_write_tokens=written,
        )
        seller = self.kind.partition("-")[0]
        try:
            return float(calc_price(usage, self.model, provider_id=seller).total_price)
        except (LookupError, ValueError):
            return None
