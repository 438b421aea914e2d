"""The multiclass perceptron beside scikit-learn's `Perceptron`, for the same number of epochs.

The two learn differently: scikit-learn trains one neuron for each class against the rest. So the
rows also give both accuracies. Our side includes its trace.
"""

import numpy as np
from sklearn.linear_model import Perceptron

from perceptron_core import MulticlassPerceptron, datasets

from .report import report_speedup, time_interleaved


def compare_with_perceptron(label, X, y, epochs):
    model = MulticlassPerceptron(n_iter=epochs, shuffle=True)
    reference = Perceptron(max_iter=epochs, tol=None, shuffle=True)
    seconds = time_interleaved(lambda: model.fit(X, y), lambda: reference.fit(X, y))
    accuracies = f"{model.score(X, y):.1%} against {reference.score(X, y):.1%}"
    label = f"{label}, {epochs} shuffled epochs, against `Perceptron.fit`"
    report_speedup(f"{label} (training accuracy {accuracies})", *seconds)


def run_benchmarks():
    for epochs in (10, 100):
        compare_with_perceptron("Ten digits", *datasets.digits(), epochs)
    compare_with_perceptron("Three iris species", *datasets.iris_species(), 100)
    rng, y = np.random.default_rng(0), np.arange(20_000) % 10
    X = rng.normal(size=(10, 2))[y] + rng.normal(size=(len(y), 2))
    compare_with_perceptron("20,000 points of ten overlapping classes", X, y, 5)
