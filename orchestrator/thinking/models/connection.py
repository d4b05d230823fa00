"""One request to a model through pydantic-ai, with the cause of each way in which it can fail."""

import asyncio
import json
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import AsyncExitStack, suppress

from pydantic_ai import exceptions
from pydantic_ai.direct import model_request
from pydantic_ai.messages import ModelRequest, ModelResponse, UserPromptPart
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.tools import ToolDefinition

from minefleet.store.calls import Prompt
from minefleet.thinking.providers import Provider

from ..agent import POLL_SECONDS
from .clients import model_for, settings_for
from .reply import ModelReply, ModelRequestFailed
from .tools import ModelTool, as_decision

_NO_KEY = "none"
_WORTH_A_RETRY = (408, 409, 425, 429)
_DROPPED = "Sampling parameters"
"""How pydantic-ai's warning begins when it leaves out the temperature."""
_OUT_OF_TOKENS = "It ran out of tokens. Raise max_tokens, or lower reasoning_effort."


class ModelConnection:
    """Belongs to one thread."""

    def __init__(self, provider: Provider, on_ignored: Callable[[str], None]) -> None:
        """`on_ignored` is told of a setting that the model does not take, and may raise."""
        self._provider, self._on_ignored = provider, on_ignored
        self._key = provider.key()
        self._model = model_for(provider, self._key or _NO_KEY)
        self._settings = settings_for(provider)
        warnings.filterwarnings("error", _DROPPED, UserWarning)
        self._runner = asyncio.Runner()
        self._open = AsyncExitStack()
        self._runner.run(self._open.enter_async_context(self._model))

    def ask(
        self, prompt: Prompt, tools: Sequence[ModelTool], meanwhile: Callable[[], None]
    ) -> ModelReply:
        """`meanwhile` is called often, and drops the request by raising."""
        if self._model.profile.get("google_ignores_sampling_params"):
            self._drop_temperature()
        try:
            return self._reply_in(self._runner.run(self._request(prompt, tools, meanwhile)))
        except UserWarning:
            if not self._drop_temperature():
                raise
            return self.ask(prompt, tools, meanwhile)
        except exceptions.ContentFilterError as error:
            cause = f"It was refused or blocked: {self._brief(error.message)}"
            return ModelReply(cut_short=cause, finish_reason="content_filter")
        except (exceptions.AgentRunError, exceptions.UserError) as error:
            is_empty = isinstance(error, exceptions.ModelEmptyResponseError)
            if is_empty and not _message_in(getattr(error, "body", None)):
                return ModelReply()
            raise self._explained(error) from None

    def close(self) -> None:
        self._runner.run(self._open.aclose())
        self._runner.close()

    def _drop_temperature(self) -> bool:
        if was_set := self._settings.pop("temperature", None) is not None:
            self._on_ignored(f"{self._provider.settings.name} takes no temperature.")
        return was_set

    async def _request(
        self, prompt: Prompt, tools: Sequence[ModelTool], meanwhile: Callable[[], None]
    ) -> ModelResponse:
        messages = [ModelRequest([UserPromptPart(prompt.user)], instructions=prompt.system)]
        offered = [ToolDefinition(**tool, strict=False) for tool in tools]
        request = asyncio.create_task(
            model_request(
                self._model,
                messages,
                model_settings=self._settings,
                model_request_parameters=ModelRequestParameters(function_tools=offered),
            )
        )
        try:
            while not (await asyncio.wait([request], timeout=POLL_SECONDS))[0]:
                meanwhile()
            return request.result()
        finally:
            request.cancel()
            await asyncio.gather(request, return_exceptions=True)

    def _reply_in(self, response: ModelResponse) -> ModelReply:
        text, usage, details = response.text or "", response.usage, response.provider_details or {}
        cut_short = _OUT_OF_TOKENS if response.finish_reason == "length" else None
        if response.finish_reason == "content_filter":
            said = filter(None, map(details.get, ("refusal", "block_reason", "finish_reason")))
            cut_short = f"It was refused or blocked: {self._brief(next(said, 'no reason given'))}"
        if calls := response.tool_calls:
            try:
                pairs = [(one.tool_name, one.args_as_dict(raise_if_invalid=True)) for one in calls]
                text = as_decision(text, pairs)
            except (ValueError, AssertionError):
                # As text, it is told apart as cut off or unreadable.
                text = f'{{"actions": [{calls[-1].args}'
        return ModelReply(
            text=text.encode(errors="replace").decode(),
            reasoning=(response.thinking or "").encode(errors="replace").decode(),
            input_tokens=usage.input_tokens,
            output_tokens=usage.output_tokens,
            cached_tokens=usage.cache_read_tokens,
            cache_written_tokens=usage.cache_write_tokens,
            cut_short=cut_short,
            finish_reason=response.finish_reason,
            model=response.model_name,
        )

    def _explained(self, error: Exception) -> ModelRequestFailed:
        provider = self._provider
        name, url = provider.settings.name, self._model.base_url
        if isinstance(error, exceptions.UserError):
            return ModelRequestFailed(f"{name} cannot be used: {self._brief(error)}", passing=False)
        body = getattr(error, "body", None)
        said = self._brief(_message_in(body) or error)
        if not isinstance(error, exceptions.ModelHTTPError):
            return ModelRequestFailed(f"{name} at {url} gave no answer: {said}", passing=True)
        status = error.status_code
        # A 403 is as often a region, a model or a prompt that is not allowed.
        is_about_key = status != 403 and isinstance(error, exceptions.ModelAuthenticationError)
        if status == 401 or is_about_key:
            fix = f"{'Check' if self._key else 'Set'} {provider.key_variable}."
            message = f"{name} refused the key (HTTP {status}): {said} {fix}"
            return ModelRequestFailed(message, passing=False, status=status)
        is_passing = status >= 500 or status in _WORTH_A_RETRY
        if isinstance(error, exceptions.ModelQuotaExceededError):
            is_passing, said = False, f"{said} The account has no credit left."
        elif status == 404:
            said = f"{said} Check the model's name, and the URL {url}"
        elif isinstance(error, exceptions.ModelContextWindowExceededError):
            said = f"{said} Lower memory_tokens, or give the model more context."
        message = f"{name} answered HTTP {status}: {said}"
        return ModelRequestFailed(
            message, passing=is_passing, retry_after=error.retry_after, status=status
        )

    def _brief(self, said: object) -> str:
        """A server may quote the key that it refuses."""
        text = str(said).replace(self._key, "***") if self._key else str(said)
        return " ".join(text.split())[:300].rstrip(".") + "."


def _message_in(body: object) -> str | None:
    """Providers nest an error's message in several ways, and a proxy may wrap that as text."""
    if isinstance(body, str):
        with suppress(ValueError, RecursionError):
            return _message_in(json.loads(body)) or body
        return body
    if isinstance(body, Mapping):
        body = [body.get(key) for key in ("error", "metadata", "raw", "message", "detail")]
    return next(filter(None, map(_message_in, body)), None) if isinstance(body, list) else None
