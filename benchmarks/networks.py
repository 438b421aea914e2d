"""Networks against scikit-learn's MLP, from the same weights. Our side includes its trace."""

import warnings
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.testing import assert_allclose
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from perceptron_core import NetworkClassifier, datasets, standardise

from .report import report_speedup, time_interleaved


class InitializedReference(MLPClassifier):
    """Starts from `initial_weights`, for which scikit-learn has no parameter."""

    def _initialize(self, *args):
        super()._initialize(*args)
        self.coefs_ = [matrix[:, 1:].T.copy() for matrix in self.initial_weights]
        self.intercepts_ = [matrix[:, 0].copy() for matrix in self.initial_weights]


class Solver(NamedTuple):
    label: str
    eta: float
    options: dict
    reference_options: dict
    target: int  # speedup
    tolerance: float = 1e-6  # of the predicted probabilities


PLAIN = Solver("", 0.1, {}, {"solver": "sgd", "momentum": 0}, 10)
MOMENTUM = Solver(
    ", momentum", 0.01, {"momentum": 0.9}, {"solver": "sgd", "nesterovs_momentum": False}, 8
)
# scikit-learn places Adam's epsilon differently, and a long run amplifies that.
ADAM = Solver(", Adam", 0.01, {"optimizer": "adam"}, {"solver": "adam"}, 8, tolerance=0.01)


def compare_with_mlp(label, data, hidden, batch_size, epochs, activation="tanh", solver=PLAIN):
    X, y = standardise(data[0]), data[1]
    model = NetworkClassifier(
        hidden, solver.eta, epochs, batch_size=batch_size, activation=activation, **solver.options
    )
    trace = model.fit(X, y).trace_
    reference = InitializedReference(
        hidden,
        activation,
        alpha=0,
        batch_size=batch_size,
        learning_rate_init=solver.eta,
        max_iter=epochs,
        n_iter_no_change=epochs,
        shuffle=False,
        **solver.reference_options,
    )
    reference.initial_weights = trace.matrices(trace.weights_at(0))
    assert_allclose(
        model.predict_proba(X), reference.fit(X, y).predict_proba(X), atol=solver.tolerance
    )
    layers = " + ".join(map(str, hidden))
    label = f"{label}, {layers} {activation} units, batches of {batch_size}, {epochs} epochs"
    label += solver.label
    # Only a fixed order can give the same weights. Shuffling, its default, slows scikit-learn.
    for shuffle, order in ((False, "in order"), (True, "shuffled")):
        model.shuffle = reference.shuffle = shuffle
        our_seconds, seconds_with_curves, other_seconds = time_interleaved(
            lambda: model.fit(X, y),
            lambda: model.fit(X, y).trace_.curves,
            lambda: reference.fit(X, y),
        )
        report_speedup(
            f"{label}, {order}, against `MLPClassifier.fit`",
            our_seconds,
            other_seconds,
            solver.target,
        )
    report_speedup(
        "The same, with the loss and points wrong after each epoch",
        seconds_with_curves,
        other_seconds,
    )


def run_benchmarks():
    wide = np.random.default_rng(0).normal(size=(5000, 50))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        for solver in (PLAIN, MOMENTUM, ADAM):
            compare = partial(compare_with_mlp, solver=solver)
            compare("XOR", datasets.gate("xor"), (2,), 1, 500)
            compare("200 circle points", datasets.circles(200, 0), (4,), 10, 100)
            compare("200 spiral points", datasets.spirals(200, 0), (8, 8), 10, 200)
            compare("Three iris species", datasets.iris_species(), (4,), 10, 100)
        compare_with_mlp("10,000 moon points", datasets.moons(10_000, 0), (8,), 32, 10, "relu")
        compare_with_mlp("100,000 moon points", datasets.moons(100_000, 0), (8, 8), 200, 5)
        compare_with_mlp(
            "5,000 rows of 50 features", (wide, wide[:, 0] * wide[:, 1] > 0), (8,), 32, 10
        )
