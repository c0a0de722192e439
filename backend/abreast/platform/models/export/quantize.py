"""Rewrites a graph's weight multiplications in int8.

With ONNX Runtime's `quantize_dynamic`, one large channel coarsens all the others. Here large
channels are first evened out against the weights, as in SmoothQuant (Xiao et al., 2023). On 60
passages that tool was 4 to 5% faster, but moved the default embedder's vectors by up to 0.017
(1 − cosine) against 0.007 here, and the reranker's logits by up to 0.41 against 0.21.

All of an input shares one scale, so a graph must be given one text at a time.
"""

from collections import Counter
from collections.abc import Mapping
from itertools import permutations
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import numpy_helper

from abreast.platform.models.network import Floats
from abreast.platform.models.runtime import evaluate, open_session

# x86 CPUs without VNNI add two products in 16 bits. 2 × 255 × 63 fits; 2 × 255 × 127 saturates.
LARGEST_WEIGHT = 63
# Narrower matrices are output layers: they cost nothing, and their error is the result's error.
NARROWEST = 32
CONTRIB = "com.microsoft"


def calibrate(model: onnx.ModelProto, batch: Mapping[str, NDArray[np.int64]]) -> dict[str, Floats]:
    """For each value that is multiplied by weights, what to divide its channels by.

    That is the root of a channel's peak in the batch, so the weights take half the range.
    """
    weights, outputs = _weights(model.graph), model.graph.output
    products = (node for node in model.graph.node if _is_product(node, weights))
    activations = list(dict.fromkeys(node.input[0] for node in products))
    count = len(outputs)
    outputs.extend(map(onnx.helper.make_empty_tensor_value_info, activations))
    values = evaluate(open_session(model.SerializeToString()), batch)[count:]
    del outputs[count:]
    peaks = (np.abs(value).reshape(-1, value.shape[-1]).max(axis=0) for value in values)
    # A channel that is quiet in the sample may not be in other text, so none is amplified.
    factors = (np.sqrt(np.maximum(peak, np.median(peak) + 1e-6)) for peak in peaks)
    return dict(zip(activations, factors, strict=True))


def quantize(model: onnx.ModelProto, smoothing: Mapping[str, Floats]) -> None:
    """Change the model in place. `smoothing` is what `calibrate` gave."""
    graph, weights = model.graph, _weights(model.graph)

    def is_wanted(node: onnx.NodeProto) -> bool:
        return _is_product(node, weights) and node.input[0] in smoothing

    builder, additions = _Builder(), _bias_additions(graph)
    absorbed = set()
    for node in graph.node:
        if is_wanted(node):
            matrix = numpy_helper.to_array(weights[node.input[1]])
            bias, output = additions.get(node.output[0], ("", node.output[0]))
            builder.multiply(node.input[0], matrix, smoothing[node.input[0]], bias, output)
            absorbed.add(output)
        elif absorbed.isdisjoint(node.output):
            builder.nodes.append(node)
    unused = {node.input[1] for node in graph.node if is_wanted(node)}
    unused -= {name for node in builder.nodes for name in node.input}
    kept = [tensor for tensor in graph.initializer if tensor.name not in unused]
    graph.CopyFrom(
        onnx.helper.make_graph(
            builder.nodes, graph.name, graph.input, graph.output, kept + builder.constants
        )
    )


def _weights(graph: onnx.GraphProto) -> dict[str, onnx.TensorProto]:
    return {
        tensor.name: tensor
        for tensor in graph.initializer
        if len(tensor.dims) == 2 and tensor.dims[1] >= NARROWEST
    }


def _is_product(node: onnx.NodeProto, weights: Mapping[str, onnx.TensorProto]) -> bool:
    return node.op_type == "MatMul" and node.input[1] in weights


def _bias_additions(graph: onnx.GraphProto) -> dict[str, tuple[str, str]]:
    """For each value that only has a bias added to it, that bias and the sum."""
    biases = {tensor.name for tensor in graph.initializer if len(tensor.dims) == 1}
    uses = Counter(name for node in graph.node for name in node.input)
    return {
        value: (bias, node.output[0])
        for node in graph.node
        if node.op_type == "Add"
        for bias, value in permutations(node.input)
        if bias in biases and uses[value] == 1
    }


class _Builder:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []
        self._smoothed: set[str] = set()

    def multiply(
        self, activation: str, matrix: Floats, smoothing: Floats, bias: str, output: str
    ) -> None:
        smooth = f"{activation}/smooth"
        if smooth not in self._smoothed:
            self._smoothed.add(smooth)
            factors = self._constant(1 / smoothing)
            self.nodes.append(onnx.helper.make_node("Mul", [activation, factors], [smooth]))
        matrix = matrix * smoothing[:, None]
        scales = np.maximum(np.abs(matrix).max(axis=0), 1e-12) / LARGEST_WEIGHT
        integers = self._constant(np.rint(matrix / scales).astype(np.int8))
        inputs = [smooth, integers, self._constant(scales), "", bias]
        self.nodes.append(
            onnx.helper.make_node("DynamicQuantizeMatMul", inputs, [output], domain=CONTRIB)
        )

    def _constant(self, value: NDArray[Any]) -> str:
        name = f"int8/constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(value, name))
        return name
