"""A prepared model at work: tokens in, one array of outputs for each input."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from abreast.errors import UnavailableError
from abreast.models.cancellation import current_cancellation
from abreast.models.prepared import GRAPH_FILE, MANIFEST_FILE, TOKENIZER_FILE, Manifest, Role
from abreast.models.priority import Priority, is_patient
from abreast.models.runtime import evaluate, open_session

Floats = NDArray[np.float32]

# Padding included. Larger batches are no faster on a CPU, and a question waits for one to end.
BATCH_TOKENS = 512
# A batch ends where the next input is this much longer than its first, to bound the padding.
LENGTH_SPREAD = 1.3


class Network:
    """Safe to share between threads: nothing changes after it is built."""

    def __init__(self, role: Role, folder: Path, priority: Priority) -> None:
        self._role = role
        self._priority = priority
        try:
            self.manifest = Manifest.model_validate_json((folder / MANIFEST_FILE).read_bytes())
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
            self._session = open_session(folder / GRAPH_FILE)
        except Exception as error:  # Both libraries raise direct children of Exception.
            raise UnavailableError(
                f"The prepared {role} model is damaged ({error}). "
                f"Delete {folder}, and it is prepared again at the next start.",
                "model_unavailable",
            ) from error
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(self.manifest.max_tokens)
        # "[SEP]" or "</s>" in a document is text, not a command to the model.
        self._tokenizer.encode_special_tokens = True

    def encode(self, first: str, second: str | None = None) -> Encoding:
        return self._tokenizer.encode(_whole(first), None if second is None else _whole(second))

    def run(self, encodings: Sequence[Encoding], *, background: bool = False) -> list[Floats]:
        """The outputs, in the order of the inputs."""
        outputs: dict[int, Floats] = {}
        with nullcontext() if background or is_patient() else self._priority.urgent():
            for batch in batches([len(encoding) for encoding in encodings]):
                if background:
                    self._priority.give_way()
                run = self._run_in_turn if is_patient() else self._run_batch
                rows = run([encodings[index] for index in batch])
                outputs.update(zip(batch, rows, strict=True))
        return [outputs[index] for index in range(len(encodings))]

    def _run_in_turn(self, encodings: Sequence[Encoding]) -> Floats:
        with self._priority.in_turn():
            current_cancellation().check()
            return self._run_batch(encodings)

    def _run_batch(self, encodings: Sequence[Encoding]) -> Floats:
        tensors = padded(encodings, self.manifest.pad_id)
        try:
            output = evaluate(self._session, tensors)[0]
        except Exception as error:  # ONNX Runtime's errors share no narrower parent.
            raise self._failure(str(error)) from error
        if not np.isfinite(output).all():
            raise self._failure("its output is not a number")
        return output

    def _failure(self, cause: str) -> UnavailableError:
        return UnavailableError(
            f"The {self._role} model failed: {cause}. Try again, or check {self._role.variable}.",
            "model_failed",
        )


def batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Group the positions of inputs of like length. An overlong input gets a batch to itself."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        length = lengths[index]
        if batch and (
            length * (len(batch) + 1) > BATCH_TOKENS or length > lengths[batch[0]] * LENGTH_SPREAD
        ):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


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
