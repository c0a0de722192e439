"""Writes a model's graph, tokenizer and manifest into a folder."""

import warnings
from pathlib import Path

import torch
from transformers.utils import logging

from abreast.errors import UnavailableError
from abreast.models.export.original import Original, load_original
from abreast.models.network import padded
from abreast.models.prepared import (
    GRAPH_FILE,
    MANIFEST_FILE,
    TOKENIZER_FILE,
    Manifest,
    Role,
    Source,
)


def export(source: Source, folder: Path) -> Manifest:
    logging.set_verbosity_error()
    warnings.simplefilter("ignore")
    original = _fetch(source)
    original.tokenizer.save(str(folder / TOKENIZER_FILE))
    _trace(original, folder / GRAPH_FILE)
    (folder / MANIFEST_FILE).write_text(original.manifest.model_dump_json(indent=2))
    return original.manifest


def _fetch(source: Source) -> Original:
    try:
        return load_original(source)
    except Exception as error:
        raise UnavailableError(
            f"Cannot load {source.name}: {error}", "model_unavailable"
        ) from error


def _trace(original: Original, path: Path) -> None:
    # Two lengths, so that the traced path is the one that masks padding.
    texts = ["A short text.", "A text that is longer than the first one."]
    tensors = padded([original.tokenizer.encode(text) for text in texts], original.manifest.pad_id)
    free = {0: "batch", 1: "tokens"}
    torch.onnx.export(
        original.head,
        tuple(torch.from_numpy(tensors[name]) for name in original.inputs),
        path,
        input_names=list(original.inputs),
        output_names=["output"],
        dynamic_axes=dict.fromkeys(original.inputs, free)
        | {"output": free if original.head.role is Role.READER else {0: "batch"}},
        opset_version=17,
        dynamo=False,
    )
