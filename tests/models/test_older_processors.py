import json
import platform
import shutil
import subprocess
import sys

import numpy as np
import pytest

from whichone.models.graph import ACTIVATED_ZERO, Graph

RUN = """
import json, sys, numpy, onnxruntime
x = numpy.load(sys.argv[2])
print(json.dumps([y.tolist() for y in onnxruntime.InferenceSession(sys.argv[1]).run(None, {"x": x})]))
"""


@pytest.mark.slow
@pytest.mark.skipif(
    platform.machine() != "x86_64" or not shutil.which("qemu-x86_64"), reason="needs qemu-user on x86-64"
)
def test_int8_layers_do_not_saturate_without_vnni(tmp_path):
    # The worst case for 16-bit sums: inputs and weights all near their largest values.
    random = np.random.default_rng(0)
    x, weight = random.uniform(0.95, 1, (1, 8, 256)).astype(np.float32), random.uniform(0.95, 1, (16, 256))
    graph = Graph(tmp_path / "unused.safetensors")
    layer = graph.input("x", np.float32, [1, 8, 256]), weight, np.zeros(16)
    graph.save(tmp_path / "layers.onnx", signed=graph.dense(*layer), activated=graph.dense(*layer, zero=ACTIVATED_ZERO))
    np.save(tmp_path / "x.npy", x)
    command = [sys.executable, "-c", RUN, tmp_path / "layers.onnx", tmp_path / "x.npy"]
    here, haswell = (
        np.array(json.loads(subprocess.check_output(emulator + command)))
        for emulator in ([], ["qemu-x86_64", "-cpu", "Haswell"])
    )
    assert haswell == pytest.approx(here, rel=1e-5)
    assert haswell == pytest.approx(np.array([x @ weight.T] * 2), rel=5e-3)
