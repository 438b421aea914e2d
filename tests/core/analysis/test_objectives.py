"""A single unit's objective agrees with its formula, and with what training does."""

import numpy as np
import pytest

from perceptron_core import DeltaRule, Network, NetworkClassifier, Perceptron, datasets
from perceptron_core.analysis.objectives import MAX_ROWS, create_objective

X, LABELS = datasets.load_two_species("iris", "versicolor", "virginica", "sepal-length")
TARGETS = (LABELS > 0).astype(float)
START = [-2.0, 0.4]


def compute_sigmoid(weights):
    return 1 / (1 + np.exp(-weights[0] - weights[1] * X[:, 0]))


def fit_unit(estimator_class, y, **options):
    options = {"hidden": (), "w0": [np.array([START])], "batch_size": len(X), "n_iter": 1} | options
    return estimator_class(eta=0.01, **options).fit(X, y).trace_


CASES = {
    "delta rule": (
        lambda: DeltaRule(0.01, 1, w0=START, bias=True, batch=True).fit(X, TARGETS).trace_,
        lambda w: np.mean((TARGETS - w[0] - w[1] * X[:, 0]) ** 2),
    ),
    "linear unit with L2": (
        lambda: fit_unit(Network, TARGETS, l2=0.3),
        lambda w: np.mean((TARGETS - w[0] - w[1] * X[:, 0]) ** 2) / 2 + 0.15 * w[1] ** 2,
    ),
    "squared sigmoid": (
        lambda: fit_unit(NetworkClassifier, LABELS, loss="squared"),
        lambda w: np.mean((TARGETS - compute_sigmoid(w)) ** 2) / 2,
    ),
    "cross-entropy": (
        lambda: fit_unit(NetworkClassifier, LABELS, loss="cross-entropy"),
        lambda w: -np.log(np.abs(1 - TARGETS - compute_sigmoid(w))).mean(),
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_loss_gradient_and_minimum(name):
    fit, compute_expected = CASES[name]
    objective = create_objective(trace := fit())
    weights = np.random.default_rng(0).normal(size=(3, 200, 2)) / 2
    expected = np.apply_along_axis(compute_expected, -1, weights)
    assert objective.compute_loss(weights) == pytest.approx(expected)
    start, after = trace.weights_at([0, 1])
    assert after == pytest.approx(start - 0.01 * objective.compute_gradient(start))
    neighbours = objective.minimum + 1e-3 * weights[0]
    assert compute_expected(objective.minimum) < min(map(compute_expected, neighbours))


def test_eigenvalues_exist_only_for_a_quadratic_loss():
    inputs = np.c_[np.ones(len(X)), X]
    hessian = inputs.T @ inputs / len(X)
    delta, linear, squared, _ = (create_objective(fit()).eigenvalues for fit, _ in CASES.values())
    assert delta == pytest.approx(np.linalg.eigvalsh(hessian)[::-1])
    assert linear == pytest.approx(np.linalg.eigvalsh(hessian + np.diag([0, 0.3]))[::-1])
    assert squared is None


@pytest.mark.parametrize("loss", ["squared", "cross-entropy"])
def test_separable_classes_have_no_minimum(loss):
    data = datasets.load_two_species("iris", "setosa", "versicolor", "petal-length")
    trace = NetworkClassifier(hidden=(), loss=loss, n_iter=1).fit(*data).trace_
    assert create_objective(trace).minimum is None


def test_only_a_single_unit_under_gradient_descent_has_an_objective():
    for model in (Perceptron(n_iter=1), NetworkClassifier(hidden=(1,), n_iter=1)):
        assert create_objective(model.fit(X, LABELS).trace_) is None


def test_large_dataset_is_sampled():
    x = np.linspace(-1, 1, 3 * MAX_ROWS)[:, None]
    trace = NetworkClassifier(hidden=(), n_iter=1, batch_size=500).fit(x, x[:, 0] > 0).trace_
    assert len(create_objective(trace).inputs) == MAX_ROWS
