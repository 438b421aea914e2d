"""A grid of the Explore page against scikit-learn's `GridSearchCV`, from the same weights."""

import time
import warnings
from dataclasses import replace

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV, PredefinedSplit

from perceptron_ui.explore.grid import create_grid, iter_grid_results

from .limits import build_scene, create_state
from .networks import InitializedReference
from .report import print_row, report_speedup, time_interleaved

RATES = [float(f"{eta:.2g}") for eta in np.geomspace(0.001, 1, 20)]
MOMENTA = [index / 20 for index in range(20)]
EPOCHS = 30
QUERY = (
    f"data=circles&n=200&test=0.3&rule=network&shuffle=0&epochs={EPOCHS}&mode=grid"
    f"&values={'_'.join(map(str, RATES))}&vary2=momentum&values2={'_'.join(map(str, MOMENTA))}"
)


def search_reference(run):
    """Return the test accuracy by rate and momentum, from one fit for each, in one process."""
    trace, (test_X, test_y) = run.experiment.run(), run.test_set

    class Reference(InitializedReference):  # a clone keeps only a class's attributes
        initial_weights = trace.matrices(trace.weights_at(0))

    estimator = Reference(
        run.settings.hidden,
        run.settings.activation,
        solver="sgd",
        alpha=0,
        batch_size=run.settings.batch_size,
        max_iter=EPOCHS,
        n_iter_no_change=EPOCHS,
        nesterovs_momentum=False,
        shuffle=False,
    )
    X = run.experiment.scale_features(np.vstack([run.data.X, test_X]))
    split = PredefinedSplit([-1] * len(run.data.y) + [0] * len(test_y))
    parameters = {"learning_rate_init": RATES, "momentum": MOMENTA}
    search = GridSearchCV(estimator, parameters, cv=split, refit=False)
    return search.fit(X, np.r_[run.data.y, test_y]).cv_results_["mean_test_score"]


def run_benchmarks():
    grid = create_grid(create_state("explore", QUERY))
    results = dict(iter_grid_results(grid, lambda fraction: None))
    accuracies = [results[cell.run_index].test.accuracy[-1] for cell in sorted(grid.cells)]
    final_only = replace(grid, epochs=np.array([0, EPOCHS]))
    scores_seconds, scene_seconds = time_interleaved(
        lambda: list(iter_grid_results(final_only, lambda fraction: None)),
        lambda: build_scene(create_state("explore", QUERY)).pack(),
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        started_at = time.perf_counter()
        expected = search_reference(grid.base)  # once, because it is slow
        other_seconds = time.perf_counter() - started_at
    label = f"Grid of 20 rates x 20 momenta, circles, {EPOCHS} epochs, against `GridSearchCV`"
    report_speedup(label, scores_seconds, other_seconds, 20)
    label = "The same, from the URL to the packed scene, with learning curves"
    report_speedup(label, scene_seconds, other_seconds, 20)
    # A high rate with a high momentum amplifies the differences in rounding.
    equal_count = np.isclose(accuracies, expected).sum()
    assert equal_count >= 0.95 * len(expected), f"Only {equal_count} test accuracies are equal."
    print_row("Cells with the same test accuracy", f"{equal_count} of {len(expected)}")
