import json

import numpy as np
import pytest
from PIL import Image

from whichone.base.errors import InputError
from whichone.lab.evaluation.segmentation import overlap_scores, score_segmentation
from whichone.perception import SceneObject

TRUTH = np.array([[1, 1, 1, 1, 2, 2, 0, 0]] * 8, np.uint8)


@pytest.mark.parametrize(
    ("masks", "expected"),
    [
        ([TRUTH == 2, TRUTH == 1], (1, 1)),
        ([], (0, 0)),
        ([TRUTH > 0], (2 * 4 / (6 + 6), 0.5)),
        ([TRUTH == 1, TRUTH == 2, TRUTH == 0], (2 * 6 / (8 + 6), 1)),
        ([TRUTH == 1, TRUTH == 1], (2 * 4 / (8 + 6), 0.5)),
    ],
    ids=["perfect", "nothing", "merged", "false object", "one object twice"],
)
def test_overlap_scores_match_a_count_by_hand(masks, expected):
    assert overlap_scores(masks, TRUTH) == pytest.approx(expected)


def test_figures_are_grouped_by_source_and_empty_tables_are_counted_apart(tmp_path):
    both = [{"id": 1, "box": [0, 0, 4, 8]}, {"id": 2, "box": [4, 0, 6, 8]}]
    for name, objects, instances in [("a-0", both, TRUTH), ("a-1", [], 0 * TRUTH), ("b-0", both[:1], None)]:
        (tmp_path / name).mkdir()
        Image.new("RGB", (8, 8)).save(tmp_path / name / "color.png")
        (tmp_path / name / "objects.json").write_text(json.dumps(objects))
        if instances is not None:
            Image.fromarray(instances).save(tmp_path / name / "instances.png")

    figures = score_segmentation(tmp_path, lambda _: [SceneObject(0, (0, 0, 4, 8), np.ones((8, 4), bool), (8, 8))])

    assert list(figures) == ["overall", "6+ objects", "a", "b"]
    assert figures["overall"] == pytest.approx(
        {
            "frames": 3,
            "frames_with_masks": 1,
            "overlap_f": 80,
            "percent_75": 50,
            "box_recall": 200 / 3,
            "unmatched_objects_per_frame": 1 / 3,
            "objects_on_empty_tables": 1,
        }
    )
    assert figures["b"]["overlap_f"] is None


def test_folder_without_scenes_is_refused(tmp_path):
    with pytest.raises(InputError, match="no scene folder"):
        score_segmentation(tmp_path, lambda _: [])
