"""Optimizers and batches against plain loops and scikit-learn, and other courses' conventions."""

import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from oracles import PlainOptimizer
from sklearn.neural_network import MLPRegressor

from perceptron_core import (
    Adaline,
    DeltaRule,
    Experiment,
    Network,
    NetworkClassifier,
    Perceptron,
    datasets,
    descent,
    judge,
)

RNG = np.random.default_rng(3)
X = RNG.normal(size=(23, 2))
Y = X @ [1.0, -2.0] + 0.5 + RNG.normal(0, 0.1, 23)
OPTIONS = [
    {"momentum": 0.8},
    {"decay": 0.3},
    {"optimizer": "nesterov", "momentum": 0.7},
    {"optimizer": "nesterov", "momentum": 0.7, "decay": 0.1},
    {"optimizer": "rmsprop"},
    {"optimizer": "adam", "decay": 0.2},
    {},
]


def run_plain_loop(batch_size, average, **options):
    inputs, w, oracle = np.c_[np.ones(len(X)), X], np.zeros(3), PlainOptimizer(0.01, **options)
    for epoch in range(6):
        for first in range(0, len(X), batch_size):
            x, y = inputs[first : first + batch_size], Y[first : first + batch_size]
            w = w + oracle.step((x @ w - y) @ x / (len(x) if average else 1), epoch)
    return w


@pytest.mark.parametrize("options", OPTIONS)
@pytest.mark.parametrize(("batch_size", "average"), [(1, True), (5, True), (5, False), (23, False)])
def test_every_optimizer_equals_a_plain_loop(options, batch_size, average):
    expected = run_plain_loop(batch_size, average, **options)
    shared = {"batch_size": batch_size, "average": average, "w0": 0, **options}
    assert_allclose(DeltaRule(0.01, 6, bias=True, **shared).fit(X, Y).w_, expected, rtol=1e-10)
    assert_allclose(Network((), 0.01, 6, **shared).fit(X, Y).w_[0][0], expected, rtol=1e-10)


@pytest.mark.parametrize(
    ("options", "reference_options", "tolerance"),
    [
        ({"momentum": 0.9}, {"solver": "sgd", "nesterovs_momentum": False}, 1e-10),
        ({"optimizer": "nesterov", "momentum": 0.9}, {"solver": "sgd"}, 1e-10),
        ({"optimizer": "adam"}, {"solver": "adam"}, 1e-4),  # its epsilon is placed differently
    ],
)
def test_networks_equal_scikit_learns_mlp(options, reference_options, tolerance):
    model = Network((3, 2), 0.01, 8, batch_size=5, **options).fit(X, Y)
    matrices = model.trace_.matrices(model.trace_.weights_at(0))

    class InitializedReference(MLPRegressor):
        def _initialize(self, *arguments):
            super()._initialize(*arguments)
            self.coefs_ = [matrix[:, 1:].T.copy() for matrix in matrices]
            self.intercepts_ = [matrix[:, 0].copy() for matrix in matrices]

    shared = {"alpha": 0, "batch_size": 5, "learning_rate_init": 0.01, "shuffle": False}
    reference = InitializedReference(
        hidden_layer_sizes=(3, 2), activation="tanh", max_iter=8, **shared, **reference_options
    )
    with warnings.catch_warnings(action="ignore"):
        assert_allclose(model.predict(X), reference.fit(X, Y).predict(X), atol=tolerance)


@pytest.mark.parametrize("options", OPTIONS)
def test_a_step_replayed_between_checkpoints_equals_the_run(options, monkeypatch):
    def train_both():
        shared = {"batch_size": 4, "shuffle": True, **options}
        return [
            model.fit(X, Y).trace_
            for model in (Network((3,), 0.02, 30, l2=0.1, **shared), DeltaRule(0.02, 30, **shared))
        ]

    steps, dense_traces = np.arange(181), train_both()
    monkeypatch.setattr(descent, "MAX_CHECKPOINT_SIZE", 40)
    network, line = train_both()
    for sparse, dense in zip((network, line), dense_traces, strict=True):
        assert len(sparse.run.checkpoints) < 30
        assert_array_equal(sparse.weights_at(steps), dense.weights_at(steps))
    details = network.working(101)
    assert_array_equal(np.concatenate(details.after, axis=None), network.weights_at(101))
    details = line.steps([101, 7])
    assert_allclose(details.before.values + details.change, line.weights_at([101, 7]), atol=1e-12)


@pytest.mark.parametrize(("eta", "code"), [(0.005, "settled"), (0.1, "wobbling"), (1, "diverged")])
def test_the_epoch_matrix_foretells_a_long_run_with_momentum(eta, code):
    def train(epochs, decay):  # any decay turns the matrix off
        return DeltaRule(eta, epochs, bias=True, momentum=0.6, decay=decay).fit(X, Y).trace_

    short, stepwise = train(40, 0), train(200, 1e-300)
    assert (short.epoch_matrix is None, stepwise.epoch_matrix is None) == (False, True)
    assert judge(short).code == code
    assert judge(stepwise).is_success == (code == "settled")
    assert stepwise.diverged_by_epoch[-1] == (code == "diverged")
    assert_allclose(short.weights_at(range(200)), stepwise.weights_at(range(200)), rtol=1e-10)


def test_all_optimizers_visit_shuffled_rows_in_the_same_order():
    plain, other = (Adaline(0.01, 400, shuffle=True, decay=d).fit(X, Y > 0) for d in (0, 1e-12))
    assert_allclose(other.w_, plain.w_, rtol=1e-6)


