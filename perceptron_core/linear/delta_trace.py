"""The traces of the delta rule, and what can be proved or tried about their future."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.linalg import matrix_power
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats, Ints, Progress, ignore_progress
from ..curves import BLOW_UP_FACTOR, Curves, confirm_divergence
from ..descent import DescentRun
from ..fixed_point import FixedPointArray, remove_rounding_noise
from ..optimizers import Optimizer
from .kernels.epoch_map import compute_spectral_radius
from .kernels.recurrence import Recurrence
from .least_squares import LossSurface
from .trace import LinearTrace, StepDetails

MAX_TRIAL_VISITS = 1_000_000  # in a trial that continues a run
MAX_TRIAL_STEPS = 30_000  # the same, off the fast path
LIMIT_EPOCHS = 2**30  # after which a run in a fixed order is taken to be on its limit cycle
LIMIT_CYCLE_EPOCHS = 20  # their final window is two epochs long, as a cycle can be
MAX_STABLE_RADIUS = 1 + 1 / LIMIT_EPOCHS


class Problem(Protocol):
    @property
    def optimizer(self) -> Optimizer: ...
    @property
    def batch_size(self) -> int: ...
    @property
    def is_full_batch(self) -> bool: ...
    @property
    def average(self) -> bool: ...

    def train(
        self, weights: Floats, epochs: int, progress: Progress, moments: Floats | float = 0.0
    ) -> "DeltaTrace": ...


@dataclass(frozen=True, eq=False, kw_only=True)
class DeltaTrace(LinearTrace):
    """In a batch's details, `inputs` is the mean or sum of error * [1, x], and `error` is 1."""

    problem: Problem
    initial_weights: Floats
    typical_update: Floats  # of each weight. It shows how many digits of a tiny weight are real.

    def compute_net_input(self, weights: FixedPointArray, inputs: Floats) -> Floats:
        term_size = np.vecdot(np.abs(weights.values), np.abs(inputs))
        return remove_rounding_noise(np.vecdot(weights.values, inputs), term_size)

    def compute_response(self, steps: Ints, z: Floats, targets: Floats) -> tuple[Floats, Floats]:
        return z, remove_rounding_noise(targets - z, 10 * np.abs(targets))  # z's last digit too

    def evaluate_steps(
        self, steps: Ints, rows: Ints, before: FixedPointArray
    ) -> tuple[Floats, Floats, Floats, Floats]:
        if self.order[0, 0] >= 0:
            return super().evaluate_steps(steps, rows, before)
        direction, zeros = self.compute_batch_direction(steps, before.values), np.zeros(len(steps))
        return direction, self.compute_net_input(before, direction), zeros, zeros + 1

    def compute_batch_direction(self, steps: Ints, before: Floats) -> Floats:
        return self.sum_factor * self.surface.compute_negative_gradient(before)

    @property
    def sum_factor(self) -> int:
        """A batch's gradient as a multiple of its mean gradient."""
        return 1 if self.problem.average else self.problem.batch_size

    @cached_property
    def surface(self) -> LossSurface:
        return LossSurface(self.inputs, self.targets)

    @property
    def error_per_epoch(self) -> Floats:
        """The mean squared error at the start and after each epoch."""
        return self.curve

    @cached_property
    def curve(self) -> Floats:
        return self.surface.compute_error(self.epoch_weights.values)  # without counting mistakes

    def measure(self, steps: Ints, inputs: Floats, targets: Floats) -> Curves:
        surface = self.surface if inputs is self.inputs else LossSurface(inputs, targets)
        loss = surface.compute_error(self.compute_prediction_weights(steps))
        wrong = None if self.classes is None else super().measure(steps, inputs, targets).wrong
        return Curves(loss, wrong, inputs, targets)

    def retrain(self, epochs: int, progress: Progress = ignore_progress) -> "DeltaTrace":
        """Return the same run with another number of epochs."""
        return self.problem.train(self.initial_weights, epochs, progress)

    @property
    def max_trial_epochs(self) -> int:
        return MAX_TRIAL_VISITS // len(self.inputs)

    @property
    def max_step_gain(self) -> float:
        """The largest fraction of its error that a plain step removes. Above 2, the error grows."""
        if self.problem.is_full_batch:
            return self.eta * self.sum_factor * float(self.surface.eigenvalues[0])
        return self.eta * self.sum_factor * float(np.square(self.inputs).sum(axis=1).max())

    @property
    def spectral_radius(self) -> float | None:
        """If every epoch is the same linear map: the factor by which it scales its slowest mode."""
        return None

    @property
    def is_unstable(self) -> bool:
        """Whether the spectral radius proves that the weights grow without bound."""
        return (self.spectral_radius or 0.0) > MAX_STABLE_RADIUS

    @property
    def limit_cycle(self) -> "DeltaTrace | None":
        """If the run has a spectral radius and is stable: some epochs from its far future."""
        return None

    @cached_property
    def diverged_by_epoch(self) -> Bools:
        loss = self.curve
        threshold = BLOW_UP_FACTOR * max(loss[0], self.surface.error_at_zero)
        if not loss[0] or (self.problem.optimizer.is_plain and self.max_step_gain <= 1):
            diverged = np.zeros(len(loss), dtype=bool)  # no step overshoots
        elif self.is_unstable:
            diverged = np.ones(len(loss), dtype=bool)
        elif (loss > threshold).any() and self.limit_cycle:  # a bounded cycle can be as far off
            diverged = (loss > threshold) & (self.limit_cycle.curve.min() > threshold)
        else:
            diverged = confirm_divergence(self, threshold)
        diverged[0] = False
        diverged[-1] |= self.overflowed
        return diverged


