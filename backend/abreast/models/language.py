"""What the rest of the program knows of a language model."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from abreast.config import Settings


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str


class LanguageModel(Protocol):
    def stream(self, messages: Sequence[Message]) -> Generator[str, None, None]:
        """The answer in pieces, without the model's reasoning. Closing it hangs up.

        Unless the whole answer arrives, it raises UnavailableError with the code `model_failed`.
        """


def language_model(settings: Settings) -> LanguageModel | None:
    if not settings.llm_base_url:
        return None
    # Imported late, so that only those who use a provider pay for importing it.
    from abreast.models.openai_compatible import OpenAICompatible

    return OpenAICompatible(settings)
