"""The linear estimators against the textbook loops and scikit-learn, and their validation."""

import pickle
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from oracles import train_exact_perceptron
from sklearn import linear_model

from perceptron_core import (
    Adaline,
    DeltaRule,
    Experiment,
    Hebb,
    Perceptron,
    datasets,
    get_beans,
    textbook,
)

seeds = st.integers(0, 10**6)
rates = st.sampled_from([0.0001, 0.01, 0.1, 0.3, 1.0, 7.0])


def generate_grid_points(seed, feature_count):
    """Return tenths on a small grid, where ties are common."""
    rng = np.random.default_rng(seed)
    row_count = rng.integers(2, 25)
    return rng.integers(-9, 10, (row_count, feature_count)) / 10, np.r_[
        -1, 1, rng.choice([-1, 1], row_count - 2)
    ]


@settings(max_examples=200)
@given(
    seeds,
    st.integers(1, 4),
    rates,
    st.sampled_from([0, 0.1, -0.25, 3]),
    st.fixed_dictionaries(
        {
            "form": st.sampled_from(["difference", "label", "binary"]),
            "tie": st.sampled_from(["positive", "negative", "mistake"]),
            "bias": st.booleans(),
        }
    ),
)
def test_perceptron_matches_exact_fractions(seed, feature_count, eta, w0, convention):
    X, y = generate_grid_points(seed, feature_count)
    weights, mistakes = train_exact_perceptron(
        X, y, eta, 30, [0] + [w0] * feature_count, **convention
    )
    model = Perceptron(eta, 30, w0=w0, **convention).fit(X, y)
    assert (model.w_.tolist(), model.trace_.updates.tolist()) == (weights, mistakes)


@given(seeds, st.integers(1, 4), rates, st.sampled_from([float, int]))
def test_the_textbook_loop_matches_exact_fractions_on_plain_arrays(seed, feature_count, eta, dtype):
    X, y = generate_grid_points(seed, feature_count)
    X = X if dtype is float else np.round(10 * X).astype(int)
    weights, updates = textbook.train_perceptron(X, y, eta, 30)
    assert weights.tolist() == train_exact_perceptron(X, y, eta, 30)[0]
    assert updates == Perceptron(eta, 30).fit(X, y).errors_


def test_many_rows_with_a_huge_column_match_exact_arithmetic():
    X = np.tile([[1700000000, -3], [1700000000, 3]], (300, 1))
    y = np.tile([-1, 1], 300)
    y[::7] *= -1  # common mistakes
    trace = Perceptron(0.5, 5).fit(X, y).trace_
    assert trace.updates.tolist() == train_exact_perceptron(X, y, 0.5, 5)[1]


@pytest.mark.parametrize(
    "X", [np.array([[-100], [100], [-90]], dtype=np.int8), np.array([[False], [True], [False]])]
)
def test_standardising_takes_any_kind_of_number(X):
    column = Experiment(X, [-1, 1, -1], standardise=True).run().inputs[:, 1]
    assert (column.mean(), column.std()) == pytest.approx((0, 1))


@pytest.mark.parametrize("columns", list(combinations(datasets.load_measurements("iris")[0], 2)))
def test_long_iris_runs_match_exact_arithmetic(columns):
    X, y = datasets.load_two_species("iris", "versicolor", "virginica", *columns)
    # In tenths every number is whole, so floats are exact. A constant 10 stands for the bias.
    tenths = np.column_stack([np.full(len(X), 10), np.round(10 * X)]).astype(int).tolist()
    w, mistakes = [0, 0, 0], []
    for step in range(2000 * len(X)):
        x, target = tenths[step % len(X)], int(y[step % len(X)])
        if (w[0] * x[0] + w[1] * x[1] + w[2] * x[2] >= 0) != (target > 0):
            w = [weight + target * value for weight, value in zip(w, x, strict=True)]
            mistakes.append(step + 1)
    assert Perceptron(0.1, 2000).fit(X, y).trace_.updates.tolist() == mistakes


@pytest.mark.parametrize("shuffle", [False, True])
@pytest.mark.parametrize("tie", ["positive", "mistake"])
@pytest.mark.parametrize("noise_fraction", [0, 0.02, 0.4])
def test_large_tables_match_exact_arithmetic_whether_mistakes_are_rare_or_common(
    noise_fraction, tie, shuffle
):
    rng = np.random.default_rng(0)
    tenths = rng.integers(-9, 10, (7001, 2))  # a small grid, where ties are common
    y = np.where(tenths @ [3, -2] > 4, 1, -1)
    y[:3000] *= np.where(rng.random(3000) < noise_fraction, -1, 1)  # noisy rows, then clean ones
    trace = Perceptron(0.1, 12, tie=tie, shuffle=shuffle).fit(tenths / 10, y).trace_
    vectors, w, mistakes = (y[:, None] * np.c_[[10] * len(y), tenths]).tolist(), [0, 0, 0], []
    for step, row in enumerate(trace.order.ravel().tolist(), start=1):
        v = vectors[row]
        score = w[0] * v[0] + w[1] * v[1] + w[2] * v[2]
        if score < 0 or (score == 0 and (tie == "mistake" or v[0] < 0)):
            w = [weight + value for weight, value in zip(w, v, strict=True)]
            mistakes.append(step)
    assert trace.updates.tolist() == mistakes
    assert_allclose(trace.epoch_weights.values[-1], 0.02 * np.array(w), atol=1e-9)