@pytest.mark.parametrize(("factor", "code"), [(0.98, "settled"), (1.02, "diverged")])
def test_momentum_raises_the_largest_stable_rate(factor, code):
    inputs = np.column_stack([np.ones(len(X)), X])
    limit = 2 * 1.5 / np.linalg.eigvalsh(inputs.T @ inputs / len(X)).max()
    model = DeltaRule(factor * limit, 500, bias=True, batch=True, momentum=0.5).fit(X, Y)
    assert judge(model.trace_).code == code


@pytest.mark.parametrize(
    ("rows", "options", "step", "expected"),
    [
        (
            [(1, 1, 0), (1, 0, 1)],
            {"eta": 0.5, "momentum": 0.8, "w0": [[[0.2, -0.3, 0.5]], [[-0.1, 0.4]]]},
            2,
            [0.194092, -0.305908, 0.488492, -0.157356, 0.357747],
        ),
        (
            [(0.4, 0.8, 0.9)],
            {"eta": 1, "bias": False, "w0": [[[0, 0.2, 0.7], [0, -0.5, 0.3]], [[0, 0.6, -0.4]]]},
            2,
            [0, 0.209667, 0.719333, 0, -0.506448, 0.287104, 0, 0.711827, -0.31318],
        ),
        (
            [(1, 0, 1), (0, 1, 0), (1, 1, 1)],
            {"eta": 1, "bias": False, "batch_size": 3, "average": False, "w0": [[[0, 0.3, -0.2]]]},
            2,
            [0, 0.711284, -0.203096],
        ),
        (
            [(1, -1, -1)],
            {"eta": 0.2, "activation": "bipolar", "output": "bipolar"}
            | {"w0": [[[0.1, 0.5, -0.2], [-0.3, 0.2, 0.6]], [[0.2, -0.4, 0.3]]]},
            1,
            [0.116649, 0.516649, -0.216649, -0.312942, 0.187058, 0.612942]  # noqa: RUF005
            + [0.102712, -0.436964, 0.332725],
        ),
        (
            [(2, 1.5)],
            {"eta": 0.05, "output": "linear", "loss": "sum-of-squares"}
            | {"w0": [[[0.2, -0.5], [-0.1, 0.3]], [[0.1, 0.4, -0.6]]]},
            1,
            [0.214113, -0.471773, -0.123258, 0.253484, 0.264947, 0.451138, -0.497327],
        ),
    ],
)
def test_network_conventions(rows, options, step, expected):
    table, hidden = np.array(rows, dtype=float), [len(matrix) for matrix in options["w0"][:-1]]
    model = Network(hidden, n_iter=2, **{"activation": "sigmoid", "output": "sigmoid"} | options)
    assert_allclose(
        model.fit(table[:, :-1], table[:, -1]).trace_.weights_at(step), expected, atol=1e-6
    )


def test_a_single_row_can_be_classified_if_the_classes_are_given():
    w0 = [[[0.1, 0.4, -0.3], [0.2, -0.6, 0.5]], [[-0.3, 0.7, 0.2]]]
    model = NetworkClassifier((2,), 0.4, 1, activation="sigmoid", loss="squared", w0=w0)
    expected = [0.107255, 0.407255, -0.3, 0.202119, -0.597881, 0.5, -0.255895, 0.727454, 0.2177]
    trace = model.fit([[1, 0]], [1], classes=[0, 1]).trace_
    assert_allclose(trace.weights_at(1), expected, atol=1e-6)


def test_a_fixed_threshold_stays_where_it_starts():
    model = Perceptron(0.2, 4, w0=[-0.5, -0.1, 0.2], form="binary", learn_bias=False)
    weights = model.fit(*datasets.gate("or")).trace_.weights_at([4, 8, 12, 16])
    assert weights.tolist() == [
        [-0.5, *w] for w in [(0.1, 0.4), (0.3, 0.6), (0.5, 0.6), (0.5, 0.6)]
    ]


def test_a_margin_updates_on_correct_points_too():
    X, y = [[1, 1], [1, -1], [-1, 1], [-1, -1]], [1, 1, 1, -1]
    model = Perceptron(1, 2, form="label", margin=1.5).fit(X, y)
    assert (model.w_.tolist(), model.errors_) == ([2, 2, 2], [4, 0])
    details = model.trace_.steps([2])
    assert (details.z[0], details.output[0], details.change[0].tolist()) == (1, 1, [1, 1, -1])


def test_a_score_equal_to_the_margin_updates_exactly():
    model = Perceptron(0.1, 5, form="label", bias=False, margin=0.3).fit([[1], [-1]], [1, -1])
    assert model.w_.tolist() == [0, 0.4]


@pytest.mark.parametrize(
    "options", [{"momentum": 1}, {"decay": -1}, {"optimizer": "lbfgs"}, {"batch_size": 0}]
)
def test_an_invalid_parameter_is_named_with_its_value(options):
    ((name, value),) = options.items()
    for estimator_class in (DeltaRule, Adaline, Network, NetworkClassifier):
        with pytest.raises(ValueError, match=f"{name} .* not '?{value}"):
            estimator_class(**options)


def test_an_experiment_rejects_an_unknown_option():
    with pytest.raises(ValueError, match="not 'momentun'"):
        Experiment(X, Y, "delta", options={"momentun": 0.9})
