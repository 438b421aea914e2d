"""Every model inside scikit-learn's tools, without the core importing it."""

import numpy as np
import pytest
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.exceptions import NotFittedError
from sklearn.metrics import accuracy_score, r2_score
from sklearn.model_selection import GridSearchCV, KFold, StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from perceptron_core import (
    Adaline,
    DeltaRule,
    Hebb,
    Network,
    NetworkClassifier,
    Perceptron,
    datasets,
    standardise,
)

pytestmark = pytest.mark.filterwarnings("error")

X, SIGNS = datasets.blobs(60, 0.1, 0.1, seed=0)
LABELS, TARGETS = np.where(SIGNS > 0, "yes", "no"), X @ [1, -2] + SIGNS / 4
CASES = [
    (Perceptron(0.1, w0=[0, 1, 1], form="label"), LABELS),
    (Adaline(0.01, 20, shuffle=True), LABELS),
    (Hebb(), LABELS),
    (DeltaRule(0.01, 20, bias=True), TARGETS),
    (Network((3,), 0.01, 5), TARGETS),
    (NetworkClassifier((), n_iter=5, w0=[np.ones((1, 3))]), LABELS),
]
parametrize_models = pytest.mark.parametrize(
    ("model", "y"), CASES, ids=lambda value: type(value).__name__
)


@parametrize_models
def test_a_clone_is_unfitted_and_learns_the_same(model, y):
    fitted = clone(model).fit(X=X, y=y)
    copy = clone(fitted)
    assert not hasattr(copy, "w_")
    assert (copy.fit(X, y).predict(X) == fitted.predict(X)).all()
    assert (is_classifier(model), is_regressor(model)) == (y is LABELS, y is not LABELS)


@parametrize_models
def test_cross_validation_matches_a_plain_loop(model, y):
    folds, metric = (StratifiedKFold(3), accuracy_score) if y is LABELS else (KFold(3), r2_score)
    expected = [
        metric(y[test], clone(model).fit(X[train], y[train]).predict(X[test]))
        for train, test in folds.split(X, y)
    ]
    for scoring in (None, "accuracy" if y is LABELS else "r2"):
        assert cross_val_score(model, X, y, cv=3, scoring=scoring) == pytest.approx(expected)


@parametrize_models
def test_a_pipeline_predicts_once_it_is_fitted(model, y):
    pipeline = make_pipeline(StandardScaler(), clone(model))
    with pytest.raises(NotFittedError):
        pipeline.predict(X)
    standalone = clone(model).fit(standardise(X), y)
    assert standalone.score(standardise(X), pipeline.fit(X, y).predict(X)) == pytest.approx(1)
    assert pipeline.score(X, y) == pytest.approx(standalone.score(standardise(X), y))
    assert type(model).__name__ in pipeline._repr_html_()


@parametrize_models
def test_a_grid_search_sets_and_refits(model, y):
    search = GridSearchCV(model, {"n_iter": [2, 7]}, cv=3, error_score="raise").fit(X, y)
    epochs = search.best_params_["n_iter"]
    assert search.best_estimator_.trace_.n_epochs == epochs
    assert (search.predict(X) == clone(model).set_params(n_iter=epochs).fit(X, y).predict(X)).all()


def test_repr_is_the_constructor_call():
    assert repr(Hebb()) == "Hebb()"
    assert repr(Perceptron(0.5, tie="mistake")) == "Perceptron(eta=0.5, tie='mistake')"
    assert repr(Adaline(w0=np.array([1, 2]))) == "Adaline(w0=array([1, 2]))"


def test_invalid_parameters_are_rejected():
    with pytest.raises(ValueError, match="not 'rate'"):
        Perceptron().set_params(rate=1)
    with pytest.raises(ValueError, match="positive"):
        Perceptron().set_params(eta=-1).fit(X, LABELS)


@pytest.mark.parametrize("y", [[2, 2], [3, 3], [1, 4]])
def test_the_score_of_targets_with_and_without_variance(y):
    model = DeltaRule(w0=2).fit([1], [2])
    assert model.score([1, 1], y) == pytest.approx(r2_score(y, [2, 2]))
