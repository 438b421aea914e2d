"""Activation functions, their derivatives, and losses.

Arrays have a row for each unit and a column for each point. A function writes into `out`, because
for arrays this small an allocation costs as much as the arithmetic.
"""

from collections.abc import Callable

import numpy as np

from ..arrays import Floats, Ints

InPlaceFunction = Callable[[Floats, Floats], object]  # from an array, into `out`

# NumPy would convert a Python number at every call.
ZERO, HALF, ONE = np.array(0.0), np.array(0.5), np.array(1.0)


def apply_softmax(z: Floats, out: Floats) -> None:
    """e^z, divided by its sum over the units. The shift by the maximum prevents overflow."""
    np.exp(z - np.maximum.reduce(z, -2, keepdims=True), out)
    out /= np.add.reduce(out, -2, keepdims=True)


ACTIVATIONS: dict[str, InPlaceFunction] = {
    "linear": np.positive,
    "sigmoid": lambda z, out: np.reciprocal(ONE + np.exp(-z), out),
    "tanh": np.tanh,
    "relu": lambda z, out: np.maximum(z, ZERO, out=out),
    "bipolar": lambda z, out: np.tanh(HALF * z, out),  # equals 2 / (1 + e^-z) - 1
    "softmax": apply_softmax,
}

# The derivative of each hidden activation, in terms of the unit's output a.
DERIVATIVES: dict[str, InPlaceFunction] = {
    "sigmoid": lambda a, out: np.multiply(a, ONE - a, out),
    "tanh": lambda a, out: np.subtract(ONE, a * a, out),
    "relu": np.sign,
    "bipolar": lambda a, out: np.multiply(HALF, ONE - a * a, out),
}

OUTPUTS = ("linear", "sigmoid", "bipolar")
LOSSES = ("squared", "cross-entropy", "sum-of-squares")


def compute_loss(loss: str, output: str, z: Floats, a: Floats, y: Floats) -> Floats:
    """Return each point's loss, summed over the output units: infinity on overflow."""
    if loss != "cross-entropy":
        terms = np.square(y - a) / (2 if loss == "squared" else 1)
    elif output == "softmax":  # -y log a, computed from z because a may have rounded to 0
        shifted = z - z.max(axis=-2, keepdims=True)
        terms = y * (np.log(np.exp(shifted).sum(axis=-2, keepdims=True)) - shifted)
    else:  # -y log a - (1 - y) log(1 - a), likewise
        terms = np.maximum(z, 0) - y * z + np.log1p(np.exp(-np.abs(z)))
    total = terms.sum(axis=-2)
    return np.where(np.isnan(total), np.inf, total)


def get_class_indices(scores: Floats, threshold: float = 0.0) -> Ints:
    """Return each column's highest unit. A single unit gives class 1 from `threshold` upwards."""
    if scores.shape[-2] == 1:
        return (scores[..., 0, :] >= threshold).view(np.int8)
    return np.asarray(scores.argmax(axis=-2))
