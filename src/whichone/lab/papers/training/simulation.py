"""The one set of simulated scenes that training and all three experiments draw on."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from typing_extensions import Self

from whichone.lab.papers.model.vectors import WordVectors, words_of
from whichone.lab.papers.training.adaptation_methods import Crops
from whichone.lab.papers.training.corpus import Corpus
from whichone.lab.papers.training.glove import table_from_option
from whichone.lab.papers.training.scenes import simulated_scenes
from whichone.lab.papers.training.wording import Sample, samples_of
from whichone.lab.sim import Catalogue
from whichone.models import Models

_TEST_SHARE, _DEVELOPMENT_SHARE = 0.125, 0.075
_CHECKED_OF_A_KIND = 200


@dataclass(frozen=True, eq=False)
class Simulation:
    """The splits share objects, as the paper's do, but no scene."""

    corpus: Corpus
    vectors: WordVectors
    models: Models

    @classmethod
    def of(cls, catalogue: Catalogue, scenes: int, cache: Path, *, glove: Path | None) -> Self:
        models = Models()
        labels = frozenset(word for item in catalogue for word in words_of(f"{item.category} {item.colour}"))
        vectors = WordVectors(models, table_from_option(glove, labels))
        return cls(Corpus.of(simulated_scenes(catalogue, scenes, cache), models, cache), vectors, models)

    def training(self, seed: int) -> list[Sample]:
        return samples_of(self.corpus.scenes, self._splits["training"], random.Random(seed))

    @cached_property
    def development(self) -> list[Sample]:
        return _some_of_each_kind(
            samples_of(self.corpus.scenes, self._splits["development"], random.Random("development"))
        )

    @cached_property
    def test(self) -> list[Sample]:
        return _some_of_each_kind(samples_of(self.corpus.scenes, self._splits["test"], random.Random("test")))

    @cached_property
    def crops(self) -> Crops:
        """Of the training scenes."""
        first = self.corpus.rows(self._splits["training"][0])[0]
        return Crops(self.corpus.trunk[first:], tuple(thing.name for thing in self.corpus.things[first:]))

    @property
    def _splits(self) -> dict[str, range]:
        """The numbers of each one's scenes."""
        count = len(self.corpus.scenes)
        test, development = round(_TEST_SHARE * count), round((_TEST_SHARE + _DEVELOPMENT_SHARE) * count)
        return {"test": range(test), "development": range(test, development), "training": range(development, count)}


def _some_of_each_kind(samples: Sequence[Sample]) -> list[Sample]:
    counts: Counter[str] = Counter()
    kept = []
    for sample in samples:
        counts[sample.kind] += 1
        if counts[sample.kind] <= _CHECKED_OF_A_KIND:
            kept.append(sample)
    return kept
