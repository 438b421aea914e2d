"""What can be measured on a network's learning curves and final weights."""

import numpy as np

from ..arrays import Floats
from ..curves import Curves, get_final_window
from ..network.layers import NetworkConfig
from ..network.trace import NetworkTrace

# The error fraction is 1 - accuracy for classification, and 1 - R^2 for regression.
MAX_ERROR_FRACTION = 0.05  # of a solved run
CLEAR_RATIO = 1.2  # one loss is clearly higher than another from this ratio on

UnitIndex = tuple[int, int]  # a hidden layer and a unit in it, both counted from 0


def get_baseline_loss(config: NetworkConfig, targets: Floats) -> float:
    """Return the loss of predicting the mean target. For constant targets, of predicting 0."""
    if config.loss == "cross-entropy":
        return _get_entropy(config, targets.mean(axis=0, keepdims=True))
    variance = np.var(targets - targets[0], axis=0).sum()
    squared_error = float(variance or np.square(targets[0]).sum() or 1.0)
    return squared_error / (2 if config.loss == "squared" else 1)


def _get_entropy(config: NetworkConfig, targets: Floats) -> float:
    """Return the cross-entropy of a perfect fit, which is 0 only if every target is 0 or 1."""
    terms = targets if config.output == "softmax" else np.hstack([targets, 1 - targets])
    return float(-(terms * np.log(np.where(terms > 0, terms, 1))).sum(axis=1).mean())


def get_error_fractions(config: NetworkConfig, curves: Curves) -> Floats:
    """Return the error fraction at the start and after each epoch."""
    if curves.wrong is not None:
        return curves.wrong / curves.points
    floor = _get_entropy(config, curves.targets) if config.loss == "cross-entropy" else 0.0
    with np.errstate(over="ignore"):
        return (curves.loss - floor) / (get_baseline_loss(config, curves.targets) - floor or 1.0)


def ever_reaches_goal(config: NetworkConfig, curves: Curves) -> bool:
    return bool(get_error_fractions(config, curves).min() <= MAX_ERROR_FRACTION)


def find_solved_epoch(config: NetworkConfig, curves: Curves) -> int | None:
    """Return the epoch since which the goal has held, or None unless that spans the final window.

    If there is no error at all in the final window, return the epoch since which there was none.
    """
    errors = get_error_fractions(config, curves)
    for limit in (0.0, MAX_ERROR_FRACTION):
        if get_final_window(errors).max() <= limit:
            return int(np.flatnonzero(np.r_[True, errors > limit])[-1])
    return None


def get_final_median(curve: Floats) -> float:
    """Return the median of the final window, because a stochastic loss varies between epochs."""
    window = np.sort(get_final_window(curve))
    return float(window[(len(window) - 1) // 2])


def is_clearly_lower(loss: Floats, other_loss: Floats) -> bool:
    return CLEAR_RATIO * get_final_median(loss) < get_final_median(other_loss)


def find_overfitting_epoch(config: NetworkConfig, training: Curves, test: Curves) -> int | None:
    """Return the epoch of the lowest test loss, if only the training set has gained since."""
    if len(test.loss) < 2:
        return None
    best = 1 + int(test.loss[1:].argmin())
    test_error, training_error = (
        get_final_median(get_error_fractions(config, curves)) for curves in (test, training)
    )
    is_overfitting = (
        is_clearly_lower(test.loss[: best + 1], test.loss)
        and get_final_median(training.loss) < training.loss[best]
        # The test loss also rises when the network only grows more confident of one mistake.
        and test_error - training_error > MAX_ERROR_FRACTION
    )
    return best if is_overfitting else None


def find_identical_units(trace: NetworkTrace) -> list[list[UnitIndex]]:
    """Return the groups of hidden units that end with the same weights."""
    groups = []
    for layer, matrix in enumerate(trace.matrices(trace.weights_at(trace.n_steps))[:-1]):
        with np.errstate(all="ignore"):
            equal = [np.isclose(matrix, row, rtol=1e-6, atol=1e-9).all(axis=1) for row in matrix]
        for units in sorted({tuple(np.flatnonzero(row).tolist()) for row in equal}):
            if len(units) > 1:
                groups.append([(layer, unit) for unit in units])
    return groups


def find_dead_units(trace: NetworkTrace) -> list[UnitIndex]:
    """Return the hidden units that end with an output of 0 at every training point."""
    hidden = trace.outputs(trace.weights_at(trace.n_steps), trace.inputs[:, 1:])[:-1]
    return [
        (layer, unit)
        for layer, outputs in enumerate(hidden)
        for unit in np.flatnonzero(~outputs.any(axis=0)).tolist()
    ]
