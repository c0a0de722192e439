"""The provider that the settings name."""

from importlib import import_module

from abreast.errors import InvalidError, UnavailableError
from abreast.platform.llm.providers.provider import Provider
from abreast.platform.settings import Settings

# Each client takes a second or two to import, so only the one in use is.
_PROVIDERS = {
    "openai": ("openai_compatible", "OpenAICompatible"),
    "anthropic": ("anthropic", "Anthropic"),
    "ollama": ("ollama", "Ollama"),
    "local": ("local", "Local"),
}


def provider_for(settings: Settings) -> Provider:
    module, name = _PROVIDERS[settings.llm_provider]
    provider: Provider = getattr(import_module(f"{__package__}.{module}"), name)(settings)
    return provider


def list_models(settings: Settings) -> list[str]:
    """The models of the server, whether or not one is named yet. Raises UnavailableError."""
    try:
        return provider_for(settings).models()
    except InvalidError as error:
        raise UnavailableError(error.message, "model_failed") from error
