"""Run millions of delta-rule steps without a Python loop over each one.

A step is linear in the state [w, 1]: it multiplies that state by a small matrix. The product of
the matrices of a *segment* of steps advances the state over the whole segment. The state at each
segment's start is a checkpoint, from which the rule is replayed to reach any step in between.

Large matrices are expensive to multiply, so steps are first joined into *blocks*, which need none.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, reduce
from itertools import cycle

import numpy as np

from ...arrays import Floats, Ints, Progress, get_max_abs, ignore_progress

MAX_SEGMENT_STEPS = 512
MAX_BLOCK_STEPS = 32
MAX_MATRIX_WIDTH = 24  # up to about this many features, a matrix pays even if it is used once
REPLAY_CHUNK_SIZE = 2**15  # numbers
MAX_SAFE_VALUE = 1e100  # a segment that ends above this may have overflowed on the way

UpdateRule = Callable[[Floats, Floats, Floats, float], Floats]  # from w, x, y and eta to the next w


class Recurrence:
    """One run of the delta rule. Call `train` once, then `replay` any of its steps."""

    def __init__(
        self,
        update_rule: UpdateRule,
        inputs: Floats,
        targets: Floats,
        eta: float,
        order: Ints,
        is_full_batch: bool,
        is_shuffled: bool,
    ) -> None:
        row_count, width = inputs.shape
        # For a row [x, -y] the error is -(state . row), and the state changes by error * direction.
        # The extra zero row is a step without effect, which pads an epoch's last segment.
        self.rows, self.directions = np.zeros((2, row_count + 1, width + 1))
        self.rows[:-1, :-1], self.rows[:-1, -1] = inputs, -targets
        self.x, self.y = self.rows[:, :-1], -self.rows[:, -1]
        self.update_rule, self.eta, self.order = update_rule, eta, order
        self.is_full_batch, self.is_shuffled = is_full_batch, is_shuffled
        self.steps_per_epoch: int = order.shape[1]
        self.segments_per_epoch = -(-self.steps_per_epoch // MAX_SEGMENT_STEPS)
        self.segment_steps = -(-self.steps_per_epoch // self.segments_per_epoch)
        self.checkpoints = np.empty((len(order) * self.segments_per_epoch + 1, width + 1))
        self.n_steps: int = order.size

    def train(self, initial_weights: Floats, progress: Progress) -> Floats:
        """Return the weights at the start and after each epoch, up to any overflow."""
        checkpoints = self.checkpoints
        checkpoints[0, :-1], checkpoints[0, -1] = initial_weights, 1.0
        with np.errstate(over="ignore", invalid="ignore"):
            np.multiply(self.eta, self.x, self.directions[:, :-1])
            if not np.count_nonzero(np.vecdot(self.rows, checkpoints[0])):
                checkpoints[1:] = checkpoints[0]  # a perfect fit is a fixed point at any rate
            elif self.is_full_batch:
                self._repeat_epoch([self.epoch_matrix])
                self.n_steps = self._count_finite_segments()
            else:
                self._fill_checkpoints(progress)
                if not _is_safe(checkpoints):
                    self._run_until_overflow(self._count_safe_segments(), progress)
        for array in (self.rows, self.directions, checkpoints):
            array.setflags(write=False)  # they are now part of a trace
        epochs, remainder = divmod(self.n_steps, self.steps_per_epoch)
        epoch_ends = checkpoints[:: self.segments_per_epoch, :-1][: epochs + 1]
        if remainder:
            return np.vstack([epoch_ends, self.replay(np.array([self.n_steps]))])
        return epoch_ends

    @cached_property
    def epoch_matrix(self) -> Floats:
        """In a fixed order, the matrix by which each epoch multiplies the state [w, 1]."""
        with np.errstate(over="ignore", invalid="ignore"):
            if self.is_full_batch:
                mean_change = self.rows.T @ self.directions / (len(self.rows) - 1)
                return np.asarray(np.eye(len(mean_change)) - mean_change)
            return np.asarray(reduce(np.matmul, self._iter_matrices(ignore_progress)))

    def replay(self, steps: Ints) -> Floats:
        """Return the weights after each of `steps`. All their segments advance together."""
        epoch, epoch_offset = np.divmod(steps, self.steps_per_epoch)
        segment, offset = np.divmod(epoch_offset, self.segment_steps)
        segment += epoch * self.segments_per_epoch
        result: Floats = self.checkpoints[:, :-1].take(segment, 0)
        needed = np.flatnonzero(np.bincount(segment[offset > 0]))
        weights = self.checkpoints[needed, :-1]
        rows = self._get_segment_rows(needed).T[: offset.max(initial=0)]
        chunk_size = 1 + REPLAY_CHUNK_SIZE // max(1, weights.size)
        for first in range(0, len(rows), chunk_size):
            path = self._compute_path(weights, rows[first : first + chunk_size])
            inside = np.flatnonzero((offset > first) & (offset <= first + chunk_size))
            indices = (offset[inside] - first - 1) * len(needed)
            indices += needed.searchsorted(segment[inside])
            weights, result[inside] = path[-1], path.reshape(-1, path.shape[-1]).take(indices, 0)
        return result

    def _compute_path(self, weights: Floats, rows: Ints) -> Floats:
        """Return the weights after each of `rows`, by the update rule itself."""
        path = np.empty((len(rows), *weights.shape))
        with np.errstate(over="ignore", invalid="ignore"):
            for index, (x, y) in enumerate(zip(self.x[rows], self.y[rows], strict=True)):
                weights = path[index] = self.update_rule(weights, x, y, self.eta)
        return path

    def _get_segment_rows(self, segments: Ints) -> Ints:
        """Return the row indices of each segment, with shape (segments, segment_steps)."""
        epochs, parts = np.divmod(segments, self.segments_per_epoch)
        epochs = np.minimum(epochs, len(self.order) - 1)  # the last checkpoint starts no epoch
        if self.segments_per_epoch == 1:
            return self.order[epochs]
        length = self.segment_steps
        rows = np.full((len(segments), length), len(self.rows) - 1, dtype=np.int32)
        for part in set(parts.tolist()):
            columns = self.order[:, part * length : (part + 1) * length]
            rows[parts == part, : columns.shape[1]] = columns[epochs[parts == part]]
        return rows

    def _iter_blocks(self, progress: Progress) -> Iterator[tuple[Floats, Floats]]:
        """Yield rows and directions of shape (segments, blocks, steps, width), in chunks.

        In a fixed order all epochs have the same segments, so only the first epoch's are yielded.
        """
        count = len(self.checkpoints) - 1 if self.is_shuffled else self.segments_per_epoch
        width, length = self.checkpoints.shape[1], self.segment_steps
        # Each step of a block costs some calls, which pay only on a large table.
        max_size = MAX_BLOCK_STEPS // (2 if self.is_shuffled else 1)  # a shuffled one is used once
        size = max(1, min(self.steps_per_epoch * width // 256, length, max_size))
        chunk_size = max(1, 2**17 * size // (length * max(width, size) ** 2))
        for first in range(0, count, chunk_size):
            progress(first / count)
            indices = self._get_segment_rows(np.arange(first, min(first + chunk_size, count)))
            if padding := -length % size:
                indices = np.hstack([indices, np.full((len(indices), padding), len(self.rows) - 1)])
            indices = indices.reshape(len(indices), -1, size)
            rows, directions = self.rows.take(indices, 0), self.directions.take(indices, 0)
            if size > 1:
                _rebase_rows(rows, directions)
            yield rows, directions

    def _iter_matrices(self, progress: Progress) -> Iterator[Floats]:
        for rows, directions in self._iter_blocks(progress):
            yield from _compute_segment_matrices(rows, directions)

    def _fill_checkpoints(self, progress: Progress) -> None:
        """Fill `checkpoints`, ignoring overflow."""
        # The cap on reuse keeps a matrix too small for BLAS threads, which stall on a busy machine.
        reuse_count = 1 if self.is_shuffled else min(len(self.order), 16)
        if self.x.shape[1] ** 3 > reuse_count * MAX_MATRIX_WIDTH**3:
            self._apply_blocks(progress)
        elif self.is_shuffled:
            self._apply_matrices(self._iter_matrices(progress))
        else:
            self._repeat_epoch(list(self._iter_matrices(progress)))

    def _apply_blocks(self, progress: Progress) -> None:
        """Fill `checkpoints` without matrices: each block takes two products with the state."""
        chunks = self._iter_blocks(ignore_progress)
        distinct = (segment for chunk in chunks for segment in zip(*chunk, strict=True))
        segments = distinct if self.is_shuffled else list(distinct) * len(self.order)
        state = self.checkpoints[0].copy()
        for index, blocks in enumerate(segments, start=1):
            for rows, directions in zip(*blocks, strict=True):
                state -= rows.dot(state).dot(directions)
            self.checkpoints[index] = state
            progress(index / len(self.checkpoints))

    def _apply_matrices(self, matrices: Iterable[Floats]) -> None:
        state = self.checkpoints[0]
        for checkpoint, matrix in zip(self.checkpoints[1:], matrices, strict=False):
            state = state.dot(matrix, checkpoint)  # writes the product into `checkpoint`

    def _repeat_epoch(self, matrices: list[Floats]) -> None:
        """Fill `checkpoints` from the segment matrices that all epochs share."""
        if len(matrices) == 1 and len(matrices[0]) <= MAX_MATRIX_WIDTH:
            _fill_by_doubling(self.checkpoints, matrices[0])
            if _is_safe(self.checkpoints):  # otherwise a power may have overflowed before a state
                return
        self._apply_matrices(cycle(matrices))

    def _count_finite_segments(self) -> int:
        """Return the number of segments before the first whose checkpoint overflowed."""
        is_finite = np.isfinite(self.checkpoints).all(axis=1)
        return len(self.checkpoints) - 1 if is_finite.all() else int(is_finite.argmin()) - 1

    def _count_safe_segments(self) -> int:
        """Return the number of segments before the first with an overflow at any of its steps."""
        count, length = self._count_finite_segments(), self.segment_steps
        is_large = np.abs(self.checkpoints[1 : count + 1]) > MAX_SAFE_VALUE
        suspects = np.flatnonzero(is_large) // self.checkpoints.shape[1]
        if not suspects.size:
            return count
        epochs, parts = np.divmod(suspects, self.segments_per_epoch)
        offsets = np.minimum((parts + 1) * length, self.steps_per_epoch)
        ends = epochs * self.steps_per_epoch + offsets
        is_finite = np.isfinite(self.replay(ends - 1)).all(axis=1)
        return count if is_finite.all() else int(suspects[is_finite.argmin()])

    def _run_until_overflow(self, first_segment: int, progress: Progress) -> None:
        """Continue step by step, and set `n_steps` to the last step with finite weights."""
        for segment in range(first_segment, len(self.checkpoints) - 1):
            progress(segment / len(self.checkpoints))
            rows = self._get_segment_rows(np.array([segment]))[0]
            path = self._compute_path(self.checkpoints[segment, :-1], rows)
            is_finite = np.isfinite(path).all(axis=1)
            if not is_finite.all():
                epoch, part = divmod(segment, self.segments_per_epoch)
                first_step = epoch * self.steps_per_epoch + part * self.segment_steps
                self.n_steps = first_step + int(is_finite.argmin())
                return
            self.checkpoints[segment + 1] = np.append(path[-1], 1.0)


def _is_safe(states: Floats) -> bool:
    return get_max_abs(states) <= MAX_SAFE_VALUE  # false for NaN


def _rebase_rows(rows: Floats, directions: Floats) -> None:
    """Rewrite each block's `rows`, so that the block's initial state gives every step's error.

    A step's error is the initial state's error on its row, minus the effect of earlier updates.
    """
    effects = rows @ directions.mT
    for step in range(1, rows.shape[-2]):
        rows[..., step, None, :] -= effects[..., step, None, :step] @ rows[..., :step, :]


def _compute_segment_matrices(rows: Floats, directions: Floats) -> Floats:
    """Return each segment's matrix: the product of its blocks' matrices, reduced pairwise."""
    size, width = rows.shape[-2:]
    change = rows.mT @ directions if size > 1 else rows.mT * directions
    matrices = np.subtract(np.eye(width), change, change).swapaxes(0, 1)
    while len(matrices) > 1:
        products = matrices[0:-1:2] @ matrices[1::2]
        if len(matrices) % 2:
            products[-1] = products[-1] @ matrices[-1]
        matrices = products
    return np.asarray(matrices[0])


def _fill_by_doubling(states: Floats, matrix: Floats) -> None:
    """Fill `states` from the first: the n known states, times matrix**n, give the next n."""
    known_count = 1
    while known_count < len(states):
        following = states[known_count : 2 * known_count]
        states[: len(following)].dot(matrix, following)
        known_count, matrix = 2 * known_count, matrix.dot(matrix)
