"""Writes a model's graph, tokenizer and manifest into a folder, and checks the result."""

import logging
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from numpy.typing import NDArray

from abreast.errors import UnavailableError
from abreast.models.export.original import Original, load_original
from abreast.models.export.quantize import quantize
from abreast.models.export.samples import CALIBRATION, CHECK
from abreast.models.network import padded
from abreast.models.prepared import (
    GRAPH_FILE,
    MANIFEST_FILE,
    TOKENIZER_FILE,
    Manifest,
    Role,
    Source,
)
from abreast.models.runtime import evaluate, open_session

# A faithful export differs from PyTorch by rounding, around 1e-5. More means a wrong trace.
FP32_TOLERANCE = 0.01
# How far int8 may move a vector (1 − cosine) or a reranker's logit: three or four times what the
# default models show. The other two roles decide what is stated and what is hidden, and int8 moved
# the reader's scores by up to 2 and the entailment logits by up to 0.5, so they stay in fp32.
INT8_TOLERANCE = {Role.EMBEDDER: 0.01, Role.RERANKER: 0.4}
# Quantizing holds the graph in one protobuf message, which ends at 2 GB.
LARGEST_QUANTIZED_PARAMETERS = 400_000_000


def export(source: Source, folder: Path) -> Manifest:
    # Tracing warns about every branch it takes. The comparison with the original is what counts.
    warnings.simplefilter("ignore")
    logging.getLogger("transformers").setLevel(logging.ERROR)
    original = _fetch(source)
    original.tokenizer.save(str(folder / TOKENIZER_FILE))
    graph, manifest = folder / GRAPH_FILE, original.manifest
    try:
        _trace(original, graph)
    except RuntimeError as error:
        raise _unfit(source, f"it cannot be exported to ONNX ({_first_line(error)})") from error
    if not _deviation(original, graph) <= FP32_TOLERANCE:
        raise _unfit(source, "its ONNX export gives other results than the original")
    if int8 := _quantized(original, graph):
        graph.write_bytes(int8)
        manifest = manifest.model_copy(update={"precision": "int8"})
    (folder / MANIFEST_FILE).write_text(manifest.model_dump_json(indent=2), encoding="utf-8")
    return manifest


def _fetch(source: Source) -> Original:
    try:
        return load_original(source)
    except ValueError as error:
        raise _unfit(source, _first_line(error)) from error
    except Exception as error:  # The hub, its HTTP client and each file format have their own.
        raise UnavailableError(
            f"Cannot get the {source.role} model {source.name}: {_first_line(error)}. "
            f"Check the name and the network, or set {source.role.variable} to a folder that "
            "holds the model.",
            "model_unavailable",
        ) from error


def _trace(original: Original, graph: Path) -> None:
    free = {0: "batch", 1: "tokens"}
    torch.onnx.export(
        original.head,
        tuple(map(torch.from_numpy, _batch(original, CALIBRATION).values())),
        graph,
        input_names=list(original.inputs),
        output_names=["output"],
        dynamic_axes=dict.fromkeys(original.inputs, free)
        | {"output": free if original.head.role is Role.READER else {0: "batch"}},
        opset_version=17,
        dynamo=False,
    )


def _quantized(original: Original, graph: Path) -> bytes | None:
    """The graph in int8, if its results hold."""
    tolerance = INT8_TOLERANCE.get(original.head.role)
    parameters = sum(weights.numel() for weights in original.head.parameters())
    if tolerance is None or parameters > LARGEST_QUANTIZED_PARAMETERS:
        return None
    model = onnx.load(graph)
    quantize(model, _batch(original, CALIBRATION))
    int8: bytes = model.SerializeToString()
    return int8 if _deviation(original, int8) <= tolerance else None


def _deviation(original: Original, graph: Path | bytes) -> float:
    batch = _batch(original, CHECK)
    with torch.no_grad():
        expected = original.head(*map(torch.from_numpy, batch.values())).numpy()
    actual = evaluate(open_session(graph), batch)[0]
    if original.head.role is Role.EMBEDDER:
        return float(1 - (expected * actual).sum(axis=1).min())
    gaps = np.abs(expected - actual)
    if original.head.role is Role.READER:
        gaps = gaps[batch["attention_mask"] == 1]
    return float(gaps.max())


def _batch(original: Original, pairs: Sequence[tuple[str, str]]) -> dict[str, NDArray[np.int64]]:
    tokenizer = original.tokenizer
    tokenizer.no_padding()
    tokenizer.enable_truncation(original.manifest.max_tokens)
    if original.head.role is Role.EMBEDDER:
        encodings = [tokenizer.encode(text) for pair in pairs for text in pair]
    else:
        encodings = [tokenizer.encode(*pair) for pair in pairs]
    tensors = padded(encodings, original.manifest.pad_id)
    return {name: tensors[name] for name in original.inputs}


def _unfit(source: Source, cause: str) -> UnavailableError:
    return UnavailableError(
        f"{source.name} cannot be the {source.role} model: {cause}. "
        f"Set {source.role.variable} to another one.",
        "model_unavailable",
    )


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
