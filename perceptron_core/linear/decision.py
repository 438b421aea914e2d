"""Which points a linear decision boundary misclassifies."""

import sys
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..fixed_point import FixedPointArray

# The meaning of z = 0: class +1, a mistake for either class, or class -1.
TIES = ("positive", "mistake", "negative")
UPDATING_TIE = "negative-update"  # scikit-learn's: it predicts -1, yet either class updates
TIE_CLASSES = {"positive": 1, "mistake": 0, "negative": -1, UPDATING_TIE: -1}  # right at z = 0


class SignedInputs(NamedTuple):
    """The weights w misclassify point i if `w . vectors[i] < thresholds[i]`."""

    vectors: Floats  # y * [1, x], so that w . vector is y * z: positive for a correct point
    thresholds: Floats  # 0, or the smallest positive float where z = 0 is a mistake

    @classmethod
    def from_points(cls, inputs: FixedPointArray, y: Floats, tie: str) -> "SignedInputs":
        is_tie_wrong = y != TIE_CLASSES[tie]
        return cls(inputs.counts * y[:, None], is_tie_wrong * sys.float_info.min)

    def mark_misclassified(self, weights: FixedPointArray) -> Iterator[Bools]:
        """Yield whether each row of `weights` misclassifies each point (a column), in chunks."""
        chunk_size = max(1, 250_000 // len(self.thresholds))  # bounds memory on large tables
        for first in range(0, len(weights.counts), chunk_size):
            chunk = weights.counts[first : first + chunk_size]
            # A diverged run must not overflow here. Scaling by a power of two is exact.
            exponent = np.frexp(np.abs(chunk).max(axis=1, keepdims=True))[1]
            yield np.ldexp(chunk, -exponent) @ self.vectors.T < self.thresholds

    def count_misclassified(self, weights: FixedPointArray) -> Ints:
        """Return a count for each row of `weights`. A run of equal rows is evaluated once."""
        is_new = np.ones(len(weights.counts), dtype=bool)
        is_new[1:] = (weights.counts[1:] != weights.counts[:-1]).any(axis=1)
        chunks = self.mark_misclassified(weights.select_rows(np.flatnonzero(is_new)))
        counts: Ints = np.concatenate([np.count_nonzero(chunk, axis=1) for chunk in chunks])
        return np.asarray(counts[np.cumsum(is_new) - 1])
