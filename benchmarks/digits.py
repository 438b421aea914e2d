"""The Digits page: its network against scikit-learn's, its scenes, and its drawing pad."""

import base64
import json
import warnings
from functools import partial

import numpy as np
from numpy.testing import assert_allclose
from sklearn.exceptions import ConvergenceWarning

from perceptron_core.arrays import ignore_progress
from perceptron_ui.hosts.queries import answer_query
from perceptron_ui.images.builder import build_image_scene
from perceptron_ui.registry import REGISTRY
from perceptron_ui.state.app_state import SessionState
from perceptron_ui.state.limits import MAX_SCENE_BYTES
from perceptron_ui.state.url_codec import parse_query

from .networks import InitializedReference
from .report import format_duration, print_row, report_speedup, time_interleaved


def open_page(**query):
    return parse_query("digits", query, SessionState(REGISTRY))


def compare_with_mlp(state):
    """Both sides have the page's settings and initial weights, and must reach the same model."""
    settings, X, y = state.settings, state.data.X, state.data.y
    # scikit-learn divides its L2 term by each batch's size, so only equal batches can agree.
    row_count = len(y) - len(y) % settings.batch_size
    X, y, model = X[:row_count], y[:row_count], state.experiment.create_estimator()
    reference = InitializedReference(
        settings.hidden,
        settings.activation,
        solver="sgd",
        momentum=0,
        alpha=settings["l2"] * settings.batch_size,
        batch_size=settings.batch_size,
        learning_rate_init=settings.eta,
        max_iter=settings.epochs,
        n_iter_no_change=settings.epochs,
    )
    model.shuffle = reference.shuffle = False
    trace = model.fit(X, y).trace_
    reference.initial_weights = trace.matrices(trace.weights_at(0))
    assert_allclose(model.predict_proba(X), reference.fit(X, y).predict_proba(X), atol=1e-6)
    model.shuffle = reference.shuffle = True
    label = (
        f"{row_count:,} digits, {settings.hidden[0]} {settings.activation} units, batches of "
        f"{settings.batch_size}, {settings.epochs} epochs, shuffled, against `MLPClassifier.fit`"
    )
    seconds = time_interleaved(partial(model.fit, X, y), partial(reference.fit, X, y), seconds=3)
    report_speedup(label, *seconds, target=3)


def measure_scene(label, **query):
    def build_scene():
        return build_image_scene(open_page(**query), ignore_progress)

    size, (seconds,) = len(build_scene().pack()), time_interleaved(build_scene)
    result, target = f"{size / 1e6:.2f} MB", f"under {MAX_SCENE_BYTES / 1e6:g} MB"
    label = f"The scene of {label}"
    print_row(label, format_duration(seconds), "", result, target, size < MAX_SCENE_BYTES)


def measure_pad():
    scene, angles = build_image_scene(open_page(), ignore_progress), np.linspace(0, 2 * np.pi, 100)
    request = {
        "strokes": [np.column_stack([np.cos(angles), 2 * np.sin(angles)]).tolist()],
        "model": scene.model,
        "weights": base64.b64encode(scene.arrays["weights"][-1].tobytes()).decode(),
    }
    read_drawing = partial(answer_query, "read-drawing", json.dumps(request))
    assert json.loads(read_drawing())["prediction"] == 0
    print_row("Reading a stroke of 100 points", format_duration(*time_interleaved(read_drawing)))


def run_benchmarks():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        compare_with_mlp(open_page())
        compare_with_mlp(open_page(hidden="64"))
    measure_scene("the perceptron on 3 and 8", rule="perceptron")
    measure_scene("the multiclass perceptron", rule="multiclass")
    measure_scene("32 hidden units")
    measure_scene("64 hidden units", hidden="64")
    measure_pad()
