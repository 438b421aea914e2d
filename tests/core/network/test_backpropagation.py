"""Backpropagation against published examples, numerical gradients and scikit-learn."""

import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier, MLPRegressor

from perceptron_core import Network, NetworkClassifier, datasets, descent, textbook

RNG = np.random.default_rng(0)
X = RNG.normal(size=(12, 3))
TARGETS, TWO_CLASSES, THREE_CLASSES = (
    RNG.random((12, 2)),
    np.arange(12) % 2,
    np.array(list("abc") * 4),
)

NEGNEVITSKY = {
    "row": ([1, 1], [0], 0.1),
    "start": [[[-0.8, 0.5, 0.4], [0.1, 0.9, 1.0]], [[-0.3, -1.2, 1.1]]],
    "outputs": [0.524979, 0.880797, 0.509724],
    "loss": 0.129909,
    "deltas": [0.038119, -0.014712, -0.127383],
    "after": [
        [-0.796188, 0.503812, 0.403812],
        [0.098529, 0.898529, 0.998529],
        [-0.312738, -1.206687, 1.088780],
    ],
}
MAZUR = {
    "row": ([0.05, 0.10], [0.01, 0.99], 0.5),
    "start": [[[0.35, 0.15, 0.20], [0.35, 0.25, 0.30]], [[0.6, 0.40, 0.45], [0.6, 0.50, 0.55]]],
    "outputs": [0.593270, 0.596884, 0.751365, 0.772928],
    "loss": 0.298371109,
    "deltas": [-0.008771, -0.009954, -0.138499, 0.038098],
    "after": [
        [0.345614, 0.149780716, 0.199561432],
        [0.345023, 0.249751144, 0.299502287],
        [0.530751, 0.358916480, 0.408666186],
        [0.619049, 0.511301270, 0.561370121],
    ],
}


def flatten_matrices(matrices):
    return np.concatenate([matrix.ravel() for matrix in matrices])


@pytest.mark.parametrize("example", [NEGNEVITSKY, MAZUR])
def test_worked_examples(example):
    (x, y, eta), initial_weights = example["row"], example["start"]
    model = Network((2,), eta, 1, activation="sigmoid", output="sigmoid", w0=initial_weights).fit(
        [x], [y]
    )
    details = model.trace_.working(1)
    assert_allclose(flatten_matrices(details.outputs), example["outputs"], atol=5e-7)
    assert_allclose(details.loss, example["loss"], atol=5e-7)
    assert_allclose(flatten_matrices(details.deltas), example["deltas"], atol=5e-7)
    textbook_weights = textbook.train_network(np.array([x]), np.array([y]), eta, 1, initial_weights)
    for after in (details.after, model.w_, textbook_weights):
        assert_allclose(np.vstack(after), example["after"], atol=5e-7)


@pytest.mark.parametrize("hidden", [(), (3,), (4, 2, 3)])
def test_a_whole_run_matches_the_textbook(hidden):
    model = Network(hidden, 0.5, 20, activation="sigmoid", output="sigmoid").fit(X, TARGETS)
    initial_weights = model.trace_.working(1).before
    assert_allclose(
        flatten_matrices(model.w_),
        flatten_matrices(textbook.train_network(X, TARGETS, 0.5, 20, initial_weights)),
    )


@pytest.mark.parametrize("l2", [0, 0.3])
@pytest.mark.parametrize("activation", ["sigmoid", "tanh", "relu"])
@pytest.mark.parametrize(
    ("estimator_class", "y", "output", "loss"),
    [
        (Network, TARGETS, "linear", "squared"),
        (Network, TARGETS, "sigmoid", "squared"),
        (Network, TARGETS, "sigmoid", "cross-entropy"),
        (NetworkClassifier, TWO_CLASSES, "sigmoid", "squared"),
        (NetworkClassifier, TWO_CLASSES, "sigmoid", "cross-entropy"),
        (NetworkClassifier, THREE_CLASSES, "sigmoid", "squared"),
        (NetworkClassifier, THREE_CLASSES, "sigmoid", "cross-entropy"),
    ],
)
def test_an_update_follows_the_negative_numerical_gradient(
    estimator_class, y, output, loss, activation, l2
):
    settings = {"activation": activation, "output": output, "loss": loss, "l2": l2}
    trace = estimator_class((4, 3), 0.1, 2, batch_size=None, **settings).fit(X, y).trace_
    weights, details, t = trace.weights_at(1), trace.working(2), trace.targets

    def compute_loss(w):
        a = trace.outputs(w, X)[-1]
        negative_terms = 0 if y is THREE_CLASSES or loss == "squared" else (1 - t) * np.log(1 - a)
        terms = (t - a) ** 2 / 2 if loss == "squared" else -t * np.log(a) - negative_terms
        return terms.sum(axis=1).mean()

    def compute_penalised_loss(w):
        return compute_loss(w) + l2 / 2 * sum(np.square(m[:, 1:]).sum() for m in trace.matrices(w))

    offsets = 1e-6 * np.eye(len(weights))
    gradient = (
        np.array(
            [
                compute_penalised_loss(weights + h) - compute_penalised_loss(weights - h)
                for h in offsets
            ]
        )
        / 2e-6
    )
    assert_allclose(flatten_matrices(details.changes), -0.1 * gradient, atol=1e-9)
    assert_allclose([details.loss, trace.curves.loss[1]], compute_loss(weights))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(("batch_size", "l2"), [(1, 0), (5, 0), (4, 0.05), (12, 0.05)])
