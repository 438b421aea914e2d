"""`show` with many classes, images, pipelines, test data and lists of models."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from perceptron_core import (
    Adaline,
    DeltaRule,
    MulticlassPerceptron,
    Network,
    NetworkClassifier,
    Perceptron,
    datasets,
)
from perceptron_ui import show
from perceptron_ui.hosts.fitted_model import create_fitted_state
from perceptron_ui.hosts.notebook import create_comparison_state
from perceptron_ui.views.view_model import build_standalone_view

X, SIGNS = datasets.blobs(60, 0.1, 0.1, seed=0)
LABELS = np.where(SIGNS > 0, "yes", "no")
PIXELS, DIGITS = (array[:300] for array in datasets.digits())


def build_scene(state):
    return build_standalone_view(state).build_scene(lambda fraction: None)


def get_test_accuracy(scene):
    return scene.arrays["test_accuracy"][-1] / 1000


@pytest.mark.parametrize("image_shape", [(), (8, 8)])
@pytest.mark.parametrize("model", [MulticlassPerceptron(), NetworkClassifier((8,), 0.01, 3)])
def test_ten_classes_with_test_data(model, image_shape):
    labels = np.array(list("abcdefghij"))[DIGITS.astype(int)]
    test_data = PIXELS[200:], labels[200:]
    model.fit(PIXELS[:200], labels[:200])
    scene = build_scene(create_fitted_state(model, "en", test_data, image_shape))
    assert (scene.kind == "images") == bool(image_shape)
    wrong = round(100 * (1 - model.score(*test_data)))
    assert f"Test set: {wrong} of 100 misclassified." in scene.verdict["detail"]
    assert model.classes_.tolist() == list("abcdefghij")


@pytest.mark.parametrize(
    "model", [Perceptron(), Adaline(), MulticlassPerceptron(), NetworkClassifier(n_iter=3)]
)
def test_a_pipeline_transforms_the_test_data_and_keeps_the_names(model):
    frame = pd.DataFrame(100 + 5 * X, columns=["length", "width"])
    pipeline = make_pipeline(StandardScaler(), model).fit(frame[:40], LABELS[:40])
    scene = build_scene(create_fitted_state(pipeline, "en", (frame[40:], LABELS[40:])))
    assert get_test_accuracy(scene) == pytest.approx(pipeline.score(frame[40:], LABELS[40:]))
    assert json.loads(scene.attributes["features"]) == ["length", "width"]
    assert np.allclose(scene.arrays["test_points"][:, :2], pipeline[0].transform(frame[40:]))


def test_a_pipeline_may_flatten_images():
    images = PIXELS.reshape(-1, 8, 8)
    flatten = FunctionTransformer(lambda batch: batch.reshape(len(batch), -1))
    pipeline = make_pipeline(flatten, MulticlassPerceptron(n_iter=2)).fit(images, DIGITS)
    player = show(pipeline, test_data=(images[:20], DIGITS[:20]), image_shape=(8, 8))
    assert "MulticlassPerceptron" in repr(player)


@pytest.mark.parametrize("model", [DeltaRule(0.01, bias=True), Network(n_iter=3)])
def test_regression_with_test_data(model):
    model.fit(X[:40, 0], X[:40, 1])
    scene = build_scene(create_fitted_state(model, "en", (X[40:, 0], X[40:, 1])))
    error = np.mean((model.predict(X[40:, 0]) - X[40:, 1]) ** 2)
    assert scene.arrays["test_loss"][-1] == pytest.approx(error / (1 + isinstance(model, Network)))


@pytest.mark.parametrize(
    ("models", "labels"),
    [
        ([Perceptron(), Adaline(n_iter=5)], ["Perceptron", "Adaline"]),
        ([Perceptron(), Perceptron()], ["#1", "#2"]),
        ([MulticlassPerceptron(shuffle=s) for s in (0, 1)], ["shuffle=0", "shuffle=1"]),
        ([NetworkClassifier((n,), n_iter=3) for n in (2, 3)], ["hidden=(2,)", "hidden=(3,)"]),
    ],
)
def test_a_list_is_a_comparison(models, labels):
    test_data = X[40:], LABELS[40:]
    states = [create_fitted_state(m.fit(X[:40], LABELS[:40]), "en", test_data) for m in models]
    scene = build_scene(create_comparison_state(states))
    assert [run["label"] for run in scene.runs] == labels
    expected = [model.trace_.curves_on(*test_data).loss[-1] for model in models[:1]]
    assert scene.arrays["scores"][-1, 0] == pytest.approx(expected[0])
    assert "comparison" in repr(show(models))


def fit_perceptron(rows=slice(None)):
    return Perceptron().fit(X[rows], LABELS[rows])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: show([fit_perceptron()] * 5), "2 to 4 models, not 5"),
        (lambda: show([fit_perceptron(), fit_perceptron(slice(30))]), "same X and y"),
        (lambda: show([fit_perceptron(), MulticlassPerceptron().fit(X, LABELS)]), "no mixture"),
        (lambda: show(fit_perceptron(), image_shape=(8, 8)), "model's 2 features"),
        (lambda: show(fit_perceptron(), test_data=(X[:1], ["maybe"])), "'maybe'"),
        (lambda: show(MulticlassPerceptron().fit(np.arange(22), np.arange(22) // 2)), "has 11"),
        (lambda: show(Adaline(optimizer="adam").fit(X, SIGNS).partial_fit(X, SIGNS)), "Use fit"),
    ],
)
def test_what_cannot_be_shown_names_the_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()
