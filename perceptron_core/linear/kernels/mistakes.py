"""Find every mistake of a perceptron's run with few NumPy calls.

The rule is given as tables: `points` says whether a row is a mistake, and if it is, its row of
`increments` is added to the weights. A NumPy call costs about as much for a hundred rows as for
one, so rows are scored in blocks. The fastest kernel depends on the mistake rate and the width.
"""

import math
from array import array
from itertools import count

import numpy as np

from ...arrays import Floats, Ints, Progress, choose_memory_order, get_max_abs
from ..decision import SignedInputs

# GramKernel accumulates changes to each score. With larger inputs, a small score could round away.
MAX_GRAM_INPUT = 1e7


def find_mistakes(
    initial_weights: Floats,
    points: SignedInputs,
    increments: Floats,
    order: Ints,
    is_shuffled: bool,
    progress: Progress,
) -> tuple[Ints, Floats]:
    """Return the steps that were mistakes, and the weights at the start and after each epoch."""
    (epochs, row_count), width = order.shape, len(initial_weights)
    chunk_size = min(max(2048, row_count // 6 + 1), 16384)  # a kernel is chosen for each chunk
    if is_shuffled:  # contiguous rows are faster to gather, and a large chunk is slow to allocate
        chunk_size = min(chunk_size, 1 + 2**15 // width)
        points = SignedInputs(np.ascontiguousarray(points.vectors), points.thresholds)
        increments = np.ascontiguousarray(increments)
    # Above this mistake rate ScanKernel is the slowest. GramKernel's cost grows with the width.
    dense_rate = 1 / 25 if width <= ScalarKernel.WIDTH else 1 / 16 + width / 600
    weights, epoch_weights = initial_weights.copy(), np.empty((epochs + 1, width))
    epoch_weights[0] = weights
    mistakes, is_dense = array("q"), False
    # In a fixed order, a chunk's kernel serves every epoch.
    kernels: dict[tuple[int, bool], ScanKernel | GramKernel | ScalarKernel] = {}
    columns = None  # for ScalarKernel, once it is needed
    for epoch in range(epochs):
        count_before_epoch = len(mistakes)
        for first in range(0, row_count, chunk_size):
            progress((epoch + first / row_count) / epochs)
            count_before_chunk, last = len(mistakes), min(first + chunk_size, row_count)
            if is_shuffled:
                kernels.clear()
            if (first, is_dense) not in kernels:
                rows = order[epoch, first:last] if is_shuffled else slice(first, last)
                if is_dense and width <= ScalarKernel.WIDTH:
                    if columns is None:
                        columns = ScalarKernel.pack_columns(points, increments)
                    kernels[first, is_dense] = ScalarKernel(columns, rows)
                else:
                    kernels[first, is_dense] = _create_kernel(points, increments, rows, is_dense)
            kernels[first, is_dense].visit_rows(weights, epoch * row_count + first + 1, mistakes)
            is_dense = len(mistakes) - count_before_chunk > dense_rate * (last - first)
        if len(mistakes) == count_before_epoch:  # converged: the weights never change again
            epoch_weights[epoch + 1 :] = weights
            break
        epoch_weights[epoch + 1] = weights
    return np.frombuffer(mistakes, dtype=np.int64), epoch_weights


class ScanKernel:
    """For rare mistakes: score a block, update at its first mistake, and go on from there."""

    def __init__(self, vectors: Floats, thresholds: Floats, increments: Floats) -> None:
        row_count, width = vectors.shape
        # Short blocks take more calls, and long ones waste more arithmetic at each mistake.
        size = min(row_count, max(128, row_count // 12), 1 + int(1100 / math.sqrt(width)))
        self.vectors = np.ascontiguousarray(vectors)  # otherwise `dot` copies each block
        self.thresholds, self.increments = thresholds.data, increments
        # `mask` and `flags` share memory: NumPy writes the array, and `find` searches the bytes.
        self.scores, self.zeros, self.flags = np.empty(size), np.zeros(size), bytearray(size)
        self.mask = np.frombuffer(self.flags, dtype=bool)

    def visit_rows(self, weights: Floats, step: int, mistakes: "array[int]") -> None:
        """Update `weights` over the rows, the first being `step`, and append to `mistakes`."""
        vectors, thresholds, increments = self.vectors, self.thresholds, self.increments
        scores, zeros, mask, score_view = self.scores, self.zeros, self.mask, self.scores.data
        find, add, less_equal = self.flags.find, np.add, np.less_equal
        position, row_count, size = 0, len(vectors), len(scores)
        while position < row_count:
            first = position if position + size < row_count else row_count - size  # a full block
            less_equal(vectors[first : first + size].dot(weights, scores), zeros, mask)
            index = find(1, position - first)
            while index >= 0 and not (score_view[index] or thresholds[first + index]):
                index = find(1, index + 1)  # skip a tie that counts as correct
            if index < 0:
                position = first + size
            else:
                add(weights, increments[first + index], weights)
                mistakes.append(step + first + index)
                position = first + index + 1


class GramKernel:
    """For frequent mistakes: precompute the effect of each row's update on each row's score.

    Scores are linear in the weights, so one addition then updates them all.
    """

    def __init__(self, vectors: Floats, thresholds: Floats, increments: Floats) -> None:
        size = min(64, len(increments))
        self.blocks, self.increments = _split_blocks(vectors, size), _split_blocks(increments, size)
        self.thresholds = np.concatenate([thresholds, np.zeros(size)])
        # The weights follow the scores in one array, so that the same addition updates both.
        self.state = np.empty(size + increments.shape[1])
        self.scores, self.weights = self.state[:size], self.state[size:]
        effects = np.empty((size, len(self.state)))
        self.score_effects, self.weight_effects = effects[:, :size], effects[:, size:]
        self.effects = list(effects)

    def visit_rows(self, weights: Floats, step: int, mistakes: "array[int]") -> None:
        state, effects, thresholds, add = self.state, self.effects, self.thresholds.data, np.add
        self.weights[:] = weights
        for first, vectors in self.blocks.items():
            vectors.dot(self.weights, self.scores)
            np.matmul(self.increments[first], vectors.T, self.score_effects)
            self.weight_effects[:] = self.increments[first]
            for row, score in enumerate(self.scores.data):  # a live view of the updated scores
                if score <= 0.0 and (score or thresholds[first + row]):
                    add(state, effects[row], state)
                    mistakes.append(step + first + row)
        weights[:] = self.weights


class ScalarKernel:
    """For frequent mistakes with one or two features: Python floats beat any NumPy call."""

    WIDTH = 3

    @classmethod
    def pack_columns(cls, points: SignedInputs, increments: Floats) -> Floats:
        """Return one table with a column for each row, so that one call gathers a chunk."""
        table, width = np.zeros((2 * cls.WIDTH + 1, len(increments))), increments.shape[1]
        table[:width], table[cls.WIDTH : cls.WIDTH + width] = points.vectors.T, increments.T
        table[-1] = points.thresholds
        return table

    def __init__(self, columns: Floats, rows: Ints | slice) -> None:
        table = columns[:, rows] if isinstance(rows, slice) else columns.take(rows, 1)
        *views, self.thresholds = [values.data for values in table]
        self.vectors, self.increments = views[: self.WIDTH], views[self.WIDTH :]
        self.call_count = 0
        self.rows: list[tuple[int, float, float, float]] = []

    def visit_rows(self, weights: Floats, step: int, mistakes: "array[int]") -> None:
        rows = self.rows or zip(count(), *self.vectors)
        self.call_count += 1
        if self.call_count == 4:  # a list iterates faster, but pays only if the chunk is reused
            rows = self.rows = list(rows)
        w0, w1, w2 = [*weights.tolist(), 0.0][: self.WIDTH]
        thresholds, (increments0, increments1, increments2) = self.thresholds, self.increments
        for row, v0, v1, v2 in rows:
            if (score := w0 * v0 + w1 * v1 + w2 * v2) <= 0.0 and (score or thresholds[row]):
                w0 += increments0[row]
                w1 += increments1[row]
                w2 += increments2[row]
                mistakes.append(step + row)
        weights[:] = (w0, w1, w2)[: len(weights)]


def _create_kernel(
    points: SignedInputs, increments: Floats, rows: Ints | slice, is_dense: bool
) -> ScanKernel | GramKernel:
    # `take` gathers rows much faster than indexing does.
    vectors, thresholds, increments = (
        table[rows] if isinstance(rows, slice) else table.take(rows, 0)
        for table in (*points, increments)
    )
    if is_dense and get_max_abs(vectors) <= MAX_GRAM_INPUT:
        return GramKernel(vectors, thresholds, increments)
    return ScanKernel(vectors, thresholds, increments)


def _split_blocks(table: Floats, size: int) -> dict[int, Floats]:
    """Return each block by its first row. Zero rows, which are never mistakes, pad the last."""
    row_count, width = table.shape
    first_rows, (full_count, remainder) = range(0, row_count, size), divmod(row_count, size)
    blocks = np.zeros((len(first_rows), size, width))
    if choose_memory_order(width) == "F":
        blocks = blocks.reshape(-1, width, size).mT
    blocks[:full_count] = table[: row_count - remainder].reshape(full_count, size, width)
    if remainder:
        blocks[full_count, :remainder] = table[-remainder:]
    return {first: blocks[index] for index, first in enumerate(first_rows)}
