"""The estimator that test_extension_recipe.py adds. It would be in perceptron_core/linear/."""

from dataclasses import dataclass, replace

import numpy as np

from perceptron_core.fixed_point import FixedPointArray
from perceptron_core.linear.perceptron import Perceptron, PerceptronTrace


@dataclass(frozen=True, eq=False, kw_only=True)
class AveragedTrace(PerceptronTrace):
    has_separate_predictor = True
    burn_in: int = 0

    def replay_predictor(self, steps):
        counts, unit = self.replay_weights(np.arange(self.n_steps + 1))
        averaged = counts[self.burn_in + 1 :]
        means = averaged.cumsum(axis=0) / np.arange(1, len(averaged) + 1)[:, None]
        return FixedPointArray(np.vstack([counts[: self.burn_in + 1], means])[steps], unit)


class AveragedPerceptron(Perceptron):
    """Trains as a perceptron, and predicts with the mean weights of the steps after `burn_in`."""

    trace_class = AveragedTrace
    form, tie, margin, learn_bias = "difference", "positive", 0.0, True

    def __init__(self, eta=0.01, n_iter=10, *, w0=0.0, bias=True, shuffle=False, seed=0, burn_in=0):
        self.store_parameters(locals())

    def train(self, data, weights, progress):
        return replace(super().train(data, weights, progress), burn_in=self.burn_in)
