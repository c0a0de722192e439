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
    @property
    def room(self) -> int:
        """The most tokens that a prompt may have."""

    def stream(self, messages: Sequence[Message]) -> Generator[str, None, None]:
        """The answer in pieces, without the model's reasoning. Closing it hangs up.

        An empty piece says only that the model is at work. Unless the whole answer arrives, it
        raises UnavailableError with the code `model_failed`.
        """

    def close(self) -> None: ...


def language_model(settings: Settings) -> LanguageModel | None:
    if not settings.llm_model:
        return None
    # Imported late, so that only those who use a language model pay for importing its client.
    from abreast.models.providers.choice import provider_for
    from abreast.models.supervised import SupervisedModel

    return SupervisedModel(provider_for(settings), settings)