@pytest.mark.parametrize("noise_fraction", [0, 0.4])
@pytest.mark.parametrize("feature_count", [1, 5, 30])
def test_tables_of_any_width_match_exact_arithmetic(feature_count, noise_fraction):
    rng = np.random.default_rng(feature_count)
    X = rng.integers(-3, 4, (600, feature_count)) / 10
    y = np.where(X[:, 0] > 0, 1, -1) * np.where(rng.random(600) < noise_fraction, -1, 1)
    model = Perceptron(0.1, 7).fit(X, y)
    weights, mistakes = train_exact_perceptron(X, y, 0.1, 7)
    assert (model.w_.tolist(), model.trace_.updates.tolist()) == (weights, mistakes)


@pytest.mark.parametrize("shuffle", [False, True])
@pytest.mark.parametrize(
    ("row_count", "feature_count"), [(90, 1), (530, 2), (77, 12), (530, 40), (9, 90)]
)
def test_the_delta_rule_ends_each_epoch_where_single_steps_do(row_count, feature_count, shuffle):
    rng = np.random.default_rng(row_count)
    X, y, eta = (
        rng.normal(size=(row_count, feature_count)),
        rng.normal(size=row_count),
        0.3 / feature_count,
    )
    trace = DeltaRule(eta, 21, 0, bias=True, shuffle=shuffle).fit(X, y).trace_
    w = np.zeros(1 + feature_count)
    for row_order, end in zip(trace.order, trace.epoch_weights.values[1:], strict=True):
        w = textbook.train_delta_rule(trace.inputs[row_order], y[row_order], eta, 1, w)
        assert_allclose(end, w, atol=1e-10)


@given(seeds, st.integers(1, 5))
def test_perceptron_matches_scikit_learn(seed, feature_count):
    X, y = generate_grid_points(seed, feature_count)
    X = np.round(10 * X)  # whole numbers, so that its plain floats see the same ties
    reference = linear_model.Perceptron(eta0=0.5, max_iter=12, shuffle=False, tol=None).fit(X, y)
    model = Perceptron(0.25, 12, tie="mistake").fit(X, y)
    assert model.w_.tolist() == [*reference.intercept_, *reference.coef_[0]]


@given(seeds, st.sampled_from([1, 2, 3, 30]), st.sampled_from([1, 7, 600]), st.booleans())
def test_delta_rule_matches_the_textbook_loop_and_scikit_learn(
    seed, feature_count, row_count, bias
):
    rng = np.random.default_rng(seed)
    X, y, eta = (
        rng.normal(size=(row_count, feature_count)),
        rng.normal(size=row_count),
        0.05 / feature_count,
    )
    weights = DeltaRule(eta, 3, 0.5, bias=bias).fit(X, y).w_
    inputs, start = np.column_stack([np.full(row_count, bias), X]), np.r_[0, [0.5] * feature_count]
    assert_allclose(weights, textbook.train_delta_rule(inputs, y, eta, 3, start), atol=1e-10)
    reference = linear_model.SGDRegressor(
        penalty=None, learning_rate="constant", eta0=eta, max_iter=3, tol=None, shuffle=False
    )
    reference.set_params(fit_intercept=bias).fit(X, y, coef_init=start[1:])
    assert_allclose(weights, [*reference.intercept_, *reference.coef_], atol=1e-10)


@pytest.mark.parametrize("row_count", [5, 100, 1100])
@pytest.mark.parametrize(
    "model",
    [
        Perceptron(0.1, 4),
        Perceptron(0.3, 4, w0="random", shuffle=True, tie="mistake", seed=3),
        Hebb(0.1, 4, w0=[1, 2, 3]),
        Adaline(0.01, 4),
        Adaline(0.01, 4, shuffle=True),
        Adaline(0.1, 4, batch=True),
    ],
)
def test_every_step_equals_the_previous_weights_plus_its_change(model, row_count):
    trace = model.fit(*datasets.blobs(row_count, 0.1, 0.2, seed=1)).trace_
    steps = trace.steps(np.arange(trace.n_steps + 1))
    assert_allclose(steps.before.values + steps.change, steps.after.values, atol=1e-9)
    assert_allclose(steps.after.values[trace.epoch_ends], trace.epoch_weights.values, atol=1e-9)
    if trace.steps_per_epoch > 1:
        assert sorted(steps.row[1 : row_count + 1]) == list(range(row_count))
    unordered_steps = [trace.n_steps, 1, 3]
    assert_allclose(trace.steps(unordered_steps).after.values, steps.after.values[unordered_steps])
    with pytest.raises(ValueError, match="read-only"):
        trace.epoch_weights.counts[0] = 1
    assert (pickle.loads(pickle.dumps(model)).w_ == model.w_).all()