@pytest.mark.parametrize("activation", ["sigmoid", "tanh", "relu"])
@pytest.mark.parametrize("y", [TWO_CLASSES, THREE_CLASSES, TARGETS, TARGETS[:, 0]])
def test_scikit_learn_agrees_from_the_same_weights(y, activation, batch_size, l2):
    estimator_class, reference_class = (
        (Network, MLPRegressor) if y.dtype == float else (NetworkClassifier, MLPClassifier)
    )
    model = estimator_class(
        (4, 3), 0.05, 8, activation=activation, batch_size=batch_size, l2=l2
    ).fit(X, y)
    initial_weights = model.trace_.working(1).before

    class InitializedReference(reference_class):
        def _initialize(self, *args):
            super()._initialize(*args)
            self.coefs_ = [matrix[:, 1:].T.copy() for matrix in initial_weights]
            self.intercepts_ = [matrix[:, 0].copy() for matrix in initial_weights]

    reference = InitializedReference(
        hidden_layer_sizes=(4, 3),
        activation=activation.replace("sigmoid", "logistic"),
        solver="sgd",
        alpha=l2 * batch_size,
        batch_size=batch_size,
        learning_rate_init=0.05,
        max_iter=8,
        momentum=0,
        shuffle=False,
    ).fit(X, y)
    expected = [np.c_[b, w.T] for b, w in zip(reference.intercepts_, reference.coefs_, strict=True)]
    assert_allclose(flatten_matrices(model.w_), flatten_matrices(expected), atol=1e-12)
    assert model.predict(X).shape == reference.predict(X).shape
    assert model.score(X, y) == pytest.approx(reference.score(X, y))
    if estimator_class is NetworkClassifier:
        assert_allclose(model.predict_proba(X), reference.predict_proba(X))


@pytest.mark.parametrize("max_checkpoint_size", [1, 200, 2**20])
@pytest.mark.parametrize("shuffle", [False, True])
def test_every_step_replays_with_any_number_of_checkpoints(
    monkeypatch, shuffle, max_checkpoint_size
):
    monkeypatch.setattr(descent, "BLOCK_SIZE", 40)
    model = NetworkClassifier((3,), 0.3, 10, batch_size=5, shuffle=shuffle)
    dense_trace = model.fit(X, THREE_CLASSES).trace_
    monkeypatch.setattr(descent, "MAX_CHECKPOINT_SIZE", max_checkpoint_size)
    trace = pickle.loads(pickle.dumps(model.fit(X, THREE_CLASSES))).trace_
    weights = trace.weights_at(range(31))
    assert_allclose(weights, dense_trace.weights_at(range(31)), atol=1e-14)
    assert_allclose(trace.weights_at([29, 2, 29, 0]), weights[[29, 2, 29, 0]], atol=1e-14)
    assert_allclose(trace.curves.loss, dense_trace.curves.loss)
    steps = [trace.working(step) for step in range(1, 31)]
    for details, after in zip(steps, weights[1:], strict=True):
        assert_allclose(
            flatten_matrices(details.before) + flatten_matrices(details.changes), after, atol=1e-14
        )
        assert_allclose(details.z[0], np.insert(X[details.rows], 0, 1, 1) @ details.before[0].T)
    orders = flatten_matrices(details.rows for details in steps).reshape(10, 12)
    assert (np.sort(orders) == range(12)).all()
    assert len(np.unique(orders, axis=0)) == (10 if shuffle else 1)
    longer = model.set_params(n_iter=23).fit(X, THREE_CLASSES).trace_
    assert_allclose(longer.weights_at(30), weights[30], atol=1e-14)


def test_a_long_run_uses_bounded_memory():
    tracemalloc.start()
    trace = Network((50, 50), 0.001, 400, shuffle=True).fit(X, TARGETS).trace_
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 20e6 < trace.n_steps * trace.weights_at(0).nbytes / 5


@pytest.mark.parametrize("y", [TWO_CLASSES, THREE_CLASSES])
def test_curves_match_shorter_runs(y):
    trace = NetworkClassifier(n_iter=6).fit(X[:8], y[:8]).trace_
    test_curves = trace.curves_on(X[8:], y[8:])
    for epochs in range(1, 7):
        model = NetworkClassifier(n_iter=epochs).fit(X[:8], y[:8])
        for curves, rows in ((trace.curves, slice(8)), (test_curves, slice(8, None))):
            assert curves.wrong[epochs] == np.count_nonzero(model.predict(X[rows]) != y[rows])
            assert_allclose(curves.loss[epochs], log_loss(y[rows], model.predict_proba(X[rows])))


