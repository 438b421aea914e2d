"""`show` plays the run that was fitted."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from harness import ROOT

from perceptron_core import (
    Adaline,
    DeltaRule,
    Hebb,
    Network,
    NetworkClassifier,
    Perceptron,
    datasets,
)
from perceptron_ui import show
from perceptron_ui.hosts.fitted_model import create_fitted_state
from perceptron_ui.views.view_model import build_standalone_view

INITIAL_WEIGHTS = [np.full((2, 3), 0.3), np.array([[0.1, -0.2, 0.4]])]
MODELS = [
    Perceptron(),
    Perceptron(1e-9, 3, w0="random", form="binary", tie="negative", shuffle=True, seed=2**40),
    Perceptron(500, 12_000, w0=2, form="label", tie="mistake", bias=False),
    Adaline(w0="random", shuffle=True),
    Adaline(0.01, batch=True, average=False),
    Adaline(1e6),
    Hebb(w0=-1),
    DeltaRule(),
    DeltaRule(1e200),
    DeltaRule(1e-7, 5, "random", bias=True, batch=True),
    Network(n_iter=5),
    Network((), 50, 20),
    Network((3,), 1e200, 2, activation="relu"),
    Network((20, 3, 3, 3, 3), 0.01, 5, activation="relu", batch_size=None, l2=20, w0=0.1),
    NetworkClassifier((), n_iter=5, loss="squared"),
    NetworkClassifier((12, 2), 20, 30, activation="sigmoid", batch_size=7, shuffle=True),
]


def build_model_scene(model, lang="en"):
    return build_standalone_view(create_fitted_state(model, lang)).build_scene(
        lambda fraction: None
    )


def assert_same_run(model):
    arrays, trace = build_model_scene(model).arrays, model.trace_
    is_whole_step = arrays["step"] % 1 == 0  # a network also has frames within a step
    steps = arrays["step"][is_whole_step].astype(int)
    fitted = trace.weights_at(steps)
    assert (steps[0], steps[-1]) == (0, trace.n_steps)
    np.testing.assert_array_equal(arrays["weights"][arrays["after"][is_whole_step]], fitted)
    assert show(model)._repr_html_().startswith("<iframe")


@pytest.mark.parametrize("feature_count", [1, 2, 30])
@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_every_frame_holds_the_fitted_weights(model, feature_count):
    X = np.random.default_rng(feature_count).normal(size=(25, feature_count))
    y = np.where(X[:, 0] > 0, "yes", "no") if model.has_classes else X.sum(axis=1)
    assert_same_run(model.fit(X, y))


def test_given_starts_three_classes_and_several_outputs():
    X, y = datasets.gate("xor")
    assert_same_run(Perceptron(w0=[1e9, -2, 3]).fit(X, y))
    assert_same_run(NetworkClassifier((2,), w0=INITIAL_WEIGHTS).fit(X, y))
    assert_same_run(NetworkClassifier(n_iter=2).fit(*datasets.iris_species()))
    assert_same_run(Network(output="sigmoid", loss="cross-entropy").fit(X, X))
    assert_same_run(Network().fit(X[:, 0], X))
    assert_same_run(DeltaRule().fit([10], [12]))


@pytest.mark.parametrize(
    ("model", "changes"),
    [
        (Perceptron(), {"eta": 3, "form": "label", "tie": "mistake", "bias": False, "n_iter": -1}),
        (DeltaRule(), {"eta": 3, "batch": True, "bias": True, "w0": "random"}),
        (NetworkClassifier(), {"hidden": (9, 9), "activation": "relu", "l2": 1, "eta": None}),
    ],
)
def test_settings_changed_after_fit_change_nothing(model, changes):
    before = show(model.fit(*datasets.gate("and")))._repr_html_()
    assert show(model.set_params(**changes))._repr_html_() == before


def test_columns_and_labels_give_the_names():
    X = pd.DataFrame({"<b>size</b>": [0, 1, 2], 7: [1, 0, 2]})
    for labels, names in [
        (["b", "a-1.0", "b"], ["a-1.0", "b"]),
        ([-1.0, 2.5, 2.5], ["−1", "2.5"]),
        ([True, False, True], ["False", "True"]),
    ]:
        plane = build_model_scene(Perceptron().fit(X, labels)).panels[0]
        assert plane["names"] == names
    titles = [plane["figure"]["layout"][axis]["title"]["text"] for axis in ("xaxis", "yaxis")]
    assert titles == ["&lt;b&gt;size&lt;/b&gt;", "7"]


def test_a_model_that_cannot_be_drawn_raises_an_error_with_the_cause():
    X = np.arange(48.0).reshape(12, 4)
    for model, message in [
        (Hebb(), "Hebb is not fitted"),
        (NetworkClassifier(), "NetworkClassifier is not fitted"),
        (NetworkClassifier(n_iter=1).fit(X[:, :2], np.arange(12) % 11), "at most 10 classes"),
        (Network((100, 100), n_iter=1).fit(X, X[:, 0]), "at most 5,000 weights"),
    ]:
        with pytest.raises(ValueError, match=message):
            show(model)
    with pytest.raises(ValueError, match="lang must be one of"):
        show(Hebb().fit(*datasets.gate("or")), lang="fr")
    with pytest.raises(TypeError, match=r"not builtins\.list"):
        show([])


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        (Perceptron(margin=0.5), "≤ 0.5, so change"),
        (Perceptron(learn_bias=False), "but b is fixed"),
        (Perceptron(tie="negative-update"), "z ≥ 0, so change = 0.01 × (−2) × x"),
        (DeltaRule(momentum=0.5), "change = v = 0.5 × "),
        (Adaline(optimizer="adam", batch_size=2), "0.999 × "),
        (Adaline(batch_size=2, average=False), "sum(error × x)"),
        (Network(optimizer="rmsprop", decay=0.1), "η = 0.05 / (1 + 0.1 × "),
        (NetworkClassifier(optimizer="nesterov", momentum=0.5), "change = 0.5 × "),
        (Network(bias=False, batch_size=2, average=False), "sum(δ × "),
        (Network(activation="bipolar", output="bipolar", loss="sum-of-squares"), "δ = 2 × ("),
    ],
    ids=repr,
)
def test_an_optimizer_or_a_convention_is_shown_with_its_own_calculation(model, expected):
    assert_same_run(model.fit(*datasets.gate("and")))
    assert expected in str(build_model_scene(model).get_header())


def test_the_package_imports_nothing_and_show_needs_numpy_alone():
    program = """
import sys
before = set(sys.modules)
import perceptron_ui
assert "numpy" not in sys.modules
from perceptron_core import Hebb
perceptron_ui.show(Hebb().fit([0, 1], [0, 1]))
modules = [module for name, module in sys.modules.items() if name not in before]
print(*sorted({module.__name__.split(".")[0] for module in modules if "-packages" in str(module)}))
"""
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True)
    assert set(printed.split()) - {"plotly", "_plotly_utils"} == {"numpy"}  # for its JavaScript
