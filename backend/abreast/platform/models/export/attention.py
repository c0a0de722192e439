"""Replaces each plain self-attention in a graph by ONNX Runtime's one operator for it."""

import onnx
from onnx import numpy_helper

from abreast.platform.models.export.quantize import CONTRIB


def fuse_attention(model: onnx.ModelProto, heads: int) -> None:
    """Change the model in place. The mask goes, so the graph must be given no padding.

    An attention of another form, such as one with relative positions, is left as it is.
    """
    graph = model.graph
    makers = {output: node for node in graph.node for output in node.output}

    def behind(value: str, *operators: str) -> onnx.NodeProto | None:
        """Follow first inputs back through exactly these operators, and give the last."""
        node = None
        for operator in operators:
            node = makers.get(node.input[0] if node else value)
            if not node or node.op_type != operator:
                return None
        return node

    for last in graph.node:
        mixing = behind(last.output[0], "Reshape", "Transpose", "MatMul")
        scaling = mixing and behind(mixing.input[0], "Softmax", "Add", "Mul")
        scores = scaling and behind(scaling.input[0], "MatMul")
        if not (mixing and scaling and scores and (scale := behind(scaling.input[1], "Constant"))):
            continue
        splits = [behind(v, "Transpose", "Reshape") for v in (*scores.input, mixing.input[1])]
        if all(splits):
            fused = onnx.helper.make_node(
                "MultiHeadAttention",
                [split.input[0] for split in splits if split],
                list(last.output),
                domain=CONTRIB,
                num_heads=heads,
                scale=float(numpy_helper.to_array(scale.attribute[0].t)),
            )
            last.CopyFrom(fused)
    _drop_unused(graph)


def _drop_unused(graph: onnx.GraphProto) -> None:
    needed = {output.name for output in graph.output}
    for position in reversed(range(len(graph.node))):
        if needed.isdisjoint(graph.node[position].output):
            del graph.node[position]
        else:
            needed.update(graph.node[position].input)