@pytest.mark.parametrize("max_checkpoint_size", [1, 2**20])
@pytest.mark.parametrize("eta", [0.05, 10, 1e300])
def test_an_overflow_ends_the_run_at_its_last_finite_step(monkeypatch, eta, max_checkpoint_size):
    monkeypatch.setattr(descent, "MAX_CHECKPOINT_SIZE", max_checkpoint_size)
    b, w, steps = 0.0, 0.5, 0
    while np.isfinite(change := (error := 12 - b - 10 * w) * 10 * eta):
        b, w, steps = b + eta * error, w + change, steps + 1
    model = Network((), eta, 1000, w0=0.5).fit([10] * 3, [12] * 3)
    assert (model.diverged_, model.trace_.overflowed, model.trace_.n_steps) == (True, True, steps)
    assert_allclose(model.w_[0], [[b, w]])
    assert model.trace_.curves.loss[-1] == np.inf


def test_huge_inputs_give_probabilities_and_a_finite_loss():
    for y in (TWO_CLASSES, THREE_CLASSES):
        model = NetworkClassifier((), n_iter=2).fit(1e6 * X, y)
        assert_allclose(model.predict_proba(1e6 * X).sum(axis=1), 1)
        assert np.isfinite(model.trace_.curves.loss).all()


def test_progress_is_reported_and_may_stop_the_run():
    fractions = []
    Network(n_iter=100).fit(X, TARGETS, progress=fractions.append)
    assert fractions == sorted(fractions)
    assert 0 <= fractions[0] < 0.8 < fractions[-1] <= 1
    with pytest.raises(ZeroDivisionError):
        Network().fit(X, TARGETS, progress=lambda fraction: 1 / (fraction < 0.5))


@pytest.mark.parametrize("labels", [["no", "yes"], [False, True], [2.5, 7], [1, "b"]])
def test_any_labels_and_a_single_point(labels):
    corners, y = pd.DataFrame(datasets.gate("xor")[0]), [labels[i] for i in (0, 1, 1, 0)]
    model = NetworkClassifier(eta=0.5).fit(corners, y)
    assert (model.predict(corners).tolist(), model.predict([0, 1])) == (y, labels[1])
    assert model.predict_proba([0, 1]).shape == (2,)


def test_the_callers_arrays_are_copied():
    initial_weights, y = [np.ones((2, 4))], TARGETS.copy()
    model = Network((), w0=initial_weights).fit(X, y)
    y[:] = model.w_[0][:] = 99
    assert (initial_weights[0] == 1).all()
    assert_array_equal(model.trace_.targets, TARGETS)
    assert 99 not in model.w_[0]


def fit_classifier():
    return NetworkClassifier(n_iter=1).fit(X, TWO_CLASSES)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Network(4), "hidden"),
        (lambda: Network((4, 0)), "hidden"),
        (lambda: Network(eta=0), "positive"),
        (lambda: Network(activation="step"), "activation"),
        (lambda: Network(output="tanh"), "output"),
        (lambda: Network(loss="hinge"), "loss"),
        (lambda: Network(loss="cross-entropy"), "sigmoid"),
        (lambda: Network(batch_size=0), "batch_size"),
        (lambda: Network(l2=-1), "l2"),
        (lambda: Network().predict(X), "call fit"),
        (lambda: Network().fit([1, np.nan], [1, 2]), "NaN.*row 2"),
        (lambda: Network().fit([1, 2], [1, np.inf]), "infinity"),
        (lambda: Network().fit(X, [1, 2]), "12 rows and y has 2"),
        (lambda: Network(w0=[[[1, 2]]]).fit(X, TWO_CLASSES), r"\(4, 4\), \(1, 5\)"),
        (lambda: Network(w0="zeros").fit(X, TWO_CLASSES), "w0"),
        (lambda: Network(w0=np.nan).fit(X, TWO_CLASSES), "NaN"),
        (lambda: Network(output="sigmoid", loss="cross-entropy").fit([1], [2]), "0 and 1"),
        (lambda: NetworkClassifier().fit([1, 2], [1, 1]), "one class"),
        (lambda: NetworkClassifier().fit([1, 2], [1, None]), "missing"),
        (lambda: NetworkClassifier().fit(range(200), range(200)), "200 classes"),
        (lambda: fit_classifier().predict([[1, 2]]), "2 features"),
        (lambda: fit_classifier().trace_.curves_on(X, THREE_CLASSES), "label 'a'"),
        (lambda: fit_classifier().trace_.outputs([1, 2], X), "21 numbers"),
        (lambda: fit_classifier().trace_.weights_at(13), "0 to 12"),
        (lambda: fit_classifier().trace_.working(0), "1 to 12"),
    ],
)
def test_invalid_input_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()
