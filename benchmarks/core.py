"""The Python classes against scikit-learn and the textbook loop. Our side includes its trace."""

from functools import partial
from itertools import product
from unittest import mock

import numpy as np
from numpy.testing import assert_allclose
from sklearn import linear_model

from perceptron_core import (
    Adaline,
    DeltaRule,
    Experiment,
    Perceptron,
    datasets,
    get_beans,
    sweep_rates,
)
from perceptron_core.analysis import separability
from perceptron_core.analysis.caching import cache_by_content
from perceptron_ui.algorithms.base import build_run_scene
from perceptron_ui.explore.grid import RATES
from perceptron_ui.exports.files import EXPORTS
from perceptron_ui.registry import REGISTRY
from perceptron_ui.state.app_state import SessionState
from perceptron_ui.state.url_codec import create_single_run, parse_query

from .report import format_duration, print_row, report_speedup, time_interleaved


def get_reference_weights(reference):
    return np.r_[reference.intercept_, reference.coef_.ravel()]


def fit_reference_perceptron(X, y, epochs, eta=0.5, by_epoch=False):
    reference = linear_model.Perceptron(eta0=2 * eta, max_iter=epochs, shuffle=False, tol=None)
    if not by_epoch:
        return get_reference_weights(reference.fit(X, y))
    return [
        get_reference_weights(reference.partial_fit(X, y, classes=[-1, 1])) for _ in range(epochs)
    ][-1]


def fit_reference_delta_rule(X, y, epochs, eta, start, bias, by_epoch=False):
    reference = linear_model.SGDRegressor(
        penalty=None,
        learning_rate="constant",
        eta0=eta,
        tol=None,
        shuffle=False,
        fit_intercept=bias,
    )
    reference.set_params(max_iter=1 if by_epoch else epochs).fit(
        X, y, coef_init=np.full(X.shape[1], start)
    )
    for _ in range(epochs - 1 if by_epoch else 0):
        reference.partial_fit(X, y)
    return get_reference_weights(reference)


def train_numpy_loop(X, y, eta, epochs):
    """Run the textbook loop in floats, which is much faster than in decimals."""
    w = np.zeros(1 + X.shape[1])
    for _ in range(epochs):
        for x, target in zip(X, y, strict=True):
            prediction = 1 if w[0] + np.dot(w[1:], x) >= 0 else -1
            if prediction != target:
                w[0] += eta * (target - prediction)
                w[1:] += eta * (target - prediction) * x
    return w


def compare_implementations(label, our_function, reference_function, target=None):
    assert_allclose(our_function(), reference_function(), rtol=1e-7, atol=1e-9)
    report_speedup(label, *time_interleaved(our_function, reference_function), target)


def generate_linear_data(row_count, feature_count=2, gap=0.0, noise_fraction=0.0):
    rng = np.random.default_rng(row_count)
    X, direction = (
        rng.uniform(-1, 1, (2 * row_count, feature_count)),
        rng.normal(size=feature_count),
    )
    distance = X @ direction / np.linalg.norm(direction) - 0.1
    indices = np.flatnonzero(np.abs(distance) >= gap / 2)[:row_count]
    return X[indices], np.sign(distance[indices]) * np.where(
        rng.random(row_count) < noise_fraction, -1, 1
    )


def report_perceptrons():
    def report_case(label, data, epochs, target=None, by_epoch=False):
        model = Perceptron(0.5, epochs, tie="mistake")
        reference = partial(fit_reference_perceptron, *data, epochs, by_epoch=by_epoch)
        reference_method = "`partial_fit`" if by_epoch else "`fit`"
        compare_implementations(
            f"Perceptron, {label}, against {reference_method}",
            lambda: model.fit(*data).w_,
            reference,
            target,
        )

    report_case("iris, 10 epochs", datasets.iris(), 10, 8)
    report_case("100,000 rows, gap 0.01, 20 epochs", generate_linear_data(100_000, gap=0.01), 20, 2)
    report_case("100,000 rows, no gap, 20 epochs", generate_linear_data(100_000), 20, 1)
    report_case(
        "20,000 rows of 50 features, gap 0.05, 20 epochs",
        generate_linear_data(20_000, 50, 0.05),
        20,
        1,
    )
    for pair in (
        ("setosa", "versicolor", "sepal-length", "sepal-width"),
        ("versicolor", "virginica", "sepal-length", "petal-length"),
        ("versicolor", "virginica", "petal-length", "petal-width"),
    ):
        X, y = datasets.load_two_species("iris", *pair)
        # In whole millimetres scikit-learn's floats give the same ties as ours.
        report_case(
            f"{' '.join(pair)}, 1,000 epochs", (np.round(10 * X), y), 1000, 40, by_epoch=True
        )
    noisy = generate_linear_data(5000, noise_fraction=0.1)
    label = "5,000 rows, 10% wrong labels, 50 epochs"
    report_case(label, noisy, 50, 1, by_epoch=True)
    model, loop = Perceptron(0.5, 50), partial(train_numpy_loop, *noisy, 0.5, 50)
    compare_implementations(
        f"Perceptron, {label}, against the NumPy loop",
        lambda: model.fit(*noisy).w_,
        loop,
        4,
    )


