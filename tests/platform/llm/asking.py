"""One question to a scripted model."""

import pytest

from abreast.errors import UnavailableError
from abreast.platform.llm.configuration import language_model
from abreast.platform.llm.language import PromptMessage
from abreast.platform.settings import Settings

KEY = "sk-secret-123"
QUESTION = [PromptMessage("system", "Be brief."), PromptMessage("user", "Which is higher?")]

every_format = pytest.mark.parametrize("provider", ["openai", "anthropic", "ollama"])


def connect(url, **overrides):
    values = {"llm_base_url": url, "llm_model": "scripted", "llm_api_key": KEY} | overrides
    return language_model(Settings(**values))


def answer(model):
    return "".join(model.stream(QUESTION))


def failure(model):
    with pytest.raises(UnavailableError) as caught:
        answer(model)
    assert caught.value.code == "model_failed"
    assert KEY not in caught.value.message
    return caught.value.message
