"""The immutable record of a run. Every plot, table, verdict and export is read from a trace.

A *step* is one visit to a row or a batch. Steps count from 1, and step 0 is the initial state.
An *update* is a step at which the algorithm changes the weights.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Bools, Floats, Ints, Labels
from .curves import Curves
from .validation import as_inputs


def include_previous_steps(steps: Ints) -> tuple[Ints, Ints]:
    """Return `steps` with each one's predecessor before it, and the index of each in that array."""
    previous = np.maximum(steps - 1, 0)
    is_present = np.zeros(len(steps), dtype=bool)
    is_present[1:] = steps[:-1] == previous[1:]
    indices = np.cumsum(2 - is_present) - 1
    merged = np.empty(2 * len(steps) - np.count_nonzero(is_present), dtype=steps.dtype)
    merged[indices - 1], merged[indices] = previous, steps
    return merged, indices


@dataclass(frozen=True, eq=False, kw_only=True)
class Trace(ABC):
    """Stores only enough to rebuild any step. Weights are flat: unit by unit, bias first."""

    inputs: Floats  # (rows, 1 + features): the vectors [1, x], or [0, x] without a bias
    targets: Floats  # as `encode_targets` gives them
    classes: Labels | None  # None for regression
    steps_per_epoch: int
    n_steps: int
    updates: Ints | None = None  # the steps that were updates; None if all were
    overflowed: bool = False  # if so, the run ends at its last finite step

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.setflags(write=False)

    @abstractmethod
    def compute_weights(self, steps: Ints) -> Floats:
        """Return the weights after each of `steps`, with shape (steps, weights)."""

    @abstractmethod
    def encode_targets(self, y: ArrayLike, row_count: int) -> Floats:
        """Return labels or numbers in the form of `targets`."""

    @abstractmethod
    def measure(self, steps: Ints, inputs: Floats, targets: Floats) -> Curves:
        """Return the loss and the misclassified count on these points after each of `steps`."""

    @abstractmethod
    def mark_misclassified(self, steps: Ints, inputs: Floats, targets: Floats) -> Iterator[Bools]:
        """Yield, in chunks of shape (steps, points), whether each point is misclassified."""

    def compute_prediction_weights(self, steps: Ints) -> Floats:
        """Return the weights that the model predicts with. See `has_separate_predictor`."""
        return self.compute_weights(steps)

    def weights_at(self, steps: ArrayLike) -> Floats:
        """Return the weights after a step, or a row of them for each of several steps."""
        numbers = self.check_steps(steps)
        weights = self.compute_weights(numbers.ravel())
        return weights.reshape(*numbers.shape, weights.shape[1])

    def check_steps(self, steps: ArrayLike) -> Ints:
        """Return `steps` as integers. Raise a ValueError if the run does not have them all."""
        numbers = np.asarray(steps, dtype=np.int64)
        if numbers.size and not 0 <= numbers.min() <= numbers.max() <= self.n_steps:
            raise ValueError(f"This run has steps 0 to {self.n_steps}, not {numbers.tolist()}.")
        return numbers

    @cached_property
    def curves(self) -> Curves:
        """The learning curves on the training set."""
        return self.measure_curves(self.inputs, self.targets)

    @property
    def curve(self) -> Floats:
        """The training loss at the start and after each epoch."""
        return self.curves.loss

    def curves_on(self, X: ArrayLike, y: ArrayLike) -> Curves:
        """Return the learning curves on other points, such as a test set."""
        inputs = as_inputs(X, bias=self.has_bias, feature_count=self.inputs.shape[1] - 1)
        return self.measure_curves(inputs, self.encode_targets(y, len(inputs)))

    def measure_curves(self, inputs: Floats, targets: Floats) -> Curves:
        return self.measure(self.epoch_ends, inputs, targets)

    @cached_property
    def diverged_by_epoch(self) -> Bools:
        """For the start and each epoch, whether a run that stops there has diverged."""
        return np.zeros(self.n_epochs + 1, dtype=bool)

    @property
    def has_separate_predictor(self) -> bool:
        """Whether the weights that predict can differ from the trained ones."""
        return False

    @property
    def is_mistake_driven(self) -> bool:
        """Whether the algorithm skips the points that it classifies correctly."""
        return self.updates is not None

    @property
    def has_bias(self) -> bool:
        return bool(self.inputs[0, 0])

    @property
    def n_epochs(self) -> int:
        return -(-self.n_steps // self.steps_per_epoch)

    @property
    def n_updates(self) -> int:
        return self.n_steps if self.updates is None else len(self.updates)

    @property
    def epoch_ends(self) -> Ints:
        """Step 0, then the last step of each epoch."""
        return np.minimum(np.arange(self.n_epochs + 1) * self.steps_per_epoch, self.n_steps)

    @property
    def updates_per_epoch(self) -> Ints:
        return np.diff(self.count_updates(self.epoch_ends))

    @cached_property
    def clean_epoch(self) -> int | None:
        """The first epoch without an update, if there was one."""
        indices = np.flatnonzero(self.updates_per_epoch == 0)
        return int(indices[0]) + 1 if len(indices) else None

    def count_updates(self, steps: Ints) -> Ints:
        """Return the number of updates up to and including each of `steps`."""
        return steps if self.updates is None else np.searchsorted(self.updates, steps, "right")

    def is_update(self, steps: Ints) -> Bools:
        return (steps > 0) & (self.count_updates(steps) > self.count_updates(steps - 1))

    def get_update_steps(self, update_numbers: Ints) -> Ints:
        """Return the step of each update. Updates count from 1."""
        return update_numbers if self.updates is None else self.updates[update_numbers - 1]
