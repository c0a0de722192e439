"""Opens a graph in ONNX Runtime. Import that library from here alone."""

import os
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

# The library reads this once, as it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

from onnxruntime import InferenceSession as Session
from onnxruntime import SessionOptions

__all__ = ["Session", "evaluate", "open_session"]


def open_session(graph: Path | bytes) -> Session:
    options = SessionOptions()
    # Four models share the cores: one that spins while idle takes them from the one at work.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # A memory plan is kept for each input shape, and here hardly two batches have the same one.
    options.enable_mem_pattern = False
    # Errors arrive as exceptions; printing them as well only says them twice.
    options.log_severity_level = 4
    return Session(graph, options, providers=["CPUExecutionProvider"])


def evaluate(
    session: Session, tensors: Mapping[str, NDArray[np.int64]]
) -> list[NDArray[np.float32]]:
    """All outputs. The exporter drops the inputs that a model ignores, so these are left out."""
    return list(session.run(None, {put.name: tensors[put.name] for put in session.get_inputs()}))
