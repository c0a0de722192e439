"""Ollama's own API, which unlike its OpenAI-compatible one can be told the context size."""

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import asdict

from pydantic import BaseModel

from abreast.config import Settings
from abreast.models.language import Message
from abreast.models.long_answers import answer_limit
from abreast.models.providers.endpoint import Endpoint, Event
from abreast.models.providers.provider import Delta, Provider

DEFAULT_URL = "http://localhost:11434"


class _Message(BaseModel):
    content: str = ""
    thinking: str = ""


class _Line(Event):
    message: _Message = _Message()
    done: bool = False
    done_reason: str = "stop"
    prompt_eval_count: int | None = None
    eval_count: int | None = None


class Ollama(Provider):
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._endpoint = Endpoint(settings, settings.llm_base_url or DEFAULT_URL, "/api/chat")

    def attempt(self, messages: Sequence[Message]) -> Generator[Delta, None, None]:
        body = {
            "model": self._settings.llm_model,
            "messages": [asdict(message) for message in messages],
            "stream": True,
            # Otherwise it drops the start of a long prompt, which holds the rules, in silence.
            "truncate": False,
            "options": {
                "num_ctx": self._settings.llm_context_tokens,
                "num_predict": answer_limit(self._settings.llm_max_tokens),
            },
        }
        with closing(self._endpoint.events(body, self._endpoint.bearer, _Line, b"")) as lines:
            for line in lines:
                yield Delta(
                    line.message.content,
                    line.message.thinking,
                    line.done_reason if line.done else None,
                    line.prompt_eval_count,
                    line.eval_count,
                )
