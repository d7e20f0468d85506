"""The entry point: loads the models once, and turns frames into scenes."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from whichone.appearance import Appearance, Sight
from whichone.errors import InputError
from whichone.frames import Frame
from whichone.language import Parser
from whichone.models import Models
from whichone.perception import Perceiver, View
from whichone.reasoning import WRONG_PICK_COST, Layout, Reasoner, check_wrong_pick_cost
from whichone.scene import Scene
from whichone.streams import Watch

if TYPE_CHECKING:
    from supervision import Detections


class Grounder:
    """One instance serves any number of frames and threads.

    The first one ever made downloads and prepares the pretrained models; later ones need no network.

    Args:
        wrong_pick_cost: how many questions a wrong pick is worth; the higher, the more readily it asks.
        device: an ONNX Runtime provider, such as "cuda".
        weights: a folder written by `whichone train`, whose files replace the shipped ones.
        pretrained: a folder with copies of the Hub's repositories, such as `google/siglip-base-patch16-224/`.
    """

    def __init__(
        self,
        *,
        wrong_pick_cost: float = WRONG_PICK_COST,
        device: str = "cpu",
        weights: str | Path | None = None,
        pretrained: str | Path | None = None,
    ) -> None:
        self.wrong_pick_cost = check_wrong_pick_cost(wrong_pick_cost)
        self.models = Models(device=device, weights=weights, pretrained=pretrained)
        self.perceiver = Perceiver(self.models)
        self.appearance = Appearance(self.models)
        self.parser = Parser(self.models)
        self.reasoner = Reasoner(self.models)

    def look(
        self,
        frame: Frame,
        *,
        boxes: Iterable[ArrayLike] | None = None,
        masks: Iterable[ArrayLike] | None = None,
        detections: "Detections | None" = None,
        workspace: ArrayLike | None = None,
        speaker: str = "camera",
        robot: str = "camera",
    ) -> Scene:
        """Find the objects in a frame.

        Args:
            boxes, masks, detections: from your own detector; they become the objects, in their order.
            workspace: ((x_min, y_min, z_min), (x_max, y_max, z_max)) in metres, in the base frame if the frame has
                `camera_to_base` and else in the optical frame. Objects outside it are left out.
            speaker, robot: where each stands: "camera", "opposite", "left" or "right".
        """
        if not isinstance(frame, Frame):
            raise InputError(
                f"look() needs a Frame, not {type(frame).__name__}; use Frame.load(path) or Frame(rgb=array)"
            )
        given = {"boxes": boxes, "masks": masks}
        if detections is not None:
            from whichone.export import from_detections

            if boxes is not None or masks is not None:
                raise InputError("detections were given with boxes or masks; pass only one of them")
            given = from_detections(detections)
        return self.scene_of(self.perceiver.look(frame, **given, workspace=workspace), speaker=speaker, robot=robot)

    def watch(self, *, workspace: ArrayLike | None = None, speaker: str = "camera", robot: str = "camera") -> Watch:
        """For the successive frames of one camera: ids stay the same, and only what changed is looked at again."""
        return Watch(self, workspace=workspace, speaker=speaker, robot=robot)

    def scene_of(
        self, view: View, *, carried: Mapping[int, Sight] | None = None, speaker: str = "camera", robot: str = "camera"
    ) -> Scene:
        """The scene of objects that are already found; `carried` saves embedding those seen in an earlier frame."""
        layout = Layout.from_view(view, speaker=speaker, robot=robot)
        evidence = self.appearance.evidence(view, carried)
        return Scene(view, layout, evidence, self.parser, self.reasoner, self.wrong_pick_cost)
