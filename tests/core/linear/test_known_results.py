"""Results that were computed in exact fractions or published in books."""

from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose
from oracles import IRIS_UPDATES

from perceptron_core import (
    Adaline,
    DeltaRule,
    Hebb,
    Perceptron,
    datasets,
    get_beans,
    judge,
    separation,
    standardise,
    textbook,
)

SEPALS = datasets.load_two_species("iris", "setosa", "versicolor", "sepal-length", "sepal-width")


def test_every_iris_update():
    model = Perceptron(0.1, 10).fit(*datasets.iris())
    steps = model.trace_.steps(model.trace_.updates)
    epochs, rows, z, weights = zip(*IRIS_UPDATES, strict=True)
    assert tuple((steps.step - 1) // 100 + 1) == epochs
    assert tuple(steps.row + 1) == rows
    assert_allclose(steps.z, z)
    assert_allclose(steps.after.values, weights)
    assert model.errors_ == [2, 2, 3, 2, 1, 0, 0, 0, 0, 0]
    assert model.trace_.wrong_per_epoch[1:].tolist() == [50] * 4 + [0] * 6
    assert (judge(model.trace_).code, judge(model.trace_).epoch) == ("converged", 6)


@pytest.mark.parametrize(
    ("data", "eta", "errors", "weights"),
    [
        (datasets.ten_flowers(), 0.1, [2, 2, 3, 1, 0], [-0.4, -0.66, 1.38]),
        (datasets.gate("and"), 0.1, [2, 3, 3, 2, 1, 0], [-0.6, 0.4, 0.2]),
        (datasets.gate("or"), 0.1, [2, 2, 1, 0], [-0.2, 0.2, 0.2]),
        (([[0.1, 0.1], [0.5, 0], [0.9, 0.3]], [-1, 1, -1]), 0.1, [3, 1, 0], [0, 0, -0.08]),
    ],
)
def test_small_runs(data, eta, errors, weights):
    model = Perceptron(eta, len(errors)).fit(*data)
    assert model.errors_ == errors
    assert_allclose(model.w_, weights)  # no absolute tolerance: a zero must be exactly zero
    assert model.predict(data[0]).tolist() == list(data[1])


@pytest.mark.parametrize(
    ("X", "y", "weights"),
    [
        ([[1700000000, -3], [1700000000, 3], [1700000060, 4]], [-1, 1, 1], [0, 0, 6]),
        (1e-8 * np.array([[-1, -2], [2, 1], [-2, -1], [1, 2]]), [-1, 1, -1, 1], [0, 3e-8, 3e-8]),
    ],
)
def test_a_small_score_is_no_tie(X, y, weights):
    model = Perceptron(0.5, 2).fit(X, y)
    assert (model.errors_, model.w_.tolist()) == ([2, 0], weights)
    assert model.predict(X).tolist() == y
    assert textbook.train_perceptron(np.array(X), y, 0.5, 2)[0].tolist() == weights


def test_first_ten_flowers_update():
    trace = Perceptron(0.1).fit(*datasets.ten_flowers()).trace_
    assert_allclose(trace.steps(1).change[0], [-0.2, -0.96, -0.28])


def test_vertical_line():
    assert Perceptron(0.5).fit([[1, 0], [3, 0]], [-1, 1]).w_.tolist() == [-3, 1, 0]


def test_xor_needs_a_feature_transform():
    X, y = datasets.gate("xor")
    model = Perceptron(0.1).fit(X, y)
    assert model.errors_[:5] == [3, 3, 4, 4, 4]
    assert judge(model.trace_).code == "not-separable"
    model = Perceptron(0.1).fit(datasets.to_sum_and_product(X), y)
    assert judge(model.trace_).epoch == 9
    assert_allclose(model.w_, [-0.2, 0.2, -0.6])


def test_sepals_take_721_epochs():
    assert judge(Perceptron(0.1, 720).fit(*SEPALS).trace_).code == "needs-more-epochs"
    trace = Perceptron(0.1, 1000).fit(*SEPALS).trace_
    assert (judge(trace).epoch, trace.n_updates) == (721, 1562)


@pytest.mark.parametrize("columns", list(combinations(datasets.load_measurements("iris")[0], 2)))
def test_versicolor_and_virginica_overlap(columns):
    data = datasets.load_two_species("iris", "versicolor", "virginica", *columns)
    assert not separation(*data).separable


def test_li_hang():
    model = Perceptron(0.5, tie="mistake").fit(*datasets.li_hang())
    steps = model.trace_.steps(model.trace_.updates)
    assert (steps.row + 1).tolist() == [1, 3, 3, 3, 1, 3, 3]
    assert steps.after.values[3].tolist() == [-2, 0, 0]
    assert model.w_.tolist() == [-3, 1, 1]


@pytest.mark.parametrize(
    ("data", "bound"),
    [(datasets.iris(), 389.7), (datasets.gate("and"), 51), (datasets.li_hang(), 117)],
)
def test_novikoff_bound(data, bound):
    assert round(separation(*data).bound, 1) == bound


def test_ten_even_beans():
    xs = np.arange(1, 11) / 10
    trace = DeltaRule().fit(xs, 1.2 * xs + 0.05).trace_
    expected = [0.5006, 0.5024988, 0.63687440, 1.26989287]
    assert_allclose(trace.steps([1, 2, 10, 1000]).after.values[:, 1], expected, atol=5e-9)
    assert_allclose(trace.surface.best, [0, 1.27142857])


@pytest.mark.parametrize(
    ("eta", "path", "code"),
    [
        (0.01, [1.2, 1.2, 1.2], "settled"),
        (0.02, [1.9, 0.5, 1.9], "wobbling"),
        (0.05, [4, -10, 46], "diverged"),
    ],
)
def test_one_bean(eta, path, code):
    trace = DeltaRule(eta).fit([10], [12]).trace_
    assert_allclose(trace.steps([1, 2, 3]).after.values[:, 1], path)
    assert judge(trace, classes=False).code == code


def test_adaline_by_gradient_descent():
    X, y = datasets.iris()
    model = Adaline(1, 15, batch=True).fit(standardise(X), y)
    assert model.w_.round(6).tolist() == [0, -0.126516, 1.105088]
    assert model.w_[0] == 0


def test_beans_are_sorted_noisy_and_seeded():
    xs, ys = get_beans(1000, seed=1)
    assert (np.diff(xs) >= 0).all()
    assert 0 <= xs[0] < xs[-1] < 1
    assert 0 <= (ys - 1.2 * xs).min() < 0.09 < (ys - 1.2 * xs).max() < 0.1
    assert (get_beans(1000, seed=1)[1] == ys).all()
    assert DeltaRule().fit(*get_beans(100, seed=0)).trace_.n_updates == 10_000


def test_running_longer_helps_only_the_perceptron():
    assert Hebb().fit(*datasets.iris()).trace_.wrong_per_epoch[1:].tolist() == [50] * 10
    adaline = Adaline(1, 500, batch=True).fit(standardise(SEPALS[0]), SEPALS[1])
    assert adaline.trace_.wrong_per_epoch[-1] == 1


def test_rate_4_diverges_without_overflow():
    model = DeltaRule(4).fit(*get_beans(100, seed=0))
    assert not model.trace_.overflowed
    assert judge(model.trace_, classes=False).code == "diverged"


def test_penguins_converge_only_when_standardised():
    X, y = datasets.load_two_species("penguins", "adelie", "gentoo", "bill-depth", "body-mass")
    assert (len(X), Perceptron(0.1, 100).fit(X, y).trace_.wrong_per_epoch[-1]) == (274, 151)
    assert judge(Perceptron(0.1, 100).fit(standardise(X), y).trace_).epoch == 3
