import numpy as np
import pytest
import torch

from whichone import Frame, InputError
from whichone.lab.train.adapter import train
from whichone.lab.train.adapter.student import Student
from whichone.models import Models, siglip
from whichone.models.adapter import ADAPTER_FILE, POSITION_SHIFTS, load_adapter, save_adapter
from whichone.models.siglip_graphs import prepare_low_res


def test_quick_run_writes_an_adapter_of_the_shipped_shape(models, tmp_path):
    figures = train(tmp_path, quick=True)
    assert [path.name for path in tmp_path.iterdir()] == [ADAPTER_FILE]
    made, shipped = (load_adapter(path) for path in (tmp_path / ADAPTER_FILE, models.trained_file(ADAPTER_FILE)))
    assert {name: one.shape for name, one in made.items()} == {name: one.shape for name, one in shipped.items()}
    assert figures["cosine"] >= figures["cosine before"] > 0.6


@torch.no_grad()
def test_the_graph_computes_what_the_student_was_trained_to(models, tmp_path):
    torch.manual_seed(0)
    student, picture = Student(models), Frame.sample().rgb[150:246, 260:356].copy()
    plain = student(torch.from_numpy(picture)[None])[0].numpy()
    for name, values in student.learned().items():
        values += 0 if name.endswith("down") else 0.04 * torch.randn_like(values)
    save_adapter({name: values.numpy() for name, values in student.learned().items()}, tmp_path / ADAPTER_FILE)
    prepare_low_res(
        models.source(siglip.CHECKPOINT),
        tmp_path,
        load_adapter(tmp_path / ADAPTER_FILE),
        siglip.position_blend(siglip.LOW_RES_GRID),
        int8=True,
    )
    [[ours]] = models.open(tmp_path / "glance.onnx").run(None, {"patches": siglip.patches_of(picture)[None]})
    theirs = student(torch.from_numpy(picture)[None])[0].numpy()
    assert np.linalg.norm(siglip.unit(ours) - theirs) < 0.5 * np.linalg.norm(plain - theirs)


@pytest.mark.parametrize("content", [b"", b"PK\x03\x04 cut short", b"no archive"])
def test_a_damaged_adapter_is_refused_with_the_remedy(tmp_path, content):
    (tmp_path / ADAPTER_FILE).write_bytes(content)
    with pytest.raises(InputError, match="train adapter"):
        Models(weights=tmp_path).get(siglip.SigLIP)


def test_an_adapter_of_another_encoder_is_refused_with_the_remedy(tmp_path):
    save_adapter({POSITION_SHIFTS: np.zeros((64, 768), np.float32)}, tmp_path / ADAPTER_FILE)
    with pytest.raises(InputError, match="train adapter"):
        Models(weights=tmp_path).get(siglip.SigLIP)


def test_the_small_position_table_is_an_antialiased_resize():
    table = torch.randn(1, 3, 14, 14, generator=torch.Generator().manual_seed(0))
    theirs = torch.nn.functional.interpolate(table, size=6, mode="bilinear", antialias=True)
    assert np.allclose(siglip.position_blend(6) @ table.reshape(3, -1).T.numpy(), theirs.reshape(3, -1).T, atol=1e-5)
