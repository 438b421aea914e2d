"""Type aliases and small array helpers."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Labels = NDArray[Any]

# Called periodically with the completed fraction of a job. It may raise to cancel the job.
Progress = Callable[[float], None]


def ignore_progress(fraction: float) -> None:
    """The default progress callback."""


def scale_progress(progress: Progress, start: float, span: float) -> Progress:
    """Return a callback for a subtask that covers `start` to `start + span` of the job."""
    return lambda fraction: progress(start + span * fraction)


def get_max_abs(values: Floats) -> float:
    """Return the largest absolute value, or NaN. `argmax` has less overhead than `max`."""
    flat = values.ravel("K")
    return max(flat.item(flat.argmax()), -flat.item(flat.argmin()))


def choose_memory_order(column_count: int) -> Literal["C", "F"]:
    """Return column-major order for a narrow table: NumPy is fast along long contiguous runs."""
    return "F" if column_count < 24 else "C"
