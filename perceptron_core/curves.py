"""Learning curves: one value for the initial weights, then one for the end of each epoch."""

from typing import Any, NamedTuple, Protocol

import numpy as np

from .arrays import Bools, Floats, Ints

TRIAL_FACTOR = 10  # a trial continues a run to this multiple of its epochs
BLOW_UP_FACTOR = 10  # a loss above this multiple of the initial loss is checked for divergence


class Curves(NamedTuple):
    """A run's learning curves on one set of points, and those points."""

    loss: Floats  # the mean over the points, without the L2 penalty
    wrong: Ints | None  # the number of misclassified points; None for regression
    inputs: Floats  # (points, 1 + features)
    targets: Floats

    @property
    def points(self) -> int:
        return len(self.inputs)

    def truncate(self, epochs: int) -> "Curves":
        """Return the curves of the same run stopped after `epochs`."""
        wrong = None if self.wrong is None else self.wrong[: epochs + 1]
        return self._replace(loss=self.loss[: epochs + 1], wrong=wrong)


def count_window_epochs(epochs: int) -> int:
    """Return the length of the final window, on which a run is judged: a tenth, rounded up."""
    return -(-epochs // 10)


def get_final_window(curve: Floats) -> Floats:
    """Return the values of `curve` from the start of the final window to its end."""
    return curve[-1 - count_window_epochs(len(curve) - 1) :]


class RetrainableTrace(Protocol):
    """What a trial needs of a trace."""

    @property
    def curve(self) -> Floats: ...
    @property
    def max_trial_epochs(self) -> int: ...

    def retrain(self, epochs: int) -> Any: ...


def pad_after_overflow(curve: Floats, trace: Any, epochs: int) -> Floats:
    """Return `curve` for the epochs that `trace` finished, then infinity up to `epochs`."""
    finished = trace.n_steps // trace.steps_per_epoch
    return np.append(curve[: finished + 1], np.full(epochs - finished, np.inf))


def mark_suspects(loss: Floats, epochs: Ints, threshold: float, max_trial_epochs: int) -> Bools:
    """For the `loss` after each of `epochs`, return whether a trial decides on divergence."""
    return np.isfinite(loss) & (loss > threshold) & (TRIAL_FACTOR * epochs <= max_trial_epochs)


def confirm_divergence(trace: RetrainableTrace, threshold: float) -> Bools:
    """For the start and each epoch, return whether a run that stops there has diverged.

    It has if its loss overflowed, or if its loss is above `threshold` and a trial confirms that it
    stays there: throughout the trial's final window.
    """
    diverged, indices = np.isinf(trace.curve), np.arange(len(trace.curve))
    suspects = indices[mark_suspects(trace.curve, indices, threshold, trace.max_trial_epochs)]
    if len(suspects):
        epochs = TRIAL_FACTOR * int(suspects[-1])
        trial = trace.retrain(epochs)
        loss = pad_after_overflow(trial.curve, trial, epochs)
        for epoch in suspects:
            diverged[epoch] = get_final_window(loss[: TRIAL_FACTOR * epoch + 1]).min() > threshold
    return diverged
