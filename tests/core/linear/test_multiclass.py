"""The multiclass perceptron against known results and a plain loop in exact fractions."""

from fractions import Fraction

import numpy as np
import pytest
from sklearn.datasets import load_digits

from perceptron_core import MulticlassPerceptron
from perceptron_core.linear import multiclass_trace


def train_plain_loop(X, y, eta, order, w0):
    """Return the weights at every step, and each step's scores and predicted class."""
    weights = [[Fraction(str(value)) for value in row] for row in w0]
    history, scores, predictions = [np.array(weights, dtype=float)], [], []
    for row in order:
        x = [1, *(Fraction(str(value)) for value in X[row])]
        z = [sum(w * value for w, value in zip(unit, x, strict=True)) for unit in weights]
        prediction = z.index(max(z))
        if prediction != y[row]:
            for column, value in enumerate(x):
                weights[y[row]][column] += Fraction(str(eta)) * value
                weights[prediction][column] -= Fraction(str(eta)) * value
        history.append(np.array(weights, dtype=float))
        scores.append([float(value) for value in z])
        predictions.append(prediction)
    return np.array(history), scores, predictions


def test_one_update_by_hand():
    model = MulticlassPerceptron(1, 1, w0=[[1, 0, 2], [2, 1, -1], [0, -1, 1]])
    model.fit([[2, 3]], [1], classes=[0, 1, 2])
    assert model.trace_.steps(1).scores.tolist() == [[7, 1, 1]]
    assert model.w_.tolist() == [[0, -2, -1], [3, 3, 2], [0, -1, 1]]


def test_digits_converge_in_epoch_179():
    X, y = load_digits(return_X_y=True)
    model = MulticlassPerceptron(n_iter=200).fit(X, y)
    assert model.errors_[:5] == [316, 141, 106, 109, 104]
    assert (model.trace_.clean_epoch, model.trace_.n_updates) == (179, 4229)
    assert model.score(X, y) == 1


@pytest.mark.parametrize("seed", range(8))
def test_every_step_equals_the_plain_loop(seed, monkeypatch):
    monkeypatch.setattr(multiclass_trace, "CHUNK_SIZE", 100)
    rng, class_count = np.random.default_rng(seed), 2 + seed
    X, y = rng.integers(-3, 4, (70, 3)) / 10, np.arange(70) % class_count  # tenths give many ties
    w0 = rng.integers(-2, 3, (class_count, 4)) / 10 * (seed % 3 > 0)
    model = MulticlassPerceptron(0.3, 3, w0=w0, shuffle=seed % 2, seed=seed).fit(X, y)
    trace, steps = model.trace_, np.arange(211)
    history, scores, predictions = train_plain_loop(X, y, 0.3, trace.order.ravel(), w0)
    assert np.array_equal(trace.matrices(trace.weights_at(steps))[0], history)
    assert np.array_equal(trace.weights_at([150, 75]), history[[150, 75]].reshape(2, -1))
    details = trace.steps(steps[1:])
    assert (details.scores.tolist(), details.prediction.tolist()) == (scores, predictions)
    assert np.array_equal(details.before, history[:-1])
    assert np.allclose(details.change, np.diff(history, axis=0)[steps[:-1], details.target])
    assert np.array_equal(model.w_, history[-1])


def test_replay_equals_training_on_inexact_data():
    rng = np.random.default_rng(0)
    trace = MulticlassPerceptron(0.1, 5).fit(rng.normal(size=(50, 4)), np.arange(50) % 4).trace_
    assert np.array_equal(trace.weights_at([1, 250])[1], trace.weights_at(250))


def test_curves_on_test_data_count_the_wrong_predictions():
    X, y = load_digits(return_X_y=True)
    labels = np.array(list("abcdefghij"))[y]
    models = [MulticlassPerceptron(n_iter=n).fit(X[:300], labels[:300]) for n in (1, 2, 30)]
    expected = [np.count_nonzero(model.predict(X[300:]) != labels[300:]) for model in models]
    assert models[-1].trace_.curves_on(X[300:], labels[300:]).wrong[[1, 2, 30]].tolist() == expected


def test_a_run_without_updates():
    trace = MulticlassPerceptron(w0=[[0, -1], [0, 1]]).fit([-1, 1], [0, 1]).trace_
    assert (trace.n_updates, trace.clean_epoch) == (0, 1)
    assert trace.weights_at(3).tolist() == [0, -1, 0, 1]


def test_without_a_bias_it_stays_zero():
    model = MulticlassPerceptron(w0="random", bias=False).fit([1, 2, 3], [0, 1, 2])
    assert not model.w_[:, 0].any()


@pytest.mark.parametrize(
    ("parameters", "y", "message"),
    [
        ({}, [1, 1, 1], "only one class"),
        ({"w0": [1, 2]}, [0, 1, 2], r"shape \(3, 2\)"),
        ({"w0": np.ones((3, 2)), "bias": False}, [0, 1, 2], "bias=True"),
    ],
)
def test_invalid_input_names_its_cause(parameters, y, message):
    with pytest.raises(ValueError, match=message):
        MulticlassPerceptron(**parameters).fit([1, 2, 3], y)
