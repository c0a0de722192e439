"""What a provider does: one attempt at one answer, translated from its wire format."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel
from pydantic.dataclasses import dataclass as validated
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from abreast.platform.llm.language import PromptMessage, StalledError

THINKING_TOKENS = 4096
"""Added to the length limit of a model that cannot be kept from thinking, since thinking counts."""


@dataclass(frozen=True)
class ProviderRequest:
    messages: Sequence[PromptMessage]
    max_tokens: int
    """For the answer alone."""
    shape: type[BaseModel] | None = None
    """The answer is to be JSON of this shape."""
    thinks: bool = False
    """The model is known to think, whatever it is told."""


@validated(frozen=True)
class Delta:
    """What one event of a stream adds. The clients pass on whatever a server sends, unchecked."""

    text: str = ""
    reasoning: str = ""
    finish: str | None = None
    """Why the model stopped, in the server's word."""
    input_tokens: int | None = None
    output_tokens: int | None = None


def silence(seconds: float) -> StalledError:
    return StalledError(f"was silent for {seconds:g} s. Raise ABREAST_LLM_TIMEOUT if it is slow")


class Provider(ABC):
    address = ""
    """Where the model is, without any secret."""

    @abstractmethod
    def attempt(self, request: ProviderRequest) -> Generator[Delta, None, None]:
        """Raises ModelError or Cancelled. Closing it ends the model's work."""

    @abstractmethod
    def models(self) -> list[str]:
        """The names that could be asked for. Raises ModelError."""

    def close(self) -> None:  # noqa: B027
        """Most providers hold nothing between answers."""


def schema_of(shape: type[BaseModel]) -> dict[str, Any]:
    return shape.model_json_schema(schema_generator=_StrictSchema)


class _StrictSchema(GenerateJsonSchema):
    """Servers enforce a schema only if it requires every field and allows no other."""

    def field_is_required(self, field: Any, total: bool) -> bool:
        return True

    def default_schema(self, schema: Any) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def model_schema(self, schema: Any) -> JsonSchemaValue:
        made = super().model_schema(schema)
        return made | {"additionalProperties": False} if "properties" in made else made