@dataclass(frozen=True, eq=False, kw_only=True)
class RecurrenceTrace(DeltaTrace):
    """Plain stochastic or full-batch descent."""

    run: Recurrence

    def replay_weights(self, steps: Ints) -> FixedPointArray:
        return FixedPointArray(remove_rounding_noise(self.run.replay(steps), self.typical_update))

    @cached_property
    def spectral_radius(self) -> float | None:
        return None if self.run.is_shuffled else compute_spectral_radius(self.run.epoch_matrix)

    @cached_property
    def limit_cycle(self) -> DeltaTrace | None:
        if self.run.is_shuffled:
            return None
        power = matrix_power(self.run.epoch_matrix, LIMIT_EPOCHS)
        weights = (np.append(self.initial_weights, 1.0) @ power)[:-1]
        return self.problem.train(weights, LIMIT_CYCLE_EPOCHS, ignore_progress)


@dataclass(frozen=True, eq=False, kw_only=True)
class OptimizerTrace(DeltaTrace):
    """Mini-batches, momentum, decay or an adaptive optimizer."""

    run: DescentRun
    epoch_matrix: Floats | None  # if every epoch is the same map of [weights, moments, 1]

    @cached_property
    def spectral_radius(self) -> float | None:
        return None if self.epoch_matrix is None else compute_spectral_radius(self.epoch_matrix)

    @cached_property
    def limit_cycle(self) -> DeltaTrace | None:
        if self.epoch_matrix is None:
            return None
        first, power = self.run.checkpoints[0], matrix_power(self.epoch_matrix, LIMIT_EPOCHS)
        state = (np.append(first, 1.0) @ power)[:-1].reshape(first.shape)
        return self.problem.train(state[0], LIMIT_CYCLE_EPOCHS, ignore_progress, state[1:])

    def replay_weights(self, steps: Ints) -> FixedPointArray:
        weights = self.run.replay(steps)[:, 0]
        return FixedPointArray(remove_rounding_noise(weights, self.typical_update))

    def compute_batch_direction(self, steps: Ints, before: Floats) -> Floats:
        if self.problem.is_full_batch:
            return super().compute_batch_direction(steps, before)
        distinct, inverse = np.unique(np.maximum(steps, 1), return_inverse=True)
        batches, directions = list(self.run.batches.iter_rows(distinct)), np.empty(before.shape)
        for index, (batch, weights) in enumerate(zip(inverse, before, strict=True)):
            x, y = self.inputs[batches[batch]], self.targets[batches[batch]]
            directions[index] = (y - x @ weights) @ x / (len(y) if self.problem.average else 1)
        return directions

    def steps(self, numbers: ArrayLike) -> StepDetails:
        details = super().steps(numbers)
        with np.errstate(all="ignore"):
            change = details.after.values - details.before.values
        return details._replace(change=remove_rounding_noise(change, np.abs(details.after.values)))

    @property
    def max_trial_epochs(self) -> int:
        return min(super().max_trial_epochs, MAX_TRIAL_STEPS // self.steps_per_epoch)
