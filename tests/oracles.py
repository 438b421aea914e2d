"""Slow, exact reference implementations, with which the estimators are compared."""

from fractions import Fraction
from math import lcm

import numpy as np
from scipy.optimize import linprog

IRIS_UPDATES = [  # epoch, row, z, weights after
    (1, 1, 0, [-0.2, -1.02, -0.28]),
    (1, 51, -8.656, [0, 0.38, 0.66]),
    (2, 1, 2.862, [-0.2, -0.64, 0.38]),
    (2, 51, -2.894, [0, 0.76, 1.32]),
    (3, 1, 5.724, [-0.2, -0.26, 1.04]),
    (3, 4, 0.164, [-0.4, -1.18, 0.74]),
    (3, 51, -5.182, [-0.2, 0.22, 1.68]),
    (4, 1, 3.274, [-0.4, -0.8, 1.4]),
    (4, 80, -0.06, [-0.2, 0.34, 2.1]),
    (5, 1, 4.474, [-0.4, -0.68, 1.82]),
]


def to_fractions(values):
    """Convert `values` by their decimal representation: 0.1 becomes exactly 1/10."""
    return np.vectorize(lambda value: Fraction(str(value)), otypes=[object])(values)


def to_integers(values):
    return np.vectorize(int, otypes=[object])(values)


def train_exact_perceptron(
    X, y, eta, epochs, start=None, form="difference", tie="positive", bias=True
):
    """Return the final weights, and the steps that were mistakes."""
    rows, rate = to_fractions(np.column_stack([[int(bias)] * len(X), X])), Fraction(str(eta))
    w, mistakes = 0 * rows[0] if start is None else to_fractions(start), []
    # Python integers over one common denominator are as exact as fractions, and much faster.
    input_scale = lcm(*(value.denominator for value in rows.flat))
    weight_scale = lcm(rate.denominator * input_scale, *(value.denominator for value in w))
    rows, w = to_integers(rows * input_scale), to_integers(w * weight_scale)
    rate = int(rate * weight_scale / input_scale)
    for step in range(epochs * len(rows)):
        x, target = rows[step % len(rows)], int(y[step % len(rows)])
        z = sum(w * x)
        prediction = (
            {"positive": 1, "negative": -1, "mistake": -target}[tie] if z == 0 else np.sign(z)
        )
        if prediction != target:
            w = w + rate * (2 if form == "difference" else 1) * target * x
            mistakes.append(step + 1)
    return [weight / weight_scale for weight in w], mistakes


def is_separable_by_linprog(X, y):
    spread = np.ptp(X, axis=0)
    X = (X - X.mean(axis=0)) / np.where(spread > 0, spread, 1)
    vectors = y[:, None] * np.column_stack([np.ones(len(X)), X])
    result = linprog(np.zeros(vectors.shape[1]), -vectors, -np.ones(len(X)), bounds=(None, None))
    return result.status == 0


class PlainOptimizer:
    """The textbook formulas. After a `step`, its attributes are that step's quantities."""

    def __init__(self, eta, optimizer="sgd", momentum=0.0, decay=0.0):
        self.eta, self.name, self.momentum, self.decay = eta, optimizer, momentum, decay
        self.t = self.v = self.m = self.s = 0

    def step(self, g, epoch):
        """Return the change for the gradient `g`, in `epoch`, which counts from 0."""
        rate, self.g, self.t = self.eta / (1 + self.decay * epoch), g, self.t + 1
        if self.name == "rmsprop":
            self.s = 0.9 * self.s + 0.1 * g**2
            self.change = -rate * g / (np.sqrt(self.s) + 1e-8)
        elif self.name == "adam":
            self.m, self.s = 0.9 * self.m + 0.1 * g, 0.999 * self.s + 0.001 * g**2
            m, s = self.m / (1 - 0.9**self.t), self.s / (1 - 0.999**self.t)
            self.change = -rate * m / (np.sqrt(s) + 1e-8)
        else:
            self.v = self.momentum * self.v - rate * g
            self.change = self.momentum * self.v - rate * g if self.name == "nesterov" else self.v
        return self.change
