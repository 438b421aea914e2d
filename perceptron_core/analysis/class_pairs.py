"""Proofs that a multiclass perceptron cannot converge."""

import numpy as np

from ..linear.multiclass_trace import MulticlassTrace
from .separability import get_cached_separation

MAX_TESTED_PAIRS = 6  # all pairs of four classes


def find_inseparable_classes(trace: MulticlassTrace) -> tuple[int, int] | None:
    """Return the indices of two classes that are not linearly separable, if any are found.

    Weights that classify every point separate each pair of classes, by the difference of its rows.
    The converse does not hold, and only the pairs that the last epoch confused most are tested, so
    None proves nothing.
    """
    last_epoch = slice(int(trace.count_updates(trace.epoch_ends)[-2]), None)
    targets = trace.targets[trace.get_rows(trace.updates[last_epoch])].astype(int)
    confusions = np.sort(np.column_stack([targets, trace.predictions[last_epoch]]), axis=1)
    pairs, counts = np.unique(confusions, axis=0, return_counts=True)
    for first, second in pairs[np.argsort(-counts, kind="stable")][:MAX_TESTED_PAIRS].tolist():
        rows = np.isin(trace.targets, (first, second))
        X, y = trace.inputs[rows, 1:], np.where(trace.targets[rows] == first, -1.0, 1.0)
        if not get_cached_separation(X, y, True).separable:
            return first, second
    return None
