"""Exercises from other courses, each in its own convention, and the dual form."""

from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose

from perceptron_core import Adaline, Perceptron, datasets, judge, separation


def get_updated_rows(model):
    return (model.trace_.get_rows(model.trace_.updates) + 1).tolist()


def test_li_hang_at_his_own_rate():
    model = Perceptron(1, form="label", tie="mistake").fit(*datasets.li_hang())
    assert get_updated_rows(model) == [1, 3, 3, 3, 1, 3, 3]
    assert (model.w_.tolist(), model.corrections_) == ([-3, 1, 1], [2, 0, 5])


@pytest.mark.parametrize(
    ("X", "y", "rows", "weights"),
    [
        ([[-1, -1], [1, 0], [-1, 1.5]], [1, -1, 1], [1, 3], [0, -2, 0.5]),
        ([[2, 1], [-1, 2], [0, -1], [1, 3]], [1, -1, 1, -1], [1, 2, 4, 1], [0, 4, -3]),
    ],
)
def test_through_the_origin(X, y, rows, weights):
    model = Perceptron(1, form="label", tie="mistake", bias=False).fit(X, y)
    assert (get_updated_rows(model), model.w_.tolist()) == (rows, weights)


@pytest.mark.parametrize(("bias", "code"), [(False, "not-separable"), (True, "converged")])
def test_two_points_collinear_with_the_origin_need_a_bias(bias, code):
    X, y = [[1, 1], [2, 2]], [-1, 1]
    assert separation(X, y, bias=bias).separable == bias
    assert judge(Perceptron(1, 50, bias=bias).fit(X, y).trace_).code == code


def test_or_with_a_threshold():
    model = Perceptron(0.5, 4, form="binary").fit(datasets.gate("or")[0], [0, 1, 1, 1])
    threshold = -model.w_[0]
    assert (model.errors_, model.w_[1:].tolist(), threshold) == ([2, 2, 1, 0], [0.5, 0.5], 0.5)


def test_and_from_a_given_start():
    model = Perceptron(1, w0=[-2, 0, 1], form="binary", tie="negative")
    model.fit(datasets.gate("and")[0], [0, 0, 0, 1])
    assert (get_updated_rows(model), model.w_.tolist()) == ([4, 2, 4, 2], [-2, 2, 1])


def test_majority_of_three_bits():
    X = list(product([0, 1], repeat=3))
    y = [int(sum(bits) >= 2) for bits in X]
    model = Perceptron(1, 4, form="binary", tie="negative").fit(X, y)
    assert (model.errors_, model.w_.tolist()) == ([3, 3, 1, 0], [-1, 1, 1, 1])
    assert model.predict(X).tolist() == y


def test_adaline_on_the_sum_diverges_where_the_mean_does_not():
    X, y = datasets.iris()
    summed = Adaline(0.01, 10, batch=True, average=False).fit(X, y)
    assert judge(summed.trace_).code == "diverged"
    assert_allclose(summed.w_, Adaline(1, 10, batch=True).fit(X, y).w_)
    assert not Adaline(0.01, 10, batch=True).fit(X, y).diverged_


@pytest.mark.parametrize(
    ("form", "step_size"), [("difference", 0.2), ("label", 0.1), ("binary", 0.1)]
)
@pytest.mark.parametrize("shuffle", [False, True])
def test_the_weights_are_the_sum_of_the_corrections(form, step_size, shuffle):
    X, y = datasets.blobs(20, 0.1, 0.2, seed=0)
    trace = Perceptron(0.1, 5, w0=[1, 2, 3], form=form, shuffle=shuffle).fit(X, y).trace_
    for step in range(trace.n_steps + 1):
        dual = step_size * (trace.corrections(step) * y) @ np.c_[np.ones(20), X]
        assert_allclose(trace.steps(step).after.values[0] - [1, 2, 3], dual, atol=1e-12)
    assert trace.corrections().tolist() == trace.corrections(100).tolist()
    with pytest.raises(ValueError, match="0 to 100"):
        trace.corrections(101)
