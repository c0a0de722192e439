"""Opens a graph in ONNX Runtime. Import that library from here alone."""

import os
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

# The library reads this once, as it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

from onnxruntime import GraphOptimizationLevel, SessionOptions
from onnxruntime import InferenceSession as Session

__all__ = ["Session", "evaluate", "open_session", "save_optimized"]

_WEIGHTS_FILE = "weights.bin"
_SLOWER_FUSED = ["SkipLayerNormFusion"]
"""On a CPU that operator takes four times as long as the two that it replaces."""


def open_session(graph: Path | bytes) -> Session:
    """The graph runs as it is, in the thread that calls it."""
    return Session(graph, _options(), providers=["CPUExecutionProvider"])


def save_optimized(graph: Path, target: Path) -> None:
    """Do once what would be done at every start.

    The weights go in a file beside the graph. It is mapped, not read, so the rows of a vocabulary
    that no text uses take no memory.
    """
    options = _options()
    # The level above this one ties a graph to the processor that it was made on.
    options.graph_optimization_level = GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = str(target)
    options.add_session_config_entry(
        "session.optimized_model_external_initializers_file_name", _WEIGHTS_FILE
    )
    Session(graph, options, providers=["CPUExecutionProvider"], disabled_optimizers=_SLOWER_FUSED)


def evaluate(
    session: Session, tensors: Mapping[str, NDArray[np.int64]]
) -> list[NDArray[np.float32]]:
    """All outputs. The exporter drops the inputs that a model ignores, so these are left out."""
    return list(session.run(None, {put.name: tensors[put.name] for put in session.get_inputs()}))


def _options() -> SessionOptions:
    options = SessionOptions()
    options.graph_optimization_level = GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    # A memory plan is kept for each input shape, and here hardly two inputs have the same one.
    options.enable_mem_pattern = False
    # Errors arrive as exceptions; printing them as well only says them twice.
    options.log_severity_level = 4
    return options
