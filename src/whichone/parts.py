"""The parts of which a `Grounder` is put together, and the named choices of them."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name

from whichone.base.errors import InputError
from whichone.language.parser import Parser, SentenceParser
from whichone.manipulation import AntipodalPlanner, GraspPlanner
from whichone.models import Models
from whichone.models.calibration import load_calibration
from whichone.models.encoder import DEFAULT_ENCODER, ImageTextEncoder
from whichone.perception import ObjectFinder, Perceiver
from whichone.reasoning import GeometricRelations, RelationModel
from whichone.recognition import Appearance, EvidenceModel, OpenVocabularyModel
from whichone.recognition.memory import Memory


@dataclass(frozen=True)
class Parts:
    """Each is a protocol. To swap one, use `dataclasses.replace` on the result of `default_parts`."""

    finder: ObjectFinder
    evidence: EvidenceModel
    parser: SentenceParser
    relations: RelationModel
    grasp_planner: GraspPlanner


Preset = Callable[[Models, Memory], Parts]

# By name, so that a preset's code is loaded only when it is chosen.
PRESETS = {"default": "whichone.parts:default_parts", "paper": "whichone.lab.papers.model.preset:paper_parts"}


def default_parts(
    models: Models, memory: Memory, *, encoder: Callable[[Models], ImageTextEncoder] = DEFAULT_ENCODER
) -> Parts:
    """The parts of the preset `default`.

    Args:
        models: opens the networks.
        memory: keeps what is taught.
        encoder: makes the image-text encoder.

    Raises:
        InputError: the folder of weights in `models` replaces none of these parts' files.
        SetupError: a pretrained model is missing, and cannot be downloaded.
    """
    models.check_weights()
    evidence = OpenVocabularyModel(Appearance(models, encoder), memory)
    return Parts(
        Perceiver(models),
        evidence,
        Parser(models),
        GeometricRelations(models.get(load_calibration)),
        AntipodalPlanner(),
    )


def preset_called(name: str) -> Preset:
    """The function that makes a preset's parts. Raises InputError for a name that is not in `PRESETS`."""
    if name not in PRESETS:
        raise InputError(f"preset is {name!r}; choose one of {', '.join(PRESETS)}")
    return resolve_name(PRESETS[name])
