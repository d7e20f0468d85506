"""Halves the size of a shipped network."""

import numpy as np
import onnx
from onnx import helper, numpy_helper


def store_in_half_precision(graph: onnx.GraphProto, *, least_size: int = 0) -> None:
    """Store tensors of at least that many values as float16; ONNX Runtime widens them once, on loading."""
    for tensor in graph.initializer:
        values, name = numpy_helper.to_array(tensor), tensor.name
        if values.dtype == np.float32 and values.size >= least_size:
            tensor.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            graph.node.insert(0, helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT))
