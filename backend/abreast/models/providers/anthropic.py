"""Anthropic's Messages API."""

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import asdict

from pydantic import BaseModel

from abreast.config import Settings
from abreast.models.language import Message
from abreast.models.long_answers import answer_limit
from abreast.models.providers.endpoint import Endpoint, Event
from abreast.models.providers.provider import Delta, Provider

DEFAULT_URL = "https://api.anthropic.com"
API_VERSION = "2023-06-01"


class _Delta(BaseModel):
    text: str = ""
    thinking: str = ""
    stop_reason: str | None = None


class _Usage(BaseModel):
    input_tokens: int | None = None
    output_tokens: int | None = None


class _Message(BaseModel):
    usage: _Usage = _Usage()


class _Event(Event):
    type: str
    message: _Message = _Message()
    delta: _Delta = _Delta()
    usage: _Usage = _Usage()

    @property
    def is_keep_alive(self) -> bool:
        return self.type == "ping"


class Anthropic(Provider):
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._endpoint = Endpoint(settings, settings.llm_base_url or DEFAULT_URL, "/v1/messages")

    def attempt(self, messages: Sequence[Message]) -> Generator[Delta, None, None]:
        rules = "\n\n".join(message.content for message in messages if message.role == "system")
        body = {
            "model": self._settings.llm_model,
            **({"system": rules} if rules else {}),
            "messages": [asdict(message) for message in messages if message.role != "system"],
            "max_tokens": answer_limit(self._settings.llm_max_tokens),
            "stream": True,
        }
        headers = {"x-api-key": self._endpoint.key, "anthropic-version": API_VERSION}
        with closing(self._endpoint.events(body, headers, _Event)) as events:
            for event in events:
                yield Delta(
                    event.delta.text,
                    event.delta.thinking,
                    event.delta.stop_reason,
                    event.usage.input_tokens or event.message.usage.input_tokens,
                    event.usage.output_tokens,
                )