def report_delta_rules():
    def report_case(label, model, X, y, target=None):
        reference = partial(fit_reference_delta_rule, X, y, 100, model.eta, model.w0, model.bias)
        compare_implementations(
            f"{label}, 100 epochs, against `SGDRegressor.fit`",
            lambda: model.fit(X, y).w_,
            reference,
            target,
        )

    for count, target in ((100, 5), (10_000, 2)):
        xs, ys = get_beans(count, seed=1)
        report_case(f"Delta rule, {count:,} beans", DeltaRule(), xs[:, None], ys, target)
    report_case("Adaline, iris", Adaline(), *datasets.iris(), 2)
    report_case("Adaline, 2,000 rows of 10 features", Adaline(), *generate_linear_data(2000, 10))
    report_case("Adaline, 2,000 rows of 50 features", Adaline(), *generate_linear_data(2000, 50), 1)


def report_shuffled_training():
    """Each implementation shuffles differently, so the weights are not compared."""
    options = {"max_iter": 100, "tol": None}
    delta = linear_model.SGDRegressor(penalty=None, learning_rate="constant", eta0=0.001, **options)
    pairs = {
        "Perceptron": (Perceptron(0.5, 100, shuffle=True), linear_model.Perceptron(**options)),
        "Adaline": (Adaline(shuffle=True), delta),
    }
    for (name, models), feature_count in product(pairs.items(), (2, 50)):
        data = generate_linear_data(2000, feature_count, noise_fraction=0.05)
        label = (
            f"{name}, shuffled, 2,000 rows of {feature_count} features, 5% wrong labels, 100 epochs"
        )
        times = time_interleaved(*(partial(model.fit, *data) for model in models))
        report_speedup(f"{label}, against `fit`", *times, 2)


def report_sweeps():
    xs, ys = get_beans(100, seed=0)
    beans = Experiment(xs[:, None], ys, "delta", n_iter=100, w0=0.5)
    iris = Experiment(*datasets.iris(), n_iter=100, tie="mistake")
    references = {
        "iris": lambda eta: fit_reference_perceptron(iris.X, iris.y, 100, eta, by_epoch=True),
        "beans": lambda eta: fit_reference_delta_rule(
            beans.X, beans.y, 100, eta, 0.5, False, by_epoch=True
        ),
    }
    for name, experiment in (("iris", iris), ("beans", beans)):

        def sweep_reference(reference=references[name]):
            return np.array([reference(eta) for eta in RATES])

        sweep = sweep_rates(experiment, RATES)
        stable = ~sweep.diverged[:, -1]  # scikit-learn clips the steps of a diverging run
        assert_allclose(sweep.weights[stable], sweep_reference()[stable], rtol=1e-7)
        times = time_interleaved(partial(sweep_rates, experiment, RATES), sweep_reference)
        report_speedup(f"Sweep of 40 rates x 100 epochs, {name}, against `partial_fit`", *times, 50)


def report_scenes_and_exports():
    def create_state(**query):
        return create_single_run(
            parse_query("explore", {"epochs": "100", **query}, SessionState(REGISTRY))
        )

    def create_scene_task(**query):
        def build_uncached():
            empty_cache = cache_by_content(separability.get_cached_separation.__wrapped__)
            with mock.patch.object(separability, "get_cached_separation", empty_cache):
                return build_run_scene(create_state(**query)).pack()

        return build_uncached

    def create_export_task(kind):
        return partial(EXPORTS[kind], create_state(), lambda fraction: None)

    overlap = {"data": "iris", "neg": "virginica"}
    tasks = {
        "Whole scene with verdict, iris": create_scene_task(data="iris"),
        "Whole scene with verdict, beans": create_scene_task(data="beans"),
        "Whole scene, shuffled beans": create_scene_task(data="beans", shuffle="1"),
        "Whole scene, shuffled, with pocket": create_scene_task(**overlap, shuffle="1", pocket="1"),
        "Whole scene with tried suggestions, raw penguins": create_scene_task(data="penguins"),
        "Whole scene with tried suggestions, diverging beans": create_scene_task(
            data="beans", eta="10", shuffle="1"
        ),
        "Whole scene with tried suggestions, raw Adaline": create_scene_task(
            data="iris", rule="adaline", standardise="0", eta="0.1"
        ),
        "Export of 10,000 updates as CSV": create_export_task("csv"),
        "Export as HTML": create_export_task("html"),
        "Export as a script": create_export_task("py"),
    }
    for label, task in tasks.items():
        (seconds,) = time_interleaved(task, seconds=0.5)
        print_row(label, format_duration(seconds), target="100 ms", met=seconds <= 0.1)
    heaviest = {
        "noisy shuffled perceptron, with pocket": create_scene_task(
            data="blobs", n="10000", epochs="500", flip="0.5", shuffle="1", pocket="1"
        ),
        "shuffled beans": create_scene_task(n="10000", epochs="500", shuffle="1"),
    }
    for label, task in heaviest.items():
        print_row(
            f"Whole scene, 5 million visits, {label}",
            format_duration(*time_interleaved(task, seconds=0)),
        )


def run_benchmarks():
    report_perceptrons()
    report_delta_rules()
    report_shuffled_training()
    report_sweeps()
    report_scenes_and_exports()
