"""The trace of a single neuron, whose output depends on z = w . [1, x] alone."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats, Ints
from ..curves import Curves
from ..fixed_point import FixedPointArray
from ..trace import Trace, include_previous_steps
from ..validation import as_target_matrix, encode_signs
from .decision import SignedInputs


class StepDetails(NamedTuple):
    """The arithmetic of some steps, a row for each: `after = before + change`."""

    step: Ints
    row: Ints  # the index of the visited row, or -1 for a batch
    inputs: Floats
    before: FixedPointArray
    z: Floats
    output: Floats
    error: Floats
    change: Floats  # eta * error * inputs, unless an optimizer changes that
    after: FixedPointArray


@dataclass(frozen=True, eq=False, kw_only=True)
class RowTrace(Trace):
    """A run that visits the rows in a recorded order, and keeps the weights of each epoch."""

    eta: float
    order: Ints  # (epochs, steps_per_epoch): the row index of each step
    epoch_weights: FixedPointArray  # (1 + epochs, 1 + features): the start, then each epoch's end

    def __post_init__(self) -> None:
        super().__post_init__()
        self.epoch_weights.counts.setflags(write=False)

    def rescale(self, eta: float) -> Self:
        """Return the run at another rate, for an estimator that `is_rate_invariant`."""
        counts, unit = self.epoch_weights
        unit *= Fraction(repr(float(eta))) / Fraction(repr(self.eta))
        trace = replace(self, eta=float(eta), epoch_weights=FixedPointArray(counts, unit))
        vars(trace)["curves"] = self.curves
        return trace

    def get_rows(self, steps: Ints) -> Ints:
        epoch, offset = np.divmod(np.maximum(steps - 1, 0), self.steps_per_epoch)
        return self.order[epoch, offset].astype(np.int64)


@dataclass(frozen=True, eq=False, kw_only=True)
class LinearTrace(RowTrace):
    """An algorithm's subclass says how to rebuild the weights and the error of any step."""

    tie: str = "positive"

    @abstractmethod
    def replay_weights(self, steps: Ints) -> FixedPointArray:
        """Return the trained weights after each of `steps`."""

    @abstractmethod
    def compute_response(self, steps: Ints, z: Floats, targets: Floats) -> tuple[Floats, Floats]:
        """Return the neuron's output at each of `steps`, and the error that it learns from."""

    def replay_predictor(self, steps: Ints) -> FixedPointArray:
        """Return the weights that predict after each of `steps`. Override it if they differ."""
        epochs, offsets = np.divmod(steps, self.steps_per_epoch)
        if np.count_nonzero(offsets):
            return self.replay_weights(steps)
        return self.epoch_weights.select_rows(epochs)

    def compute_weights(self, steps: Ints) -> Floats:
        return self.replay_weights(steps).values

    def compute_prediction_weights(self, steps: Ints) -> Floats:
        return self.replay_predictor(steps).values

    @cached_property
    def final_predictor(self) -> FixedPointArray:
        return self.replay_predictor(np.array([self.n_steps])).select_rows(0)

    def compute_net_input(self, weights: FixedPointArray, inputs: Floats) -> Floats:
        return weights.dot(FixedPointArray.from_floats(inputs)) if inputs.size else np.empty(0)

    def steps(self, numbers: ArrayLike) -> StepDetails:
        """Rebuild the arithmetic of any steps. Step 0 holds the initial weights and no change."""
        steps = np.atleast_1d(self.check_steps(numbers))
        needed, indices = include_previous_steps(steps)
        weights = self.replay_weights(needed)
        before, after = weights.select_rows(indices - 1), weights.select_rows(indices)
        rows = self.get_rows(steps)
        with np.errstate(over="ignore", invalid="ignore"):
            inputs, z, output, error = self.evaluate_steps(steps, rows, before)
            error = np.where(steps > 0, error, 0.0)
            change = error[:, None] * (self.eta * inputs) + 0.0  # eta * error alone can overflow
        return StepDetails(steps, rows, inputs, before, z, output, error, change, after)

    def evaluate_steps(
        self, steps: Ints, rows: Ints, before: FixedPointArray
    ) -> tuple[Floats, Floats, Floats, Floats]:
        """Return the inputs, z, output and error of each step."""
        inputs = self.inputs.take(rows, 0)
        z = self.compute_net_input(before, inputs)
        return inputs, z, *self.compute_response(steps, z, self.targets[rows])

    def encode_targets(self, y: ArrayLike, row_count: int) -> Floats:
        if self.classes is None:
            return as_target_matrix(y, row_count, 1)[:, 0]
        return encode_signs(y, row_count, self.classes)[1]

    def sign_inputs(self, inputs: Floats, targets: Floats) -> SignedInputs:
        return SignedInputs.from_points(FixedPointArray.from_floats(inputs), targets, self.tie)

    def mark_misclassified(self, steps: Ints, inputs: Floats, targets: Floats) -> Iterator[Bools]:
        return self.sign_inputs(inputs, targets).mark_misclassified(self.replay_predictor(steps))

    def measure(self, steps: Ints, inputs: Floats, targets: Floats) -> Curves:
        """For an algorithm that minimises no loss, the loss is the misclassified count."""
        wrong = self.sign_inputs(inputs, targets).count_misclassified(self.replay_predictor(steps))
        return Curves(wrong.astype(float), wrong, inputs, targets)

    @property
    def wrong_per_epoch(self) -> Ints:
        """The misclassified count at the start and after each epoch. Updates are another count."""
        return np.asarray(self.curves.wrong)
