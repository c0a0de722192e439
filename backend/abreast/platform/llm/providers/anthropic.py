"""Anthropic's Messages API."""

from collections.abc import Generator
from contextlib import suppress
from dataclasses import asdict
from typing import Any

import anthropic
import httpx2
from anthropic.types import RawMessageStreamEvent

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

DEFAULT_URL = "https://api.anthropic.com"
MOST_MODELS = 1000
"""The longest page that it gives."""


class AnthropicProvider(RemoteProvider):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings, base_of(settings.llm_base_url or DEFAULT_URL, "/v1(/messages)?"))

    def _stream(
        self, request: ProviderRequest, options: RequestOptions, call: Call
    ) -> Generator[Delta, None, None]:
        """Its API has no temperature."""
        output: dict[str, Any] = {}
        if request.shape:
            with suppress(ValueError):  # A field of any type cannot be put in its terms.
                schema = anthropic.transform_schema(schema_of(request.shape))
                if options.pick(f"format of {request.shape.__name__}", FORMAT, schema, None):
                    output["format"] = {"type": "json_schema", "schema": schema}
        # Models have one of two words for "off", or always think and can only be told how much.
        thinking = options.pick("thinking", THINKING, "disabled", "between_tools", "low", None)
        output |= {"effort": "low"} if thinking == "low" else {}
        fields: dict[str, Any] = {
            "system": "\n\n".join(m.content for m in request.messages if m.role == "system"),
            "thinking": None if thinking in ("low", None) else {"type": thinking},
            "output_config": output,
        }
        messages: list[Any] = [asdict(m) for m in request.messages if m.role != "system"]
        with (
            self._client(call) as client,
            client.messages.create(
                model=self._model,
                messages=messages,
                max_tokens=self._limit(request, options, thinks=thinking == "low"),
                stream=True,
                **{name: value for name, value in fields.items() if value},
            ) as events,
        ):
            yield from (delta for delta in map(_delta, events) if delta != Delta())

    def _models(self, call: Call) -> list[str]:
        with self._client(call) as client:
            return [model.id for model in client.models.list(limit=MOST_MODELS).data]

    def _client(self, call: Call) -> anthropic.Anthropic:
        return anthropic.Anthropic(
            base_url=self._base_url,
            api_key=self._key or "none",
            default_query=dict(self._url.params),
            # The client sends the key as a bearer token, which not every gateway reads.
            default_headers={"x-api-key": self._key} if self._key else None,
            max_retries=0,
            open_telemetry=False,
            http_client=(http := httpx2.Client(**call.http_options)),
            timeout=http.timeout,
        )


def _delta(event: RawMessageStreamEvent) -> Delta:
    if event.type == "message_start" and event.message.usage:
        return Delta(input_tokens=event.message.usage.input_tokens)
    if event.type == "content_block_delta":
        return Delta(getattr(event.delta, "text", ""), getattr(event.delta, "thinking", ""))
    if event.type == "message_delta":
        counts = (event.usage.input_tokens, event.usage.output_tokens) if event.usage else ()
        return Delta("", "", event.delta.stop_reason, *counts)
    return Delta()


PROVIDER = AnthropicProvider
