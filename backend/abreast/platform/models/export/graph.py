"""Writes a model's graph, tokenizer and manifest into a folder, and checks the result."""

import logging
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from tokenizers import Encoding

from abreast.platform.models.export.original import Original, fetch, first_line, unfit
from abreast.platform.models.export.quantize import CONTRIB, calibrate, quantize
from abreast.platform.models.network import padded
from abreast.platform.models.prepared import (
    GRAPH_FILE,
    MANIFEST_FILE,
    TOKENIZER_FILE,
    ModelManifest,
    ModelSource,
    Precision,
    Role,
)
from abreast.platform.models.runtime import evaluate, open_session, save_optimized

# A faithful export differs from PyTorch by rounding, around 1e-5. More means a wrong trace.
FP32_TOLERANCE = 0.01
# How far int8 may move a vector (1 − cosine), a reranker's logit or a token's mean log probability:
# two to four times what the default models show.
# The other two roles decide what is stated and what is hidden, and int8 moved
# the reader's scores by up to 2 and the entailment logits by up to 0.5, so they stay in fp32.
INT8_TOLERANCE = {Role.EMBEDDER: 0.01, Role.RERANKER: 0.4, Role.CHOOSER: 0.25}
# Rewriting holds the graph in one protobuf message, which ends at 2 GB.
LARGEST_REWRITTEN_PARAMETERS = 400_000_000

OUTPUT_AXES = {Role.READER: {0: "batch", 1: "tokens"}, Role.CHOOSER: {1: "answer_tokens"}}

# Invented text on which an export is tuned, and other text on which it is then checked.
CALIBRATION = [
    ("How did sales change?", "Net sales rose 4.2% to $31,765 million, while margins fell."),
    (
        "May the tenant assign the lease?",
        "The Tenant shall not assign this Lease without the Landlord's prior written consent, "
        "which may not be unreasonably withheld, conditioned or delayed.",
    ),
    ("What is the deductible?", "The annual deductible is $1,500 for one person."),
    ("total assets", "Total assets | 12,400 | 11,950 | (3.1)%\nGoodwill | 2,210 | 2,305 | 4.3%"),
    ("Who signed?", "She flew to Lisbon on 3 March 2019 and never came back."),
    ("Where is the building?", "RISK FACTORS\nWe depend on a small number of suppliers."),
]
CHECK = [
    ("What is the cap rate?", "At the asking price of $19.4M, the cap rate is 6.2%."),
    ("Which law governs?", "This Agreement is governed by the laws of the State of Delaware."),
    ("How long is the term?", "Parking is free for visitors."),
    ("occupancy", "Units | 148\nOccupancy | 94.5%\nYear built | 1987"),
    (
        "When can the supplier terminate?",
        "Either party may end this contract on ninety (90) days' notice. The Supplier may also "
        "end it at once if an invoice is more than 45 days overdue. Fees already paid are not "
        "refunded, and sections 7, 9 and 12 remain in force afterwards.",
    ),
]

Tensors = dict[str, NDArray[np.int64]]


def export(source: ModelSource, folder: Path) -> ModelManifest:
    """Keeps the fastest graph whose results hold."""
    # Tracing warns about every branch it takes. The comparison with the original is what counts.
    warnings.simplefilter("ignore")
    logging.getLogger("transformers").setLevel(logging.ERROR)
    original = fetch(source)
    original.tokenizer.save(str(folder / TOKENIZER_FILE))
    with TemporaryDirectory(dir=folder) as drafts:
        traced = Path(drafts) / GRAPH_FILE
        try:
            _trace(original, traced)
        except RuntimeError as error:
            raise unfit(source, f"it cannot be exported to ONNX ({first_line(error)})") from error
        for graph, precision, tolerance in _fastest_first(original, traced):
            save_optimized(graph, folder / GRAPH_FILE)
            if _deviation(original, folder / GRAPH_FILE) <= tolerance:
                manifest = original.manifest.model_copy(update={"precision": precision})
                (folder / MANIFEST_FILE).write_text(manifest.model_dump_json(indent=2), "utf-8")
                return manifest
    raise unfit(source, "its ONNX export gives other results than the original")


