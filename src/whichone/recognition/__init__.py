"""Open-vocabulary recognition: from an object and some words to evidence. Taught words, and their file."""

from whichone.recognition.evidence import Appearance, SceneEvidence
from whichone.recognition.features import ObjectFeatures
from whichone.recognition.model import EvidenceModel, OpenVocabularyModel, Recognition

__all__ = ["Appearance", "EvidenceModel", "ObjectFeatures", "OpenVocabularyModel", "Recognition", "SceneEvidence"]
