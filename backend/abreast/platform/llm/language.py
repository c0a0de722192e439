"""What the rest of the program knows of a language model."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from pydantic import BaseModel

from abreast.platform.settings import Settings


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str


class LanguageModel(Protocol):
    @property
    def name(self) -> str:
        """Tells it from any other: the provider, the address and the model. It holds no key."""

    @property
    def room(self) -> int:
        """The most tokens that a prompt may have."""

    def stream(
        self, messages: Sequence[Message], shape: type[BaseModel] | None = None
    ) -> Generator[str, None, None]:
        """The answer in pieces, without the model's reasoning. Closing it hangs up.

        An empty piece says only that the model is at work. Unless the whole answer arrives, it
        raises UnavailableError with the code `model_failed`. With a `shape`, the server is asked
        for such JSON at temperature 0, which it may not heed: use `ask_json`.
        """

    def close(self) -> None: ...


def language_model(settings: Settings) -> LanguageModel | None:
    if not settings.llm_model:
        return None
    # Imported late, so that only those who use a language model pay for importing its client.
    from abreast.platform.llm.providers.choice import provider_for
    from abreast.platform.llm.supervised import SupervisedModel

    return SupervisedModel(provider_for(settings), settings)
