"""The algorithms as a textbook writes them: plain loops, with the results of a calculation by hand.

This is a deliberate second copy. The tests compare the estimators with it, and the lesson shows it.
`X` is (rows, features), `eta` is the learning rate, and the final weights are returned.
"""

from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def train_perceptron(X: Array, y: Array, eta: Any, epochs: int) -> tuple[Array, list[int]]:
    """In decimals, as on paper: floats would miss a z of exactly 0."""
    exact = np.vectorize(lambda v: Decimal(str(v)))
    X, y, eta = exact(X), exact(y), exact(eta)
    w = exact(np.zeros(1 + X.shape[1]))
    updates = [0] * epochs
    for epoch in range(epochs):
        for x, target in zip(X, y):
            z = w[0] + np.dot(w[1:], x)
            prediction = 1 if z >= 0 else -1
            if prediction != target:
                step = eta * (target - prediction)
                w[0] += step
                w[1:] += step * x
                updates[epoch] += 1
    return w.astype(float), updates


def train_delta_rule(X: Array, y: Array, eta: float, epochs: int, start: Array) -> Array:
    w = start
    for _ in range(epochs):
        for x, target in zip(X, y):
            error = target - np.dot(w, x)
            w = w + eta * error * x
    return w


def train_network(X: Array, Y: Array, eta: float, epochs: int, start: list[Array]) -> list[Array]:
    # Sigmoid units and squared error. A layer has a row for each unit, bias first.
    layers = [np.array(w, dtype=float) for w in start]
    for _ in range(epochs):
        for x, target in zip(X, Y):
            outputs = [x]
            for w in layers:
                z = w[:, 0] + w[:, 1:] @ outputs[-1]
                outputs.append(1 / (1 + np.exp(-z)))
            error = target - outputs[-1]
            for w in reversed(layers):
                output = outputs.pop()
                delta = error * output * (1 - output)
                error = delta @ w[:, 1:]  # passed back before w moves
                w[:, 0] += eta * delta
                w[:, 1:] += eta * np.outer(delta, outputs[-1])
    return layers
