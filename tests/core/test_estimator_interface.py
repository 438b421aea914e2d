"""scikit-learn's estimator interface: its own checks, scores, coefficients and `partial_fit`."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone, is_classifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.utils.estimator_checks import check_estimator

from perceptron_core import (
    Adaline,
    DeltaRule,
    Hebb,
    MulticlassPerceptron,
    Network,
    NetworkClassifier,
    Perceptron,
    datasets,
    standardise,
)

EXPECTED_FAILURES = {
    "check_fit1d": "A flat X is one feature, as the documented examples pass it.",
    "check_fit2d_predict1d": "For a model with several features, a flat X is one point.",
    "check_do_not_raise_errors_in_init_or_set_params": "The constructor validates its parameters.",
    "check_dtype_object": "All bad input raises ValueError, and this check expects TypeError.",
    "check_estimators_unfitted": "It expects scikit-learn's own NotFittedError class.",
    "check_supervised_y_2d": "It expects scikit-learn's own DataConversionWarning class.",
}
X, SIGNS = datasets.blobs(60, 0.1, 0.1, seed=0)
LABELS, TARGETS = np.where(SIGNS > 0, "yes", "no"), X @ [1, -2] + SIGNS / 4
CLASSIFIERS = [Perceptron(), Adaline(), Hebb(), MulticlassPerceptron(), NetworkClassifier(n_iter=5)]
MODELS = [*CLASSIFIERS, DeltaRule(), Network(n_iter=5)]


def get_targets(model):
    return LABELS if is_classifier(model) else TARGETS


def get_final_weights(model):
    return model.trace_.weights_at(model.trace_.n_steps)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_check_estimator_fails_only_as_expected(model):
    results = check_estimator(model, on_fail=None)
    failures = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    expected = set(EXPECTED_FAILURES)
    if type(model) is Network:  # it takes several targets, so a column is no special case
        expected.remove("check_supervised_y_2d")
    assert set(failures) == expected, failures
    assert sum(result["status"] == "passed" for result in results) >= 40


@pytest.mark.parametrize("model", CLASSIFIERS, ids=repr)
def test_roc_auc_ranks_by_the_decision_function(model):
    expected = []
    for train, test in StratifiedKFold(3).split(X, LABELS):
        fitted = clone(model).fit(X[train], LABELS[train])
        scores = fitted.decision_function(X[test])
        assert ((scores > 0) == (fitted.predict(X[test]) == "yes")).all()
        expected.append(roc_auc_score(LABELS[test], scores))
    assert_allclose(cross_val_score(model, X, LABELS, cv=3, scoring="roc_auc"), expected)


@pytest.mark.parametrize("model", CLASSIFIERS, ids=repr)
def test_one_versus_rest_takes_the_highest_score(model):
    features, y = datasets.iris_species()
    features = standardise(features)
    scores = [clone(model).fit(features, y == k).decision_function(features) for k in range(3)]
    combined = OneVsRestClassifier(model).fit(features, y)
    assert_allclose(combined.decision_function(features), np.transpose(scores))


@pytest.mark.parametrize(
    ("model", "shape"),
    [
        (Perceptron(), (1, 2)),
        (MulticlassPerceptron(), (2, 2)),
        (NetworkClassifier((), n_iter=2), (1, 2)),
        (DeltaRule(bias=True), (2,)),
    ],
    ids=repr,
)
def test_coefficients_reproduce_the_net_input(model, shape):
    assert not hasattr(model, "coef_")
    model.fit(pd.DataFrame(X, columns=["a", "b"]), get_targets(model))
    assert (model.coef_.shape, model.n_features_in_) == (shape, 2)
    assert model.feature_names_in_.tolist() == ["a", "b"]
    expected = model.net_input(X) if hasattr(model, "net_input") else model.decision_function(X)
    assert_allclose((X @ model.coef_.T + model.intercept_).squeeze(), expected, atol=1e-12)


def test_a_network_with_hidden_layers_has_no_coefficients():
    assert not hasattr(Network(n_iter=1).fit(X, TARGETS), "coef_")


@pytest.mark.parametrize(
    "model",
    [
        *MODELS,
        Perceptron(w0="random", margin=0.5),
        Adaline(momentum=0.5, batch_size=7),
        DeltaRule(0.01, optimizer="adam", decay=0.5),
        NetworkClassifier(optimizer="adam", decay=0.1, batch_size=8),
        Network(eta=0.01, optimizer="nesterov", momentum=0.9),
    ],
    ids=repr,
)
def test_each_partial_fit_is_the_next_epoch(model):
    y, streamed = get_targets(model), clone(model)
    for _ in range(3):
        streamed.partial_fit(X, y)
    expected = get_final_weights(clone(model).set_params(n_iter=3).fit(X, y))
    assert_allclose(get_final_weights(streamed), expected, atol=1e-9)
    assert repr(streamed) == repr(model)
    streamed.set_params(n_iter=2).fit(X, y).partial_fit(X, y)  # fit starts afresh
    assert_allclose(get_final_weights(streamed), expected, atol=1e-9)


@pytest.mark.parametrize("model", [*CLASSIFIERS, NetworkClassifier(optimizer="adam")], ids=repr)
def test_partial_fit_streams_single_rows(model):
    streamed = clone(model)
    for row in range(len(X)):
        streamed.partial_fit(X[row : row + 1], LABELS[row : row + 1], classes=["no", "yes"])
    expected = get_final_weights(clone(model).set_params(n_iter=1).fit(X, LABELS))
    assert_allclose(get_final_weights(streamed), expected, atol=1e-9)


def test_partial_fit_shuffles_differently_each_time():
    model = Perceptron(shuffle=True)
    first, second = (model.partial_fit(X, LABELS).trace_.order.tolist() for _ in range(2))
    assert first != second


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((X[:, :1], LABELS), "expecting 2 features"),
        ((X[:1], ["maybe"]), "'maybe'"),
        ((X, LABELS, ["maybe", "no", "yes"]), "classes is"),
    ],
)
def test_a_rejected_partial_fit_changes_nothing(arguments, message):
    model = MulticlassPerceptron().fit(X, LABELS)
    trace = model.trace_
    with pytest.raises(ValueError, match=message):
        model.partial_fit(*arguments)
    assert model.trace_ is trace
