"""What has been worked out about one object's looks; each part is computed when first needed."""

from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

import numpy as np

from whichone.appearance import colour
from whichone.appearance.adjectives import COLOURS
from whichone.appearance.crops import resized
from whichone.appearance.lexicon import Lexicon
from whichone.arrays import Floats, Pixels
from whichone.models.siglip import GLANCE_GRID, LOGIT_SCALE, PATCH_PX, SigLIP, unit


@dataclass(frozen=True, eq=False)
class Impression:
    """An embedding, and what it makes of the vocabulary."""

    embedding: Floats
    things: Floats
    """Probability of each everyday thing."""
    familiarity: float
    """Log of the summed evidence for all of them: what a new name has to beat."""

    @classmethod
    def of(cls, embedding: Floats, lexicon: Lexicon) -> "Impression":
        # Not `@`: that would wake BLAS's threads between two runs of the encoder (see models/blas.py).
        logits = LOGIT_SCALE * np.einsum("tw,w->t", lexicon.things, embedding)
        familiarity = float(np.logaddexp.reduce(logits))
        return cls(embedding, np.exp(logits - familiarity), familiarity)

    def logit(self, text_embedding: Floats) -> float:
        return LOGIT_SCALE * float(self.embedding @ text_embedding)


class Sight:
    """Holds no reference to the frame, so that a stream can carry it on while the object stays unchanged."""

    def __init__(self, crop: Pixels, hsv: Floats, encoder: SigLIP, lexicon: Lexicon) -> None:
        self.crop = crop
        self.hsv = hsv
        self._encoder = encoder
        self._lexicon = lexicon
        self.share_of = lru_cache(64)(partial(colour.share_of, hsv=hsv))

    @cached_property
    def glance(self) -> Impression:
        """From a small crop, at a third of the cost."""
        return Impression.of(self._encoder.embed_image(resized(self.crop, GLANCE_GRID * PATCH_PX)), self._lexicon)

    @cached_property
    def close_look(self) -> Impression:
        """From the full crop, with the glance as a second opinion."""
        return Impression.of(unit(2 * self._encoder.embed_image(self.crop) + self.glance.embedding), self._lexicon)

    @cached_property
    def colour_shares(self) -> Floats:
        """The share of its pixels in each of `COLOURS`."""
        return np.array([self.share_of(colour.colour_named(word) or ()) for word in COLOURS])
