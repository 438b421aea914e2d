"""Gallant's pocket algorithm: keep the best weights so far. It is read from a trace."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..linear.trace import LinearTrace


class Pocket(NamedTuple):
    """The weights that entered the pocket, in order. The last are the best of the run."""

    steps: Ints
    weights: Floats
    wrong: Ints  # the misclassified count
    checked: int  # the number of updates that were evaluated

    def get_indices(self, steps: Ints) -> Ints:
        """Return the index of the entry that was in the pocket after each of `steps`."""
        return np.searchsorted(self.steps, steps, "right") - 1


def pocket(trace: LinearTrace, most_lines: int | None = None) -> Pocket:
    """Return the pocket of a run. `most_lines` evaluates only that many, evenly spaced updates."""
    checked = min(trace.n_updates, most_lines or trace.n_updates)
    # Counting down from the end ensures that the final weights are evaluated.
    numbers = np.linspace(trace.n_updates, 1, checked).round().astype(np.int64)[::-1]
    steps = np.r_[0, trace.get_update_steps(numbers)]
    weights = trace.replay_predictor(steps)
    wrong = trace.sign_inputs(trace.inputs, trace.targets).count_misclassified(weights)
    is_better = np.r_[True, wrong[1:] < np.minimum.accumulate(wrong)[:-1]]
    return Pocket(steps[is_better], weights.values[is_better], wrong[is_better], checked)
