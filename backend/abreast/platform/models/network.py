"""A model at work: text in, one array of outputs for each input."""

from collections.abc import Callable, Sequence
from threading import Lock
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from abreast.errors import UnavailableError
from abreast.platform.metrics import STAGE_SECONDS
from abreast.platform.models.prepared import ModelManifest, Role

Floats = NDArray[np.float32]


class Engine(Protocol):
    """Where the arithmetic is done."""

    def run(self, encodings: Sequence[Encoding]) -> list[Floats]: ...


class Network:
    """Safe to share between threads. It is loaded when it is first used, or opened."""

    _tokenizer: Tokenizer
    _engine: Engine

    def __init__(
        self, role: Role, manifest: ModelManifest, load: Callable[[], tuple[Tokenizer, Engine]]
    ) -> None:
        self._role = role
        self.manifest = manifest
        self._load = load
        self._loading = Lock()
        self._is_open = False

    def open(self) -> None:
        with self._loading:
            if not self._is_open:
                self._tokenizer, self._engine = self._load()
                self._tokenizer.no_padding()
                self._tokenizer.enable_truncation(self.manifest.max_tokens)
                # "[SEP]" or "</s>" in a document is text, not a command to the model.
                self._tokenizer.encode_special_tokens = True
                self._is_open = True

    def encode(self, first: str, second: str | None = None) -> Encoding:
        self.open()
        return self._tokenizer.encode(_whole(first), None if second is None else _whole(second))

    def run(self, encodings: Sequence[Encoding]) -> list[Floats]:
        """The outputs, in the order of the inputs."""
        self.open()
        try:
            with STAGE_SECONDS.labels(self._role).time():
                outputs = self._engine.run(encodings)
        except Exception as error:  # ONNX Runtime's errors share no narrower parent.
            raise self._failure(str(error)) from error
        if not all(np.isfinite(output).all() for output in outputs):
            raise self._failure("its output is not a number")
        return outputs

    def _failure(self, cause: str) -> UnavailableError:
        return UnavailableError(
            f"The {self._role} model failed: {cause}. Try again, or check {self._role.variable}.",
            "model_failed",
        )


def padded(encodings: Sequence[Encoding], pad_id: int) -> dict[str, NDArray[np.int64]]:
    shape = (len(encodings), max(map(len, encodings)))
    ids = np.full(shape, pad_id, np.int64)
    mask, types = np.zeros(shape, np.int64), np.zeros(shape, np.int64)
    for row, encoding in enumerate(encodings):
        ids[row, : len(encoding)] = encoding.ids
        mask[row, : len(encoding)] = 1
        types[row, : len(encoding)] = encoding.type_ids
    return {"input_ids": ids, "attention_mask": mask, "token_type_ids": types}


def _whole(text: str) -> str:
    """JSON may carry half a surrogate pair, which the tokenizer refuses. Offsets do not move."""
    return text.encode(errors="replace").decode()
