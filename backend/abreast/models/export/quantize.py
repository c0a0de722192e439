"""Rewrites a graph's weight multiplications in int8.

ONNX Runtime's `quantize_dynamic` scales a whole batch by one number, so a text's result depends on
its batch mates, and one large channel coarsens all the others. Here each token has its own scale,
and large channels are first evened out against the weights, as in SmoothQuant (Xiao et al., 2023).
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import numpy_helper

from abreast.models.network import Floats
from abreast.models.runtime import evaluate, open_session

# x86 CPUs without VNNI add two products in 16 bits. 2 × 255 × 63 fits; 2 × 255 × 127 saturates.
LARGEST_WEIGHT = 63
# Narrower matrices are output layers: they cost nothing, and their error is the result's error.
NARROWEST = 32
CONTRIB = "com.microsoft"


def quantize(model: onnx.ModelProto, calibration: Mapping[str, NDArray[np.int64]]) -> None:
    """Change the model in place. The calibration batch shows which channels are large."""
    graph = model.graph
    weights = {
        tensor.name: tensor
        for tensor in graph.initializer
        if len(tensor.dims) == 2 and tensor.dims[1] >= NARROWEST
    }

    def is_wanted(node: onnx.NodeProto) -> bool:
        return node.op_type == "MatMul" and node.input[1] in weights

    activations = list(dict.fromkeys(node.input[0] for node in graph.node if is_wanted(node)))
    smoothing = _smoothing(model, activations, calibration)
    builder = _Builder()
    for node in graph.node:
        if is_wanted(node):
            matrix = numpy_helper.to_array(weights[node.input[1]])
            builder.multiply(node.input[0], matrix, smoothing[node.input[0]], node.output[0])
        else:
            builder.nodes.append(node)
    unused = {node.input[1] for node in graph.node if is_wanted(node)}
    unused -= {name for node in builder.nodes for name in node.input}
    kept = [tensor for tensor in graph.initializer if tensor.name not in unused]
    graph.CopyFrom(
        onnx.helper.make_graph(
            builder.nodes, graph.name, graph.input, graph.output, kept + builder.constants
        )
    )
    model.opset_import.append(onnx.helper.make_opsetid(CONTRIB, 1))


def _smoothing(
    model: onnx.ModelProto, activations: list[str], calibration: Mapping[str, NDArray[np.int64]]
) -> dict[str, Floats]:
    """What to divide each channel by: the root of its peak, so the weights take half the range."""
    outputs = model.graph.output
    count = len(outputs)
    outputs.extend(map(onnx.helper.make_empty_tensor_value_info, activations))
    values = evaluate(open_session(model.SerializeToString()), calibration)[count:]
    del outputs[count:]
    peaks = (np.abs(value).reshape(-1, value.shape[-1]).max(axis=0) for value in values)
    # A channel that is quiet in the sample may not be in other text, so none is amplified.
    factors = (np.sqrt(np.maximum(peak, np.median(peak) + 1e-6)) for peak in peaks)
    return dict(zip(activations, factors, strict=True))


class _Builder:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []
        self._quantized: dict[str, tuple[str, str]] = {}
        self._step = self._constant(np.float32(1 / 127))
        self._zero = self._constant(np.uint8(128))
        self._tiny = self._constant(np.float32(1e-12))

    def multiply(self, activation: str, matrix: Floats, smoothing: Floats, output: str) -> None:
        if activation not in self._quantized:
            self._quantized[activation] = self._quantize_tokens(activation, smoothing)
        tokens, token_scales = self._quantized[activation]
        matrix = matrix * smoothing[:, None]
        scales = np.maximum(np.abs(matrix).max(axis=0), 1e-12) / LARGEST_WEIGHT
        integers = self._constant(np.rint(matrix / scales).astype(np.int8))
        inputs = (tokens, integers, self._step, self._constant(scales), self._zero)
        product = self._node("MatMulIntegerToFloat", *inputs, domain=CONTRIB)
        self.nodes.append(onnx.helper.make_node("Mul", [product, token_scales], [output]))

    def _quantize_tokens(self, activation: str, smoothing: Floats) -> tuple[str, str]:
        smooth = self._node("Mul", activation, self._constant(1 / smoothing))
        peaks = self._node("ReduceMax", self._node("Abs", smooth), axes=[-1])
        scales = self._node("Max", peaks, self._tiny)
        unit = self._node("Div", smooth, scales)
        return self._node("QuantizeLinear", unit, self._step, self._zero), scales

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"int8/value{len(self.nodes)}"
        self.nodes.append(onnx.helper.make_node(operator, inputs, [output], **attributes))
        return output

    def _constant(self, value: np.generic | NDArray[Any]) -> str:
        name = f"int8/constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name
