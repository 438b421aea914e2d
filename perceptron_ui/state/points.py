"""A drawing's points as a URL value: `x1_x2_class~x1_x2_class`, or `x_y~x_y` for regression."""

import numpy as np

from perceptron_core.arrays import Floats

from .data import Data
from .limits import MAX_CLASSES

Points = tuple[tuple[float, ...], ...]

MAX_POINTS, MAX_FEATURES = 200, 10
MAX_MAGNITUDE = 1e15
EMPTY_WINDOW = (-5.0, 5.0, -5.0, 5.0)  # left, right, bottom, top


def _parse_numbers(text: str, count: int) -> tuple[float, ...]:
    numbers = tuple(float(part) for part in text.split("_"))
    if len(numbers) != count or not all(abs(value) <= MAX_MAGNITUDE for value in numbers):
        raise ValueError(f"Expected {count} numbers within ±{MAX_MAGNITUDE:g}, not {text!r}.")
    return numbers


def parse_points(has_classes: bool, text: str) -> Points:
    """Parse the URL value `text`, or raise a ValueError.

    The first class is -1 if the only other one is 1, and otherwise 0.
    """
    rows = [part for part in text.split("~") if part]
    points = tuple(_parse_numbers(row, rows[0].count("_") + 1) for row in rows)
    if len(points) > MAX_POINTS or (points and not 1 <= count_features(points) <= MAX_FEATURES):
        size = f"{len(points)} rows of {count_features(points)} features"
        raise ValueError(f"points has {size}; the limits are {MAX_POINTS} and 1 to {MAX_FEATURES}.")
    if not has_classes:
        return points
    if not are_valid_labels(labels := {point[-1] for point in points}):
        raise ValueError(
            f"points has the classes {sorted(labels)}, but may have up to {MAX_CLASSES} integers "
            f"from 0 (or -1) to {MAX_CLASSES}."
        )
    first_label = -1.0 if labels <= {-1, 0, 1} else 0.0
    return tuple((*point[:-1], point[-1] if point[-1] > 0 else first_label) for point in points)


def are_valid_labels(labels: set[float]) -> bool:
    """Whether these are up to MAX_CLASSES of the integers 0 to MAX_CLASSES. -1 may replace 0."""
    is_in_range = labels <= {*range(-1, MAX_CLASSES + 1)}
    return is_in_range and len(labels) <= MAX_CLASSES and not {-1, 0} <= labels


def list_labels(points: Points) -> list[float]:
    """Return the label of each class of parsed `points`, ascending. There are at least two."""
    labels = {point[-1] for point in points}
    return sorted(
        labels | ({-1.0, 1.0} if labels <= {-1, 1} else {0.0} if len(labels) < 2 else set())
    )


def count_features(points: Points) -> int:
    return len(points[0]) - 1 if points else 0


def parse_window(text: str) -> tuple[float, ...]:
    """Parse the axis ranges "left_right_bottom_top", or raise a ValueError."""
    left, right, bottom, top = window = _parse_numbers(text, 4)
    if not (right - left > 1e-12 and top - bottom > 1e-12):
        raise ValueError(f"window must have left < right and bottom < top, not {text!r}.")
    return window


def get_axis_ranges(data: Data, *, origin: bool) -> list[float]:
    """Return left, right, bottom and top. With `origin`, include it if it is near the data."""
    if not len(data.y):
        return list(EMPTY_WINDOW)
    low, high = data.positions.min(axis=0), data.positions.max(axis=0)
    if data.plot_type == "prediction":  # a network may have several targets
        low[1], high[1] = data.y.min(), data.y.max()
    if origin and (np.maximum(low, -high) <= 4 * (high - low).max()).all():
        wide_low, wide_high = np.minimum(low, 0), np.maximum(high, 0)
        # Unless that would compress the points into a corner.
        if ((wide_high - wide_low <= 5 * (high - low)) | (high == low)).all():
            low, high = wide_low, wide_high
    size = np.where(high > low, high - low, np.maximum(np.abs(high), 1))
    padding = size * (0.06 if not data.classes else 0.13 if len(data.y) > 4 else 0.4)
    window: list[float] = np.column_stack([low - padding, high + padding]).ravel().tolist()
    x_range = window[2:] if data.plot_type == "prediction" else window[:2]  # predictions are near y
    return [
        *x_range,
        *{"number-line": (-1, 1), "distance": (-2, 2)}.get(data.plot_type, window[2:]),
    ]


def round_for_url(column: Floats) -> Floats:
    """Round long decimals to about a thousandth of the range of `column`, to shorten the URL."""
    decimals = 3 - int(np.floor(np.log10(np.ptp(column) or np.abs(column).max() or 1)))
    is_short = np.allclose(column, column.round(decimals + 3), rtol=1e-15, atol=0)
    return column.round(decimals + 3 if is_short else decimals)
