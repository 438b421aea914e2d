"""Ranks the runs of a comparison by the epoch at which their metric reaches a common threshold."""

from typing import NamedTuple

import numpy as np

from perceptron_core.arrays import Floats

LOSS_TOLERANCE = 1.05  # the threshold of a loss, as a multiple of the best final loss


class Ranking(NamedTuple):
    threshold: float
    has_gain: bool  # whether the threshold is below every initial value
    first_indices: list[int]  # the runs that reach it first: none, the winner, or a tie
    epoch: int  # from which they stay at or below it


def rank_runs(curves: list[Floats], can_win: list[bool], is_count: bool) -> Ranking:
    """Rank the runs by their `curves`. The best final value sets the threshold.

    A run reaches it at the epoch from which it stays at or below it. Only those in `can_win` count.
    """
    threshold = min(float(curve[-1]) for curve in curves)
    if not is_count:  # perfect fits differ only by rounding
        threshold = max(LOSS_TOLERANCE * threshold, 1e-9 * min(float(curve[0]) for curve in curves))
    if min(curve[0] for curve in curves) <= threshold:
        return Ranking(threshold, False, [], 0)
    reached_epochs = {
        index: int(np.flatnonzero(curve > threshold)[-1]) + 1
        for index, curve in enumerate(curves)
        if can_win[index] and curve[-1] <= threshold
    }
    epoch = min(reached_epochs.values(), default=0)
    first_indices = [index for index in reached_epochs if reached_epochs[index] == epoch]
    return Ranking(threshold, True, first_indices, epoch)
