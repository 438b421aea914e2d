"""The trace of the multiclass perceptron. A target is the index of a class in `classes`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats, Ints, Labels
from ..curves import Curves
from ..fixed_point import FixedPointArray
from ..trace import include_previous_steps
from ..validation import parse_labels
from .trace import RowTrace

CHUNK_SIZE = 2**18  # numbers in a temporary array, which bounds memory on large runs


def encode_indices(labels: Labels, classes: Labels) -> Ints:
    """Return the index in `classes` of each of `labels`."""
    return np.asarray(np.argmax([labels == label for label in classes], axis=0))


class MulticlassStepDetails(NamedTuple):
    """The arithmetic of some steps, an entry for each. Classes are given by their indices.

    Where `prediction != target`, `change` is added to the target's row of weights and subtracted
    from the prediction's.
    """

    step: Ints
    row: Ints  # the index of the visited row
    inputs: Floats  # (steps, 1 + features)
    before: Floats  # (steps, classes, 1 + features), as is `after`
    scores: Floats  # (steps, classes)
    target: Ints
    prediction: Ints
    change: Floats  # (steps, 1 + features): eta * inputs at an update, and otherwise 0
    after: Floats


@dataclass(frozen=True, eq=False, kw_only=True)
class MulticlassTrace(RowTrace):
    """Stores the mistakes and each epoch's weights, and replays the weights in between."""

    classes: Labels
    updates: Ints
    predictions: Ints  # the wrongly predicted class of each update
    epoch_weights: FixedPointArray  # (1 + epochs, classes, 1 + features)
    increments: Floats  # eta * [1, x] for each row, in the weights' unit

    def matrices(self, weights: Floats) -> list[Floats]:
        """View flat weights as the one layer of a network: a row for each class, bias first."""
        return [weights.reshape(*weights.shape[:-1], *self.epoch_weights.counts.shape[1:])]

    def compute_weights(self, steps: Ints) -> Floats:
        return self.replay_weights(steps).values.reshape(-1, self.epoch_weights.counts[0].size)

    def replay_weights(self, steps: Ints) -> FixedPointArray:
        """Return the weights after each of `steps`, with shape (steps, classes, 1 + features)."""
        epochs, offsets = np.divmod(steps, self.steps_per_epoch)
        if not np.count_nonzero(offsets):
            return self.epoch_weights.select_rows(epochs)
        first, last = self.count_updates(np.array([(steps - offsets).min(), steps.max()]))
        updates, predictions = self.updates[first:last], self.predictions[first:last]
        rows, initial = self.get_rows(updates), self.epoch_weights.counts[epochs.min()]
        counts, targets = np.empty((len(steps), *initial.shape)), self.targets[rows]
        for index in range(len(initial)):
            is_changed = (targets == index) | (predictions == index)
            signs = np.where(targets[is_changed] == index, 1.0, -1.0)[:, None]
            positions = np.searchsorted(updates[is_changed], steps, "right")
            width = max(1, CHUNK_SIZE // (1 + len(signs)))
            for start in range(0, initial.shape[1], width):
                columns = slice(start, start + width)
                changes = signs * self.increments[rows[is_changed], columns]
                path = np.vstack([initial[index, columns], changes]).cumsum(axis=0)
                counts[:, index, columns] = path[positions]
        return FixedPointArray(counts, self.epoch_weights.unit)

    def compute_scores(self, step: int, inputs: Floats) -> Floats:
        """Return each class's score (a column) for each row `[1, x]` of `inputs`, after `step`."""
        w, x = self.replay_weights(np.array([step])), FixedPointArray.from_floats(inputs)
        return FixedPointArray(x.counts @ w.counts[0].T + 0.0, w.unit * x.unit).values

    def iter_predictions(self, steps: Ints, inputs: Floats) -> Iterator[Ints]:
        """Yield, in chunks of shape (steps, points), the index of each point's predicted class."""
        weights, x = self.replay_weights(steps).counts, FixedPointArray.from_floats(inputs).counts
        size = max(1, CHUNK_SIZE // (len(inputs) * len(self.classes)))
        for first in range(0, len(steps), size):
            yield (x @ weights[first : first + size].mT).argmax(axis=2)

    def steps(self, numbers: ArrayLike) -> MulticlassStepDetails:
        """Rebuild the arithmetic of any steps. Step 0 holds the initial weights and no change."""
        steps = np.atleast_1d(self.check_steps(numbers))
        needed, indices = include_previous_steps(steps)
        weights, rows = self.replay_weights(needed), self.get_rows(steps)
        before, after = weights.select_rows(indices - 1), weights.select_rows(indices)
        x = FixedPointArray.from_floats(self.inputs).select_rows(rows[:, None])
        inputs, is_update = self.inputs[rows], self.is_update(steps)
        target = self.targets[rows].astype(int)
        prediction = target.copy()
        prediction[is_update] = self.predictions[self.count_updates(steps[is_update]) - 1]
        change = FixedPointArray(self.increments[rows] * is_update[:, None] + 0.0, weights.unit)
        return MulticlassStepDetails(
            steps, rows, inputs, before.values, before.dot(x), target, prediction, change.values,
            after.values,
        )  # fmt: skip

    def encode_targets(self, y: ArrayLike, row_count: int) -> Floats:
        labels = parse_labels(y, row_count, self.classes)[1]
        return encode_indices(labels, self.classes).astype(float)

    def mark_misclassified(self, steps: Ints, inputs: Floats, targets: Floats) -> Iterator[Bools]:
        return (chunk != targets for chunk in self.iter_predictions(steps, inputs))

    def measure(self, steps: Ints, inputs: Floats, targets: Floats) -> Curves:
        """The loss is the misclassified count. Steps with the same weights are evaluated once."""
        _, first, inverse = np.unique(self.count_updates(steps), True, True)
        chunks = self.mark_misclassified(steps[first], inputs, targets)
        wrong = np.concatenate([np.count_nonzero(chunk, axis=1) for chunk in chunks])[inverse]
        return Curves(wrong.astype(float), wrong, inputs, targets)
