"""One request to a model through pydantic-ai, which nothing else imports."""

import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass
from os import environ

from pydantic_ai import exceptions
from pydantic_ai.direct import model_request
from pydantic_ai.messages import ModelRequest, ModelResponse, UserPromptPart
from pydantic_ai.models import Model
from pydantic_ai.settings import ModelSettings

from minefleet.store.calls import Prompt
from minefleet.thinking.providers import Provider

from ..agent import POLL_SECONDS

_OLLAMA = "http://localhost:11434/v1"
_NO_KEY = "none"
_WORTH_A_RETRY = (408, 409, 425, 429)


@dataclass(frozen=True)
class ModelReply:
    text: str
    reasoning: str
    input_tokens: int
    output_tokens: int
    cached_tokens: int
    cache_written_tokens: int


class ModelRequestFailed(Exception):
    def __init__(self, message: str, *, passing: bool, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.passing = passing
        self.retry_after = retry_after


class ModelConnection:
    """Belongs to one thread. It asks for plain text, which every server can give."""

    def __init__(self, provider: Provider) -> None:
        self._provider = provider
        self._key = provider.key()
        self._model = _model(provider, self._key or _NO_KEY)
        self._settings = _settings(provider)
        self._runner = asyncio.Runner()
        self._open = AsyncExitStack()
        self._runner.run(self._open.enter_async_context(self._model))

    def ask(self, prompt: Prompt, meanwhile: Callable[[], None]) -> ModelReply:
        """`meanwhile` is called often, and drops the request by raising."""
        try:
            response = self._runner.run(self._request(prompt, meanwhile))
        except (exceptions.ModelEmptyResponseError, exceptions.ContentFilterError):
            return ModelReply("", "", 0, 0, 0, 0)
        except (exceptions.AgentRunError, exceptions.UserError) as error:
            raise self._explained(error) from None
        usage = response.usage
        return ModelReply(
            *(response.text or "", response.thinking or ""),
            *(usage.input_tokens, usage.output_tokens),
            *(usage.cache_read_tokens, usage.cache_write_tokens),
        )

    def close(self) -> None:
        self._runner.run(self._open.aclose())
        self._runner.close()

    async def _request(self, prompt: Prompt, meanwhile: Callable[[], None]) -> ModelResponse:
        messages = [ModelRequest([UserPromptPart(prompt.user)], instructions=prompt.system)]
        request = asyncio.create_task(
            model_request(self._model, messages, model_settings=self._settings)
        )
        try:
            while not (await asyncio.wait([request], timeout=POLL_SECONDS))[0]:
                meanwhile()
            return request.result()
        finally:
            request.cancel()
            await asyncio.gather(request, return_exceptions=True)

    def _explained(self, error: Exception) -> ModelRequestFailed:
        provider = self._provider
        name, url = provider.settings.name, self._model.base_url
        if isinstance(error, exceptions.UserError):
            return ModelRequestFailed(f"{name} cannot be used: {self._brief(error)}", passing=False)
        if not isinstance(error, exceptions.ModelHTTPError):
            said = self._brief(error)
            return ModelRequestFailed(f"{name} at {url} gave no answer: {said}", passing=True)
        status, body = error.status_code, error.body
        said = self._brief(body.get("message", body) if isinstance(body, dict) else body)
        if status in (401, 403) or isinstance(error, exceptions.ModelAuthenticationError):
            fix = f"{'Check' if self._key else 'Set'} {provider.key_variable}."
            message = f"{name} refused the key (HTTP {status}): {said} {fix}"
            return ModelRequestFailed(message, passing=False)
        is_passing = status >= 500 or status in _WORTH_A_RETRY
        if isinstance(error, exceptions.ModelQuotaExceededError):
            is_passing, said = False, f"{said} The account has no credit left."
        elif status == 404:
            said = f"{said} Check the model's name, and the URL {url}"
        elif isinstance(error, exceptions.ModelContextWindowExceededError):
            said = f"{said} Lower memory_tokens, or give the model more context."
        message = f"{name} answered HTTP {status}: {said}"
        return ModelRequestFailed(message, passing=is_passing, retry_after=error.retry_after)

    def _brief(self, said: object) -> str:
        """A server may quote the key that it refuses."""
        text = str(said).replace(self._key, "***") if self._key else str(said)
        return " ".join(text.split())[:300].rstrip(".") + "."


def _model(provider: Provider, key: str) -> Model:
    # Each SDK takes a second or more to import, so only the one in use is.
    name, url = provider.model, provider.settings.base_url
    if provider.kind == "anthropic":
        from pydantic_ai.models.anthropic import AnthropicModel
        from pydantic_ai.providers.anthropic import AnthropicProvider

        return AnthropicModel(name, provider=AnthropicProvider(api_key=key, base_url=url))
    if provider.kind == "google":
        from pydantic_ai.models.google import GoogleModel
        from pydantic_ai.providers.google import GoogleProvider

        return GoogleModel(name, provider=GoogleProvider(api_key=key, base_url=url))
    from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.ollama import OllamaProvider
    from pydantic_ai.providers.openai import OpenAIProvider
    from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

    if provider.kind == "ollama":
        url = url or environ.get("OLLAMA_BASE_URL") or _OLLAMA
        return OpenAIChatModel(name, provider=OllamaProvider(base_url=url, api_key=key))
    if provider.kind == "openai":
        # Some of OpenAI's own models answer only through its Responses API.
        kind = OpenAIChatModel if url or environ.get("OPENAI_BASE_URL") else OpenAIResponsesModel
        return kind(name, provider=OpenAIProvider(base_url=url, api_key=key))
    server = OpenAICompatibleProvider("compatible", base_url=str(url), api_key=key)
    oldest = OpenAIModelProfile(openai_chat_supports_max_completion_tokens=False)
    return OpenAIChatModel(name, provider=server, profile=oldest)


def _settings(provider: Provider) -> ModelSettings:
    given = provider.settings
    # Retries are ours, so that each is recorded, paced and can be interrupted.
    settings = ModelSettings(max_retries=0, request_timeout=given.timeout)
    if provider.kind == "anthropic":
        settings["cache"] = {"messages": False}
    if given.temperature is not None:
        settings["temperature"] = given.temperature
    if given.max_tokens:
        settings["max_tokens"] = given.max_tokens
    if (effort := given.reasoning_effort) and provider.kind in ("compatible", "ollama"):
        # pydantic-ai drops the setting for a model that it does not know.
        settings["extra_body"] = {"reasoning_effort": effort}
    elif effort:
        settings["thinking"] = False if effort == "none" else effort
    return settings
