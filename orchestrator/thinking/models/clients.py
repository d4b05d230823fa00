"""Sets pydantic-ai up for each provider."""

from os import environ
from urllib.parse import parse_qs, urlsplit

from pydantic_ai.models import Model
from pydantic_ai.settings import ModelSettings

from minefleet.thinking.providers import RESPONSES, Provider

_OLLAMA = "http://localhost:11434/v1"


def model_for(provider: Provider, key: str) -> Model:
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
    address = urlsplit(url or "")
    if version := parse_qs(address.query).get("api-version"):
        from openai import AsyncAzureOpenAI
        from pydantic_ai.providers.azure import AzureProvider

        root = address._replace(query="").geturl()
        client = AsyncAzureOpenAI(base_url=root, api_version=version[0], api_key=key)
        return OpenAIChatModel(name, provider=AzureProvider(openai_client=client))
    if provider.kind in ("openai", RESPONSES) or str(address.hostname).endswith(".azure.com"):
        # Some of OpenAI's own models answer only through its Responses API.
        is_chat = provider.kind != RESPONSES and (url or environ.get("OPENAI_BASE_URL"))
        kind = OpenAIChatModel if is_chat else OpenAIResponsesModel
        return kind(name, provider=OpenAIProvider(base_url=url, api_key=key))
    server = OpenAICompatibleProvider("compatible", base_url=str(url), api_key=key)
    oldest = OpenAIModelProfile(openai_chat_supports_max_completion_tokens=False)
    return OpenAIChatModel(name, provider=server, profile=oldest)


def settings_for(provider: Provider) -> ModelSettings:
    given = provider.settings
    # Retries are ours, so that each is recorded, paced and can be interrupted.
    settings = ModelSettings(max_retries=0, request_timeout=given.timeout)
    if provider.kind == "anthropic":
        settings["cache"] = {"messages": False}
    if given.temperature is not None:
        settings["temperature"] = given.temperature
    if given.seed is not None:
        settings["seed"] = given.seed
    if given.max_tokens:
        settings["max_tokens"] = given.max_tokens
    if (effort := given.reasoning_effort) and provider.kind in ("compatible", "ollama"):
        # pydantic-ai drops the setting for a model that it does not know.
        settings["extra_body"] = {"reasoning_effort": effort}
    elif effort:
        settings["thinking"] = False if effort == "none" else effort
    return settings
