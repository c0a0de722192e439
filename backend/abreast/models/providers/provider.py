"""What a provider does: one attempt at one answer, translated from its wire format."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Sequence
from dataclasses import dataclass

from abreast.errors import UnavailableError
from abreast.models.language import Message


@dataclass(frozen=True)
class Delta:
    """What one event of a stream adds."""

    text: str = ""
    reasoning: str = ""
    finish: str | None = None
    """Why the model stopped, in the server's word."""
    input_tokens: int | None = None
    output_tokens: int | None = None


class ModelError(UnavailableError):
    """`cause` completes the sentence "The language model ..."."""

    def __init__(self, cause: str, *, passing: bool = False, wait: float = 0) -> None:
        super().__init__(f"The language model {cause}.", "model_failed")
        self.passing = passing
        """Another attempt may succeed."""
        self.wait = wait
        """The seconds that the server asked for before it."""


class BadAnswerError(ModelError):
    """The model works, but what it wrote cannot be used. Another prompt may do better."""


def silence(seconds: float) -> ModelError:
    return ModelError(f"was silent for {seconds:g} s. Raise ABREAST_LLM_TIMEOUT if it is slow")


class Provider(ABC):
    @abstractmethod
    def attempt(self, messages: Sequence[Message]) -> Generator[Delta, None, None]:
        """Raises ModelError or Cancelled. Closing it ends the model's work."""

    def close(self) -> None:  # noqa: B027
        """Most providers hold nothing between answers."""
