"""The loss surface of a linear fit: the mean squared error as a function of the weights."""

from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..fixed_point import remove_rounding_noise


class LossSurface:
    """The mean squared error on `inputs`, of shape (rows, weights), and `targets`, (rows,)."""

    def __init__(self, inputs: Floats, targets: Floats) -> None:
        # QR reduces the data to a few rows with the same sum of squared errors for any weights,
        # so that an evaluation costs the same for ten rows as for a million.
        factor = np.linalg.qr(np.column_stack([inputs, targets]), mode="r") / np.sqrt(len(inputs))
        self._inputs, self._targets = factor[:, :-1], factor[:, -1]
        self._input_norms: Floats = np.linalg.norm(self._inputs, axis=0)
        self.error_at_zero = float(self._targets @ self._targets)
        self.variance = float(np.var(targets - targets[0]))

    def compute_error(self, weights: Floats) -> Floats:
        """Return the mean squared error of each row of `weights`: infinity on overflow."""
        with np.errstate(over="ignore", invalid="ignore"):
            errors = np.square(self._targets - weights @ self._inputs.T).sum(axis=-1)
        errors = np.where(np.isnan(errors), np.inf, errors)
        # Weights have 14 reliable digits, so a perfect fit may leave this much.
        return np.where(errors < 1e-26 * self.error_at_zero, 0.0, errors)

    def compute_negative_gradient(self, weights: Floats) -> Floats:
        """Return the mean of error * [1, x], for each row of `weights`."""
        mean = (self._targets - weights @ self._inputs.T) @ self._inputs
        term_size = self.error_at_zero**0.5 + np.abs(weights) @ self._input_norms[:, None]
        return remove_rounding_noise(mean, 10 * self._input_norms * term_size)

    @cached_property
    def best(self) -> Floats:
        """The least-squares weights."""
        norms = np.where(self._input_norms > 0, self._input_norms, 1.0)  # for conditioning
        best = np.linalg.lstsq(self._inputs / norms, self._targets, rcond=1e-13)[0] / norms
        return remove_rounding_noise(best, self.error_at_zero**0.5 / norms)

    @cached_property
    def min_error(self) -> float:
        return float(self.compute_error(self.best))

    @cached_property
    def eigenvalues(self) -> Floats:
        """Those of mean([1, x] [1, x]^T), largest first. A full batch needs eta < 2 / largest."""
        used = self._inputs[:, self._input_norms > 0]
        return np.linalg.svd(used, compute_uv=False) ** 2 if used.size else np.zeros(1)
