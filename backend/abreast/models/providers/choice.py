"""The provider that the settings name."""

from collections.abc import Callable

from abreast.config import Settings
from abreast.models.providers.anthropic import Anthropic
from abreast.models.providers.local import Local
from abreast.models.providers.ollama import Ollama
from abreast.models.providers.openai_compatible import OpenAICompatible
from abreast.models.providers.provider import Provider

_PROVIDERS: dict[str, Callable[[Settings], Provider]] = {
    "openai": OpenAICompatible,
    "anthropic": Anthropic,
    "ollama": Ollama,
    "local": Local,
}


def provider_for(settings: Settings) -> Provider:
    return _PROVIDERS[settings.llm_provider](settings)
