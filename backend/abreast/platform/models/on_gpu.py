"""A model as its makers published it, on one of PyTorch's devices."""

from collections.abc import Iterator, Sequence
from threading import Lock

import torch
from tokenizers import Encoding

from abreast.errors import UnavailableError
from abreast.platform.models.export.original import Original, fetch
from abreast.platform.models.network import Floats, Network, padded
from abreast.platform.models.prepared import ModelSource, Role

BATCH_TOKENS = 16_384
"""Padding included. The default models then need well under 2 GB of the device's memory."""
LENGTH_SPREAD = 1.3
"""A batch ends where the next input is this much longer than its first, to bound the padding."""


def open_on_device(source: ModelSource, device: str) -> Network:
    if device.startswith("cuda") and not torch.cuda.is_available():
        raise UnavailableError(
            f"ABREAST_DEVICE is {device}, but PyTorch finds no GPU. "
            "Install its CUDA build and the driver, or unset the variable.",
            "model_unavailable",
        )
    original = fetch(source)
    try:
        engine = _BatchedEngine(original, device)
    except RuntimeError as error:
        raise UnavailableError(
            f"The {source.role} model cannot be put on {device}: {error}. Check ABREAST_DEVICE.",
            "model_unavailable",
        ) from error
    return Network(source.role, original.manifest, lambda: (original.tokenizer, engine))


class _BatchedEngine:
    def __init__(self, original: Original, device: str) -> None:
        self._original = original
        self._head = original.head.to(device)
        self._device = device
        self._turn = Lock()

    def run(self, encodings: Sequence[Encoding]) -> list[Floats]:
        """A batch is over so soon that background work need not give way."""
        outputs: dict[int, Floats] = {}
        is_packed = self._head.role is Role.CHOOSER  # Each of its inputs is a batch already.
        lengths = [BATCH_TOKENS if is_packed else len(encoding) for encoding in encodings]
        for batch in batches(lengths):
            arrays = padded([encodings[index] for index in batch], self._original.manifest.pad_id)
            with self._turn, torch.inference_mode():
                tensors = [torch.from_numpy(arrays[name]) for name in self._original.inputs]
                rows = self._head(*(tensor.to(self._device) for tensor in tensors)).cpu().numpy()
            outputs.update(zip(batch, rows, strict=True))
        return [outputs[index] for index in range(len(encodings))]


def batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Group the positions of inputs of like length."""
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
