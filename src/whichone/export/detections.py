"""To and from `supervision.Detections`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from whichone.base.errors import SetupError
from whichone.perception.objects import SceneObject

if TYPE_CHECKING:
    from supervision import Detections


def to_detections(objects: Sequence[SceneObject], confidences: Sequence[float] | None = None) -> "Detections":
    """Ids become `tracker_id`, and the 3D fields go in `data`, as NaN where there is no depth.

    Without `confidences`, each object's objectness serves.

    Raises SetupError if supervision is not installed.
    """
    try:
        from supervision import Detections
    except ModuleNotFoundError:
        raise SetupError("this needs supervision; run: pip install supervision") from None
    if not objects:
        return Detections.empty()
    return Detections(
        xyxy=np.array([thing.box for thing in objects], np.float32),
        mask=np.stack([thing.mask for thing in objects]),
        confidence=np.array(
            [thing.objectness for thing in objects] if confidences is None else confidences, np.float32
        ),
        class_id=np.zeros(len(objects), int),  # supervision's annotators colour by class, and fail without one
        tracker_id=np.array([thing.id for thing in objects]),
        data={
            name: np.array([getattr(thing, name) or (np.nan,) * length for thing in objects])
            for name, length in (("position_m", 3), ("size_m", 3), ("orientation_xyzw", 4))
        },
    )


def from_detections(detections: "Detections") -> dict[str, Any]:
    """The keyword for `Grounder.look`: the masks where there are any, else the boxes. Objects keep this order."""
    if detections.mask is None:
        return {"boxes": list(detections.xyxy)}
    return {"masks": [np.asarray(mask, bool) for mask in detections.mask]}
