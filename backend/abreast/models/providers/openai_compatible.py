"""Any server that speaks OpenAI's chat completions."""

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import asdict

from pydantic import BaseModel

from abreast.config import Settings
from abreast.models.language import Message
from abreast.models.long_answers import answer_limit
from abreast.models.providers.endpoint import Endpoint, Event, RefusedError
from abreast.models.providers.provider import Delta, Provider


class _Delta(BaseModel):
    content: str | None = None
    reasoning: str | None = None
    reasoning_content: str | None = None


class _Choice(BaseModel):
    delta: _Delta | None = None
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Chunk(Event):
    choices: list[_Choice] | None = None
    usage: _Usage | None = None


class OpenAICompatible(Provider):
    def __init__(self, settings: Settings) -> None:
        self._model = settings.llm_model
        self._endpoint = Endpoint(settings, settings.llm_base_url or "", "/chat/completions")
        # Servers differ in the fields that they accept, which is learnt from their refusals.
        self._options: dict[str, object] = {
            "max_tokens": settings.llm_max_tokens,
            "stream_options": {"include_usage": True},
        }

    def attempt(self, messages: Sequence[Message]) -> Generator[Delta, None, None]:
        options = self._options
        body = {"model": self._model, "messages": [*map(asdict, messages)], "stream": True}
        limits = {name: answer_limit(n) for name, n in options.items() if isinstance(n, int)}
        chunks = self._endpoint.events(body | options | limits, self._endpoint.bearer, _Chunk)
        try:
            with closing(chunks):
                yield from map(_delta, chunks)
        except RefusedError as refusal:
            if (accepted := _adapted(options, refusal.complaint)) == options:
                raise
            self._options = accepted
            yield from self.attempt(messages)


def _adapted(options: dict[str, object], complaint: str) -> dict[str, object]:
    adapted = dict(options)
    if "stream_options" in complaint:
        adapted.pop("stream_options", None)
    # Most servers ignore the newer field, and OpenAI's newer models refuse the older one.
    if "max_completion_tokens" in complaint and "max_tokens" in adapted:
        adapted["max_completion_tokens"] = adapted.pop("max_tokens")
    return adapted


def _delta(chunk: _Chunk) -> Delta:
    choice = chunk.choices[0] if chunk.choices else _Choice()
    delta, usage = choice.delta or _Delta(), chunk.usage or _Usage()
    return Delta(
        delta.content or "",
        delta.reasoning or delta.reasoning_content or "",
        choice.finish_reason,
        usage.prompt_tokens,
        usage.completion_tokens,
    )
