"""Any server that speaks OpenAI's chat completions."""

import re
from collections.abc import Generator
from dataclasses import asdict
from typing import Any

import httpx2
from openai import OpenAI
from openai.types.chat import ChatCompletionChunk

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

_AZURE_HOST = re.compile(r"\.azure\.(com|us|cn)$")
_AZURE_DEPLOYMENT = re.compile(r"/openai/deployments/([^/]+)$")


class OpenAIProvider(RemoteProvider):
    def __init__(self, settings: Settings) -> None:
        url = base_of(settings.llm_base_url or "", "/chat/completions|/responses")
        self._is_azure = bool(_AZURE_HOST.search(url.host)) or "api-version" in url.params
        if self._is_azure and url.path in ("/", "/openai"):
            # An address that names no deployment. Only the unversioned API takes it as the model.
            url = url.copy_with(path="/openai/v1", query=None)
        super().__init__(settings, url)

    def _stream(
        self, request: ProviderRequest, options: RequestOptions, call: Call
    ) -> Generator[Delta, None, None]:
        fields: dict[str, Any] = {}
        if request.shape:
            schema = schema_of(request.shape)
            strict = {"name": "answer", "schema": schema, "strict": True}
            fields["response_format"] = options.pick(
                f"format of {request.shape.__name__}",
                FORMAT,
                {"type": "json_schema", "json_schema": strict},
                {"type": "json_object", "schema": schema},
                None,
            )
            fields["temperature"] = options.pick("temperature", "temperature", 0, None)
        effort = fields["reasoning_effort"] = options.pick("effort", THINKING, "none", "low", None)
        usage = {"include_usage": True}
        fields["stream_options"] = options.pick("usage", "stream_options", usage, None)
        # Most servers ignore the newer field, and OpenAI's newer models refuse the older one.
        older, newer = "max_tokens", "max_completion_tokens"
        limit = self._limit(request, options, thinks=effort == "low")
        fields[options.pick("limit", newer, older, newer)] = limit
        messages: list[Any] = [*map(asdict, request.messages)]
        sent = {name: value for name, value in fields.items() if value is not None}
        with self._client(call) as client:
            create = client.chat.completions.create
            with create(model=self._model, messages=messages, stream=True, **sent) as chunks:
                yield from map(_delta, chunks)

    def _models(self, call: Call) -> list[str]:
        if deployment := _AZURE_DEPLOYMENT.search(self._url.path):
            return [deployment[1]]
        with self._client(call) as client:
            return [model.id for model in client.models.list().data]

    def _client(self, call: Call) -> OpenAI:
        return OpenAI(
            base_url=self._base_url,
            api_key=self._key or "none",
            default_query=dict(self._url.params),
            default_headers={"api-key": self._key} if self._is_azure and self._key else None,
            max_retries=0,
            http_client=(http := httpx2.Client(**call.http_options)),
            timeout=http.timeout,
        )


def _delta(chunk: ChatCompletionChunk) -> Delta:
    choice, usage = chunk.choices[0] if chunk.choices else None, chunk.usage
    said: dict[str, Any] = dict(choice.delta or {}) if choice else {}
    content = said.get("content")
    reasoning = said.get("reasoning") or said.get("reasoning_content")
    return Delta(
        _words(content, "text"),
        reasoning or (_words(content, "thinking") if isinstance(content, list) else ""),
        choice.finish_reason if choice else None,
        usage.prompt_tokens if usage else None,
        usage.completion_tokens if usage else None,
    )


def _words(content: Any, kind: str) -> str:
    """Mistral sends a list of parts, and a part of the kind `thinking` holds such a list again."""
    if isinstance(content, list):
        return "".join(_words(part.get(kind), "text") for part in content)
    return content or ""


PROVIDER = OpenAIProvider
