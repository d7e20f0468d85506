"""All that the rest of whichone asks of recognition, and the default way to answer it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from whichone.language.concepts import Concept, Evidence
from whichone.perception import View
from whichone.recognition.evidence import Appearance, SceneEvidence
from whichone.recognition.features import ObjectFeatures
from whichone.recognition.look_alikes import LookAlikeEvidence
from whichone.recognition.memory import Memory
from whichone.recognition.taught_evidence import TaughtEvidence
from whichone.recognition.taught_words import TaughtWords
from whichone.recognition.unknown import is_made_up

_RECOGNISED = 0.75
"""Above this the encoder has read the word on the object or knows the brand, and the noun is not novel."""


@dataclass(frozen=True)
class Recognition:
    """Of the objects of one view. Nothing is computed until it is asked for."""

    appearance: SceneEvidence
    """Names, colours and attributes, without what was taught."""
    evidence: Evidence
    """With what was taught."""
    lenient: Evidence
    """For use once several objects are known to fit, when doubtful ones of their kind probably do too."""
    is_novel: Callable[[Concept], bool]
    """Whether a noun is made up, and nothing in view bears it."""
    at_a_glance: Evidence | None = None
    """Cheaper than `evidence`, and enough where it leaves no doubt."""


class EvidenceModel(Protocol):
    """Tells how well words fit the looks of objects."""

    taught_words: TaughtWords

    def recognise(self, view: View, known_features: Mapping[int, ObjectFeatures] | None = None) -> Recognition:
        """`known_features` holds, by index in this view, those of objects unchanged since an earlier one."""


class OpenVocabularyModel:
    """Judges any words by an image-text encoder, and taught ones by their examples."""

    def __init__(self, appearance: Appearance, memory: Memory) -> None:
        self.taught_words, self._appearance = TaughtWords(memory, appearance), appearance
        self._lexicon = appearance.lexicon  # loaded now, so that a missing model is an error at the start

    def recognise(self, view: View, known_features: Mapping[int, ObjectFeatures] | None = None) -> Recognition:
        """See `EvidenceModel`."""
        appearance = self._appearance.evidence(view, known_features)
        taught = TaughtEvidence(appearance, view, self.taught_words)

        def is_novel(noun: Concept) -> bool:
            if taught.word_for(noun) or self._lexicon.known_noun(noun.words):
                return False
            is_recognised = appearance.probability(noun, np.ones(len(view.objects), bool)).max() > _RECOGNISED
            return not is_recognised and is_made_up(noun.words, self._lexicon)

        glance = TaughtEvidence(appearance.at_a_glance(), view, self.taught_words)
        return Recognition(appearance, taught, LookAlikeEvidence(taught, appearance, self._lexicon), is_novel, glance)
