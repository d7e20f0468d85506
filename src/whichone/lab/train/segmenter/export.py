"""Writes a trained network as ONNX."""

import copy
from pathlib import Path
from typing import cast

import onnx
import torch
from torch import nn

from whichone.base.files import replacing
from whichone.lab.train.half_precision import store_in_half_precision


def export(network: nn.Module, path: Path, *, planes: int) -> None:
    """The graph takes one image of any size that its levels can halve."""
    network = copy.deepcopy(network).to(memory_format=torch.contiguous_format).eval()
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
    store_in_half_precision(model.graph, least_size=2001)
    # The exporter notes on every node the source line and path that it came from.
    for entry in (model.graph, *model.graph.node, *model.graph.initializer, *model.graph.input, *model.graph.output):
        del entry.metadata_props[:]
    del model.graph.value_info[:]
    with replacing(path) as partial:
        onnx.save(model, partial)
