"""Tells taught things from each other, by what varies between them and not between views of one."""

from collections.abc import Mapping

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from whichone.base.arrays import Floats, unit

_SHRINKAGE = 3.0
"""Of the scatter towards a sphere: a few views say little about 768 dimensions."""


class Gallery:
    """A linear discriminant over two or more names, each given by the embeddings of its views."""

    def __init__(self, views: Mapping[str, Floats]) -> None:
        self._keys = list(views)
        self._row_of_key = {key: row for row, key in enumerate(views)}
        means = np.array([own.mean(axis=0) for own in views.values()])
        deviations = np.concatenate([own - own.mean(axis=0) for own in views.values()])
        scatter = deviations.T @ deviations
        scatter /= _SHRINKAGE * np.trace(scatter) / len(scatter) + 1e-6
        self._factor = cholesky(scatter + np.eye(len(scatter), dtype=scatter.dtype), lower=True)
        self._centre = means.mean(axis=0)
        self._means = self._whitened(means)

    def rival(self, key: str, embedding: Floats) -> tuple[str, float] | None:
        """The name that suits the embedding better than `key` does, and by how much."""
        likeness = self._means @ self._whitened(embedding)
        own = likeness[self._row_of_key[key]] if key in self._row_of_key else np.inf
        return (self._keys[likeness.argmax()], float(likeness.max() - own)) if likeness.max() > own else None

    def _whitened(self, embeddings: Floats) -> Floats:
        white = solve_triangular(self._factor, (embeddings - self._centre).T, lower=True, check_finite=False).T
        return unit(white + 1e-6)
