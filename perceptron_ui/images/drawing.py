"""Turns strokes into an image like those of `datasets.digits()`.

In that dataset every digit fills the height, is centred, and has about the same amount of ink. A
shift of one column halves a model's accuracy, so a drawing is redrawn in the same way.
"""

from collections.abc import Sequence

import numpy as np

from perceptron_core.arrays import Floats

IMAGE_SHAPE = (8, 8)
BLOCK_SIZE = 4  # points of the bitmap along each side of a pixel
MAX_COUNT = BLOCK_SIZE**2
BITMAP_SIZE = IMAGE_SHAPE[0] * BLOCK_SIZE
INK_COUNT = 313  # inked points: the dataset's mean, from which no digit's mean differs by 6%
PATH_HEIGHT, MAX_PATH_WIDTH = 27.0, 16.0  # of the strokes' centre lines, in points


def rasterize_strokes(strokes: Sequence[Floats]) -> Floats:
    """Return the 64 counts of `strokes`, each of shape (points, 2): x rightward and y downward."""
    starts = np.vstack([stroke[: max(1, len(stroke) - 1)] for stroke in strokes])
    ends = np.vstack([stroke[min(1, len(stroke) - 1) :] for stroke in strokes])
    low, high = np.minimum(starts, ends).min(axis=0), np.maximum(starts, ends).max(axis=0)
    width, height = np.maximum(high - low, 1e-9)
    y_scale = PATH_HEIGHT / max(height, width / 3)  # a dash is not stretched to the full height
    scale = np.array([min(y_scale, MAX_PATH_WIDTH / width), y_scale])
    starts, ends = ((points - (low + high) / 2) * scale for points in (starts, ends))
    distances = _measure_distances(starts, ends)
    is_inked = distances <= np.partition(distances, INK_COUNT)[INK_COUNT - 1]
    blocks = is_inked.reshape(IMAGE_SHAPE[0], BLOCK_SIZE, IMAGE_SHAPE[1], BLOCK_SIZE)
    return np.asarray(blocks.sum(axis=(1, 3)), dtype=float).ravel()


def _measure_distances(starts: Floats, ends: Floats) -> Floats:
    """Return the squared distance from each point of the centred bitmap to its nearest segment."""
    y, x = np.indices((BITMAP_SIZE, BITMAP_SIZE)).reshape(2, -1, 1) - (BITMAP_SIZE - 1) / 2
    (dx, dy), x, y = (ends - starts).T, x - starts[:, 0], y - starts[:, 1]
    fractions = ((x * dx + y * dy) / np.maximum(dx**2 + dy**2, 1e-9)).clip(0, 1)
    return np.asarray(((x - fractions * dx) ** 2 + (y - fractions * dy) ** 2).min(axis=1))