def _trace(original: Original, graph: Path) -> None:
    free = {0: "batch", 1: "tokens"}
    torch.onnx.export(
        original.head,
        tuple(map(torch.from_numpy, _batch(original, CALIBRATION).values())),
        graph,
        input_names=list(original.inputs),
        output_names=["output"],
        dynamic_axes=dict.fromkeys(original.inputs, free)
        | {"output": OUTPUT_AXES.get(original.head.role, {0: "batch"})},
        opset_version=17,
        dynamo=False,
    )


def _fastest_first(original: Original, traced: Path) -> Iterator[tuple[Path, Precision, float]]:
    """Graphs to try, each with how far its results may be from the original's."""
    tolerance = INT8_TOLERANCE.get(original.head.role)
    parameters = sum(weights.numel() for weights in original.head.parameters())
    if tolerance is not None and parameters <= LARGEST_REWRITTEN_PARAMETERS:
        model = onnx.load(traced)
        model.opset_import.append(onnx.helper.make_opsetid(CONTRIB, 1))
        # First, since the batch is padded and fusing drops the mask.
        smoothing = calibrate(model, _batch(original, CALIBRATION))
        if original.head.role is not Role.CHOOSER:  # Its positions are in the mask.
            model = _fuse_attention(model, original)
        quantize(model, smoothing)
        onnx.save(model, int8 := traced.with_stem("int8"))
        yield int8, "int8", tolerance
    yield traced, "fp32", FP32_TOLERANCE


def _fuse_attention(model: onnx.ModelProto, original: Original) -> onnx.ModelProto:
    """One operator for each plain self-attention. The mask goes, so no input may be padded."""
    # Imported late, when `runtime` has switched the library's telemetry off.
    from onnxruntime.transformers.fusion_options import FusionOptions
    from onnxruntime.transformers.optimizer import optimize_model

    options = FusionOptions("bert")
    options.disable_attention_mask()
    # The weights and biases stay outside that operator, where `quantize` finds them.
    options.use_multi_head_attention = options.disable_multi_head_attention_bias = True
    # With these and the mask, the default models took 9% longer.
    options.enable_embed_layer_norm = options.enable_gelu = options.enable_bias_gelu = False
    options.enable_skip_layer_norm = options.enable_bias_skip_layer_norm = False
    heads, width = original.size("num_attention_heads"), original.size("hidden_size")
    fused = optimize_model(model, "bert", heads, width, options, opt_level=0)
    fused.topological_sort()
    return cast(onnx.ModelProto, fused.model)


def _deviation(original: Original, graph: Path) -> float:
    session, worst = open_session(graph), []
    batch = _batch(original, CHECK)
    with torch.no_grad():
        outputs = original.head(*map(torch.from_numpy, batch.values())).numpy()
    for row, length in enumerate(batch["attention_mask"].sum(axis=1)):
        alone = {name: tensor[row : row + 1, :length] for name, tensor in batch.items()}
        actual = evaluate(session, alone)[0][0]
        if original.head.role is Role.EMBEDDER:
            worst.append(1 - outputs[row] @ actual)
        elif original.head.role is Role.CHOOSER:
            worst.append(np.abs(outputs[row] - actual).mean())
        else:
            worst.append(np.abs(outputs[row][: len(actual)] - actual).max())
    return float(np.max(worst))


def _batch(original: Original, pairs: Sequence[tuple[str, str]]) -> Tensors:
    tokenizer = original.tokenizer
    tokenizer.no_padding()
    tokenizer.enable_truncation(original.manifest.max_tokens)
    if original.head.role is Role.EMBEDDER:
        encodings = [tokenizer.encode(text) for pair in pairs for text in pair]
    elif original.head.role is Role.CHOOSER:
        questions, texts = zip(*pairs, strict=True)
        parts = [f"{' '.join(texts)} Q: {questions[0]} A:", *texts[:3]]
        encodings = [Encoding.merge(tokenizer.encode_batch(parts))]
    else:
        encodings = [tokenizer.encode(*pair) for pair in pairs]
    tensors = padded(encodings, original.manifest.pad_id)
    return {name: tensors[name] for name in original.inputs}
