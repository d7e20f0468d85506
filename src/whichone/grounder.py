"""The entry point: loads the models once, and turns frames into scenes."""

from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from whichone.base.errors import InputError
from whichone.dialogue import Context
from whichone.export import from_detections
from whichone.frames import Frame
from whichone.frames.outlines import check_same_scene
from whichone.models import Models
from whichone.models.idle import idle_work
from whichone.parts import Preset, preset_called
from whichone.perception import View
from whichone.reasoning import WRONG_PICK_COST, Layout, Reasoner, check_wrong_pick_cost
from whichone.recognition import ObjectFeatures, Recognition
from whichone.recognition.memory import Kind, Memory, Word
from whichone.recognition.memory.words import checked_text
from whichone.recognition.teaching import Shown, remember_origins, taught_views_of, teachable
from whichone.scene import Scene, Watch

if TYPE_CHECKING:
    from supervision import Detections


class Grounder:
    """Loads the models, and turns frames into scenes. One instance serves any number of frames and threads.

    The first one ever made downloads and prepares the pretrained models; later ones need no network.

    Args:
        preset: "paper" is the small model of Tziafas and Kasaei; it needs `weights` from `whichone train paper`.
            For parts of your own, give a function like `whichone.parts.default_parts`.
        memory: an SQLite file that keeps what is taught, made at the first lesson. Without it nothing is kept on disk.
        pointing: whether the person can see what the robot points at or highlights, so that it may ask "this one?".
        wrong_pick_cost: how many questions a wrong pick is worth; the higher, the more readily it asks.
        device: an ONNX Runtime provider, such as "cuda".
        weights: a folder written by `whichone train`, whose files replace the shipped ones; it must hold at least one.
        pretrained: a folder with copies of the Hub's repositories, such as `google/siglip2-base-patch16-224/`.

    Raises:
        InputError: an argument is not usable; the message names it.
        SetupError: a model is missing and cannot be fetched, or the device is not installed.
    """

    def __init__(
        self,
        *,
        preset: str | Preset = "default",
        memory: str | Path | None = None,
        pointing: bool = True,
        wrong_pick_cost: float = WRONG_PICK_COST,
        device: str = "cpu",
        weights: str | Path | None = None,
        pretrained: str | Path | None = None,
    ) -> None:
        make_parts = preset if callable(preset) else preset_called(preset)
        self.wrong_pick_cost = check_wrong_pick_cost(wrong_pick_cost)
        self.pointing = pointing
        self.memory = Memory(memory)
        self.models = Models(device=device, weights=weights, pretrained=pretrained)
        self.parts = make_parts(self.models, self.memory)
        self.taught_words = self.parts.evidence.taught_words
        self._reasoner = Reasoner(self.parts.relations)

    @idle_work.giving_way()
    def look(
        self,
        frame: Frame,
        *,
        boxes: Iterable[ArrayLike] | None = None,
        masks: Iterable[ArrayLike] | None = None,
        detections: "Detections | None" = None,
        workspace: ArrayLike | None = None,
        robot_mask: ArrayLike | None = None,
        speaker: str = "camera",
        robot: str = "camera",
    ) -> Scene:
        """Find the objects in a frame.

        Args:
            boxes, masks, detections: from your own detector; they become the objects, in their order.
            workspace: ((x_min, y_min, z_min), (x_max, y_max, z_max)) in metres, in the base frame if the frame has
                `camera_to_base` and else in the optical frame. Objects outside it are left out.
            robot_mask: the pixels that show the robot. Without it the robot is recognised.
            speaker, robot: where each stands: "camera", "opposite", "left" or "right".

        Raises:
            InputError: an argument has the wrong form, or the frame's depth cannot be right.
            NeedsDepthError: there is a workspace, but no depth.
        """
        if not isinstance(frame, Frame):
            raise InputError(
                f"look() needs a Frame, not {type(frame).__name__}; use Frame.load(path) or Frame(rgb=array)"
            )
        check_same_scene(frame)
        given: dict[str, Any] = {"boxes": boxes, "masks": masks}
        if detections is not None:
            if boxes is not None or masks is not None:
                raise InputError("detections were given with boxes or masks; pass only one of them")
            given = from_detections(detections)
        if robot_mask is not None:
            given["robot_mask"] = robot_mask
        return self.scene_of(self.parts.finder.look(frame, **given, workspace=workspace), speaker=speaker, robot=robot)

    def watch(
        self,
        *,
        workspace: ArrayLike | None = None,
        speaker: str = "camera",
        robot: str = "camera",
        work_ahead: bool = True,
    ) -> Watch:
        """For the successive frames of one camera: ids stay the same, and only what changed is looked at again.

        Args:
            work_ahead: whether each new scene does `Scene.work_ahead`. The other arguments are those of `look`.
        """
        return Watch(
            self.parts.finder, partial(self.scene_of, speaker=speaker, robot=robot), workspace, work_ahead=work_ahead
        )

    @idle_work.giving_way()
    def teach(self, shown: Shown | Iterable[Shown], words: str, *, attribute: bool = False) -> Word:
        """Learn a name at once. Teaching it again adds views; `memory.words()` lists and `memory.forget` removes.

        Args:
            shown: an object of a scene, a photo that it fills (a Frame or a path), or several views of it.
            attribute: the words are an adjective, and `shown` holds objects that it is true of.

        Raises:
            InputError: the words are a command or an answer, or `shown` is not of one object.
        """
        word = Word(teachable(words, self.parts.parser), Kind.ATTRIBUTE if attribute else Kind.NAME)
        return self.taught_words.learn(word, taught_views_of(shown, self.parts.finder, self.taught_words.appearance))

    def teach_synonym(self, words: str, *, means: str) -> Word:
        """Learn another way to say a noun, an adjective or a taught name. Teaching it again changes its meaning.

        Raises:
            InputError: the words are a command or an answer, or `means` leads back to them.
        """
        return self.taught_words.learn(Word(teachable(words, self.parts.parser), Kind.SYNONYM, checked_text(means)))

    def scene_of(
        self,
        view: View,
        known_features: Mapping[int, ObjectFeatures] | None = None,
        *,
        speaker: str = "camera",
        robot: str = "camera",
    ) -> Scene:
        """The scene of objects that are already found. `known_features`, by index, saves embedding them again."""

        def judge(view: View, known: Mapping[int, ObjectFeatures] | None) -> tuple[Layout, Recognition]:
            remember_origins(view)
            layout = self.parts.relations.layout(view, speaker=speaker, robot=robot)
            return layout, self.parts.evidence.recognise(view, known)

        context = Context(
            view,
            *judge(view, known_features),
            self.parts.parser,
            self._reasoner,
            self.taught_words,
            self.wrong_pick_cost,
            self.pointing,
            judge,
        )
        return Scene(context, self.parts.grasp_planner)
