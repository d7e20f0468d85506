"""What has been worked out about one object's looks; each part is computed when first needed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

import numpy as np

from whichone.base.arrays import Floats, Pixels, unit
from whichone.language.adjectives import COLOURS
from whichone.recognition import colour
from whichone.recognition.crops import resized
from whichone.recognition.lexicon import Lexicon


@dataclass(frozen=True, eq=False)
class Embedding:
    """An embedding, and what it makes of the vocabulary."""

    embedding: Floats
    things: Floats
    """Probability of each everyday thing."""
    familiarity: float
    """Log of the summed evidence for all of them: what a new name has to beat."""
    logit_scale: float

    @classmethod
    def of(cls, embedding: Floats, lexicon: Lexicon) -> "Embedding":
        # Not `@`: that would wake BLAS's threads between two runs of the encoder (see models/blas.py).
        logits = lexicon.encoder.logit_scale * np.einsum("tw,w->t", lexicon.things, embedding)
        familiarity = float(np.logaddexp.reduce(logits))
        return cls(embedding, np.exp(logits - familiarity), familiarity, lexicon.encoder.logit_scale)

    def logit(self, text_embedding: Floats) -> float:
        return self.logit_scale * float(self.embedding @ text_embedding)


class ObjectFeatures:
    """Holds no reference to the frame, so that a stream can carry it on while the object stays unchanged."""

    def __init__(self, crop: Pixels, hsv: Floats, lexicon: Lexicon) -> None:
        self.crop = crop
        self.hsv = hsv
        self._encoder, self._lexicon = lexicon.encoder, lexicon
        self._low_res: Embedding | None = None
        self.share_of = lru_cache(64)(partial(colour.share_of, hsv=hsv))

    @property
    def low_res(self) -> Embedding:
        """From a small crop, at a fraction of the cost."""
        return self._low_res or self.embed_together([self])[0]

    @staticmethod
    def embed_together(objects: Sequence["ObjectFeatures"]) -> list[Embedding]:
        """The `low_res` of each. A batch keeps several cores busier than one small crop can."""
        if missing := [one for one in objects if one._low_res is None]:
            encoder = missing[0]._encoder
            embeddings = encoder.embed_images([resized(one.crop, encoder.low_res_px) for one in missing])
            for one, embedding in zip(missing, embeddings, strict=True):
                one._low_res = Embedding.of(embedding, one._lexicon)
        return [one._low_res for one in objects if one._low_res]

    @cached_property
    def high_res(self) -> Embedding:
        """From the full crop, with the small one as a second opinion."""
        (embedding,) = self._encoder.embed_images([resized(self.crop, self._encoder.high_res_px)])
        return Embedding.of(unit(2 * embedding + self.low_res.embedding), self._lexicon)

    @cached_property
    def colour_shares(self) -> Floats:
        """The share of its pixels in each of `COLOURS`."""
        return np.array([self.share_of(colour.colour_named(word) or ()) for word in COLOURS])