@pytest.mark.parametrize("eta", [5, 10, 1e6])
def test_a_diverging_run_stops_where_the_plain_loop_overflows(eta):
    xs, ys = get_beans(100, seed=0)
    xs = xs + 0.5
    model, w, steps = DeltaRule(eta).fit(xs, ys), 0.5, 0
    while np.isfinite(
        after := w + (float(ys[steps % 100]) - w * (x := float(xs[steps % 100]))) * (eta * x)
    ):
        w, steps = after, steps + 1
    assert model.diverged_
    assert model.trace_.n_steps == steps
    assert_allclose(model.w_, [0, w])


def test_an_overflow_that_the_epoch_would_undo_still_stops_the_run():
    # Each epoch multiplies w by -99, then by -99, then by 0.001.
    xs, w, steps = [10, 10, 0.999**0.5], 0.5, 0
    while np.isfinite(after := w - w * xs[steps % 3] * xs[steps % 3]):
        w, steps = after, steps + 1
    for epochs in (steps // 3 + 1, 1000):
        trace = DeltaRule(1, epochs).fit(xs, [0, 0, 0]).trace_
        assert (trace.overflowed, trace.n_steps) == (True, steps)


def test_a_change_that_fits_in_a_float_does_not_overflow():
    step = DeltaRule(10, 1, w0=1e308).fit([0.25], [0]).trace_.steps([1])
    assert_allclose(step.change, [[0, -6.25e307]])


def test_optimal_initial_weights_never_change():
    model = DeltaRule(10, w0=1.2).fit(*get_beans(100, seed=0, noise=0))
    assert model.w_.tolist() == [0, 1.2]


@pytest.mark.parametrize("labels", [["no", "yes"], [False, True], [0, 1], [2.5, 7], [1, "b"]])
@pytest.mark.parametrize("container", [list, np.array, pd.DataFrame])
def test_any_two_labels_and_any_container(labels, container):
    X, y = container([[0.0, 0], [0, 1], [1, 0], [1, 1]]), [labels[0]] * 3 + [labels[1]]
    copy = np.array(X)
    assert Perceptron().fit(X, y).predict(X).tolist() == y
    assert Perceptron().fit(X, pd.Series(y)).predict([1, 1]) == labels[1]
    assert (np.array(X) == copy).all()


def test_the_callers_arrays_are_copied():
    xs, ys = get_beans(5, seed=0)
    trace = DeltaRule().fit(xs, ys).trace_
    xs[0] = ys[0] = 99
    assert 99 not in (trace.inputs[0, 1], trace.targets[0])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Perceptron().fit([[1], [2]], [1, 1]), "one class"),
        (lambda: Perceptron().fit([[1], [2], [3]], [1, 2, 3]), "3 classes"),
        (lambda: Perceptron().fit([[1], [np.nan]], [0, 1]), "NaN.*row 2"),
        (lambda: Perceptron().fit([[1], [2]], [0, np.nan]), "NaN"),
        (lambda: Perceptron().fit([[1], [2]], pd.Series(["a", None], dtype="string")), "missing"),
        (lambda: Perceptron().fit([[np.inf], [2]], [0, 1]), "infinity"),
        (lambda: Perceptron().fit([[1e200], [2]], [0, 1]), "too large"),
        (lambda: Perceptron().fit([], []), "empty"),
        (lambda: Perceptron().fit([[1], [2]], [0, 1, 0]), "2 rows and y has 3"),
        (lambda: Perceptron().fit([[1], [2, 3]], [0, 1]), "equal length"),
        (lambda: Perceptron().fit([["a"], ["b"]], [0, 1]), "only numbers"),
        (lambda: Perceptron().fit([[1], [2]], [0, 1]).predict([[1, 2]]), "2 features"),
        (lambda: Perceptron(w0=[1, 2, 3]).fit([[1], [2]], [0, 1]), "bias first"),
        (lambda: Perceptron(eta=0), "positive"),
        (lambda: Perceptron(n_iter=0), "n_iter"),
        (lambda: Perceptron(tie="coin"), "tie"),
        (lambda: Perceptron().predict([[1]]), "call fit"),
        (lambda: DeltaRule(eta=-1), "positive"),
        (lambda: DeltaRule().fit([1, 2], [1, np.inf]), "infinity"),
        (lambda: DeltaRule(w0=[1, 1]).fit([1, 2], [1, 2]), "bias=True"),
        (lambda: DeltaRule().predict([1]), "call fit"),
        (lambda: get_beans(0), "counts"),
    ],
)
def test_invalid_input_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_swapped_columns_are_rejected():
    frame = pd.DataFrame({"a": [0, 1], "b": [5, 5]})
    with pytest.raises(ValueError, match="columns"):
        Perceptron().fit(frame, [0, 1]).predict(frame[["b", "a"]])


def test_a_run_that_grows_without_overflowing_has_diverged():
    model = DeltaRule().fit([10, 12], [12, 14])
    assert (model.diverged_, model.trace_.overflowed) == (True, False)
    assert not DeltaRule(0.001).fit([10, 12], [12, 14]).diverged_
