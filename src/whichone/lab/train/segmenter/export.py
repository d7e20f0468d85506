"""Writes a trained network as ONNX."""

import copy
from pathlib import Path
from typing import cast

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import nn

from whichone.files import replacing


def export(network: nn.Module, path: Path, *, planes: int) -> None:
    """The graph takes one image of any size that its levels can halve."""
    network = copy.deepcopy(network).to(memory_format=torch.contiguous_format).eval()  # type: ignore[call-overload]
    sides = {2: torch.export.Dim.DYNAMIC, 3: torch.export.Dim.DYNAMIC}
    program = torch.onnx.export(
        network,
        (torch.zeros(1, planes, 64, 96),),
        input_names=["planes"],
        dynamic_shapes=(sides,),
        opset_version=18,
        verbose=False,
    )
    model = cast(torch.onnx.ONNXProgram, program).model_proto
    _halve_kernels(model.graph)
    # The exporter notes on every node the source line and path that it came from.
    for entry in (model.graph, *model.graph.node, *model.graph.initializer, *model.graph.input, *model.graph.output):
        del entry.metadata_props[:]
    del model.graph.value_info[:]
    with replacing(path) as partial:
        onnx.save(model, partial)


def _halve_kernels(graph: onnx.GraphProto) -> None:
    """Store large tensors as float16; ONNX Runtime widens them once, on loading."""
    for tensor in graph.initializer:
        values, name = numpy_helper.to_array(tensor), tensor.name
        if values.dtype == np.float32 and values.size > 2000:
            tensor.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            graph.node.insert(0, helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT))
