"""Ollama's own API, which unlike its OpenAI-compatible one can be told the context size."""

import json
from collections.abc import Generator
from dataclasses import asdict
from typing import Any

import httpx
import ollama

from abreast.platform.llm.providers.provider import Delta, ProviderRequest, schema_of
from abreast.platform.llm.providers.remote import (
    FORMAT,
    THINKING,
    Call,
    RemoteProvider,
    RequestOptions,
    base_of,
)
from abreast.platform.settings import Settings

DEFAULT_URL = "http://localhost:11434"


class OllamaProvider(RemoteProvider):
    def __init__(self, settings: Settings) -> None:
        address = settings.llm_base_url or DEFAULT_URL
        super().__init__(settings, base_of(address, "/v1(/chat/completions)?|/api(/chat)?"))

    def _stream(
        self, request: ProviderRequest, options: RequestOptions, call: Call
    ) -> Generator[Delta, None, None]:
        form: Any = None
        if shape := request.shape:
            form = options.pick(
                f"format of {shape.__name__}", FORMAT, schema_of(shape), "json", None
            )
        think: Any = options.pick("think", THINKING, False, "low", None)
        limit = self._limit(request, options, thinks=think == "low")
        sampling = {
            "num_ctx": self._settings.llm_context_tokens + limit - request.max_tokens,
            "num_predict": limit,
            **({"temperature": 0} if shape else {}),
        }
        messages = [*map(asdict, request.messages)]
        with self._client(call) as client:
            for line in client.chat(
                self._model, messages, stream=True, think=think, format=form, options=sampling
            ):
                yield Delta(
                    line.message.content or "",
                    line.message.thinking or "",
                    (line.done_reason or "stop") if line.done else None,
                    line.prompt_eval_count,
                    line.eval_count,
                )

    def _models(self, call: Call) -> list[str]:
        with self._client(call) as client:
            return [model.model for model in client.list().models if model.model]

    def _client(self, call: Call) -> ollama.Client:
        return ollama.Client(
            self._base_url,
            headers={"Authorization": f"Bearer {self._key}"} if self._key else None,
            params=dict(self._url.params),
            auth=self._completed,
            **call.http_options,
        )

    def _completed(self, request: httpx.Request) -> httpx.Request:
        """Adds what the client has no argument for. Only httpx's `auth` may replace a request."""
        if request.content:
            # Otherwise it drops the start of a long prompt, which holds the rules, in silence.
            body = json.loads(request.content) | {"truncate": False}
            del request.headers["Content-Length"]
            kept: dict[str, Any] = {"headers": request.headers, "extensions": request.extensions}
            request = httpx.Request(request.method, request.url, json=body, **kept)
        if self._url.userinfo:
            return next(httpx.BasicAuth(self._url.username, self._url.password).auth_flow(request))
        return request


PROVIDER = OllamaProvider
