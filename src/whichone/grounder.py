"""The entry point: loads the models once, and turns frames into scenes."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from whichone.appearance import Appearance, Sight
from whichone.appearance.teachings import Teachings
from whichone.dialogue.learning import teachable
from whichone.errors import InputError
from whichone.frames import Frame
from whichone.language import Parser
from whichone.memory import Kind, Memory, Word
from whichone.memory.words import checked_text
from whichone.models import Models
from whichone.paper.preset import NO_TEACHING, PaperParts, PaperScene
from whichone.perception import Perceiver, View
from whichone.reasoning import WRONG_PICK_COST, Layout, Reasoner, check_wrong_pick_cost
from whichone.scene import Scene
from whichone.streams import Watch
from whichone.teaching import Shown, remember_origins, showings_of

if TYPE_CHECKING:
    from supervision import Detections

PRESETS = ("default", "paper")


class Grounder:
    """One instance serves any number of frames and threads.

    The first one ever made downloads and prepares the pretrained models; later ones need no network.

    Args:
        preset: "paper" is the small model of Tziafas and Kasaei; it needs `weights` from `whichone train paper`.
        memory: an SQLite file that keeps what is taught, made at the first lesson. Without it nothing is kept on disk.
        pointing: whether the person can see what the robot points at or highlights, so that it may ask "this one?".
        wrong_pick_cost: how many questions a wrong pick is worth; the higher, the more readily it asks.
        device: an ONNX Runtime provider, such as "cuda".
        weights: a folder written by `whichone train`, whose files replace the shipped ones; it must hold at least one.
        pretrained: a folder with copies of the Hub's repositories, such as `google/siglip-base-patch16-224/`.
    """

    def __init__(
        self,
        *,
        preset: str = "default",
        memory: str | Path | None = None,
        pointing: bool = True,
        wrong_pick_cost: float = WRONG_PICK_COST,
        device: str = "cpu",
        weights: str | Path | None = None,
        pretrained: str | Path | None = None,
    ) -> None:
        if preset not in PRESETS:
            raise InputError(f"preset is {preset!r}; choose one of {', '.join(PRESETS)}")
        if preset == "paper" and memory is not None:
            raise InputError(f"leave out the memory: {NO_TEACHING}")
        self.wrong_pick_cost = check_wrong_pick_cost(wrong_pick_cost)
        self.pointing = pointing
        self.memory = Memory(memory)
        self.models = Models(device=device, weights=weights, pretrained=pretrained, for_paper=preset == "paper")
        self.perceiver = Perceiver(self.models)
        self._paper = PaperParts(self.models) if preset == "paper" else None
        self.appearance = self._paper.appearance if self._paper else Appearance(self.models)
        self.parser = self._paper.parser if self._paper else Parser(self.models)
        self.reasoner = Reasoner(self.models)
        self.teachings = Teachings(self.memory, self.appearance)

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

    def teach(self, shown: Shown | Iterable[Shown], words: str, *, attribute: bool = False) -> Word:
        """Learn a name at once. Teaching it again adds views; `memory.words()` lists and `memory.forget` removes.

        Args:
            shown: an object of a scene, a photo that it fills (a Frame or a path), or several views of it.
            attribute: the words are an adjective, and `shown` holds objects that it is true of.
        """
        self._check_teachable()
        word = Word(teachable(words, self.parser), Kind.ATTRIBUTE if attribute else Kind.NAME)
        return self.teachings.learn(word, showings_of(shown, self.perceiver, self.appearance))

    def teach_synonym(self, words: str, *, means: str) -> Word:
        """Learn another way to say a noun, an adjective or a taught name. Teaching it again changes its meaning.

        Raises:
            InputError: the words are a command or an answer, or `means` leads back to them.
        """
        self._check_teachable()
        return self.teachings.learn(Word(teachable(words, self.parser), Kind.SYNONYM, checked_text(means)))

    def scene_of(
        self, view: View, *, carried: Mapping[int, Sight] | None = None, speaker: str = "camera", robot: str = "camera"
    ) -> Scene:
        """The scene of objects that are already found; `carried` saves embedding those seen in an earlier frame."""
        layout = Layout.from_view(view, speaker=speaker, robot=robot)
        if self._paper:
            layout = self._paper.judged(layout, view)
        evidence = self.appearance.evidence(view, carried)
        remember_origins(view)
        return (PaperScene if self._paper else Scene)(
            view, layout, evidence, self.parser, self.reasoner, self.teachings, self.wrong_pick_cost, self.pointing
        )

    def _check_teachable(self) -> None:
        if self._paper:
            raise InputError(NO_TEACHING)
