"""The graphs for other devices, and what the int8 ones promise."""

import numpy as np
import onnx
import onnxruntime
import pytest

from whichone import Frame, SetupError
from whichone.models import Models
from whichone.models.graph import Graph
from whichone.models.owlvit import OwlViT
from whichone.models.siglip import SigLIP
from whichone.models.store import SHIPPED_WEIGHTS

RGB = Frame.sample().rgb
CROPS = [RGB[top : top + 96, left : left + 96] for top, left in ((251, 60), (150, 260), (250, 400))]


def test_a_batch_changes_no_embedding(models):
    encoder = models.get(SigLIP)
    assert encoder.embed_images(CROPS)[1] == pytest.approx(encoder.embed_images(CROPS[1:2])[0], abs=1e-5)


def test_a_huge_token_costs_the_others_no_precision(models, tmp_path):
    random = np.random.default_rng(0)
    x, weight = random.normal(size=(1, 3, 256)) * [[1], [1000], [0]], random.normal(size=(16, 256))
    graph = Graph(tmp_path / "unused.safetensors")
    graph.save(tmp_path / "layer.onnx", y=graph.dense(graph.input("x", np.float32, [1, 3, 256]), weight, np.ones(16)))
    (y,) = models.open(tmp_path / "layer.onnx").run(None, {"x": x.astype(np.float32)})
    exact = x @ weight.T + 1
    assert (np.linalg.norm(y - exact, axis=2) < 0.03 * np.linalg.norm(exact, axis=2)).all()


@pytest.mark.skipif("AzureExecutionProvider" not in onnxruntime.get_available_providers(), reason="needs that provider")
@pytest.mark.skipif(onnxruntime.__version__.startswith("1.23"), reason="it does not tell where the work runs")
def test_a_provider_that_takes_none_of_the_work_is_an_error():
    # This one loads, but has no kernel for any network.
    with pytest.raises(SetupError, match=r"did not take segmenter\.onnx"):
        Models(device="azure").open(SHIPPED_WEIGHTS / "segmenter.onnx")


@pytest.mark.slow
def test_the_float_graphs_have_no_int8_kernel_and_agree_with_the_int8_ones(models, tmp_path):
    floats = Models()
    floats.int8, floats.cache = False, tmp_path
    for ours, theirs in zip(
        models.get(SigLIP).embed_images(CROPS), floats.get(SigLIP).embed_images(CROPS), strict=True
    ):
        assert ours @ theirs > 0.99
    text = "a photo of a torx bit"
    assert models.get(SigLIP).embed_text(text) @ floats.get(SigLIP).embed_text(text) > 0.995
    detectors = models.get(OwlViT), floats.get(OwlViT)
    ours, theirs = (one.detect(RGB).logits(one.embed(["mug", "banana"])) for one in detectors)
    assert np.abs(ours - theirs)[theirs > -3].mean() < 0.2
    graphs = [onnx.load(path, load_external_data=False).graph for path in tmp_path.glob("*/*.onnx")]
    assert len(graphs) == 5
    assert not [node.op_type for graph in graphs for node in graph.node if "Integer" in node.op_type]
