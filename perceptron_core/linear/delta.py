"""The delta rule (Widrow and Hoff, 1960): gradient descent on a linear neuron's squared error."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints, Progress
from ..descent import Batches, StepFunction, create_run
from ..fixed_point import FixedPointArray, remove_rounding_noise
from ..model import DescentModel
from ..optimizers import Optimizer, OptimizerState
from .base import LinearClassifier, LinearModel, TrainingSet, create_row_order
from .delta_trace import MAX_STABLE_RADIUS, DeltaTrace, OptimizerTrace, RecurrenceTrace
from .kernels.epoch_map import compute_epoch_matrix, compute_spectral_radius, train_by_epoch_matrix
from .kernels.recurrence import Recurrence
from .trace import LinearTrace


def update_weights(w: Floats, x: Floats, y: Floats, eta: float) -> Floats:
    """The delta rule. `w`, `x` and `y` may also hold many cases, one in each row."""
    error = y - np.vecdot(w, x)
    return w + error[..., None] * (eta * x)  # type: ignore[no-any-return]


class DeltaRule(LinearModel, DescentModel[LinearTrace]):
    """Fits a line. A batch of `batch_size` rows, or all with `batch=True`, makes one update.

    It uses the mean of their gradients or, with `average=False`, their sum.

    >>> DeltaRule(eta=0.01, n_iter=1).fit([10], [12]).w_.tolist()
    [0.0, 1.2]
    """

    batch: bool
    average: bool

    def __init__(
        self,
        eta: float = 0.05,
        n_iter: int = 100,
        w0: ArrayLike = 0.5,
        *,
        bias: bool = False,
        batch: bool = False,
        average: bool = True,
        shuffle: bool = False,
        seed: int = 0,
        batch_size: int | None = 1,
        optimizer: str = "sgd",
        momentum: float = 0.0,
        decay: float = 0.0,
    ) -> None:
        self.store_parameters(locals())

    def train(self, data: TrainingSet, weights: Floats, progress: Progress) -> LinearTrace:
        row_count = len(data.inputs)
        size = row_count if self.batch else min(int(self.batch_size or row_count), row_count)
        is_full_batch = self.batch or size == row_count > 1
        seed = self.seed if self.shuffle and not is_full_batch else None
        optimizer = self.create_optimizer(-(-row_count // size))
        problem = DeltaProblem(data, optimizer, size, is_full_batch, self.average, seed)
        return problem.train(weights, self.n_iter, progress, self._initial_moments)

    def get_final_moments(self) -> tuple[Optimizer, Floats | float]:
        trace = self.trace_
        assert isinstance(trace, DeltaTrace)
        moments = trace.run.checkpoints[-1, 1:] if isinstance(trace, OptimizerTrace) else 0.0
        return trace.problem.optimizer, moments


class Adaline(LinearClassifier, DeltaRule):
    """The delta rule on class labels: it fits -1 and +1, and predicts by the sign of the fit."""

    def __init__(
        self,
        eta: float = 0.001,
        n_iter: int = 100,
        *,
        w0: ArrayLike = 0.0,
        batch: bool = False,
        average: bool = True,
        shuffle: bool = False,
        seed: int = 0,
        batch_size: int | None = 1,
        optimizer: str = "sgd",
        momentum: float = 0.0,
        decay: float = 0.0,
    ) -> None:
        self.store_parameters(locals())


@dataclass(frozen=True, eq=False)
class DeltaProblem:
    """All that defines a run, except its initial weights and its length."""

    data: TrainingSet
    optimizer: Optimizer
    batch_size: int
    is_full_batch: bool
    average: bool
    seed: int | None  # None for a fixed order

    def create_step(self, weights: Floats, optimizer: Optimizer, size: int) -> StepFunction:
        divisor = size if self.average else 1

        def apply_step(x: Floats, y: Floats, state: OptimizerState) -> OptimizerState:
            gradient = (weights.dot(x) - y[0]).dot(x.T) / divisor  # of half the squared error
            update, state = optimizer.compute_update(gradient, state)
            np.add(weights, update, weights)
            return state

        return apply_step

    def train(
        self, weights: Floats, epochs: int, progress: Progress, moments: Floats | float = 0.0
    ) -> DeltaTrace:
        (inputs, y, _), eta = self.data, self.optimizer.eta
        per_epoch = self.optimizer.steps_per_epoch
        rows = create_row_order(len(y), epochs, self.seed)
        is_stochastic = self.batch_size == 1 and not self.is_full_batch
        order = rows if is_stochastic else np.broadcast_to(-1, (epochs, per_epoch))
        with np.errstate(over="ignore"):
            typical_update = np.minimum(eta * (np.abs(y) @ np.abs(inputs)) / len(y), 1.0)
        run: Any
        create_trace: Callable[..., DeltaTrace]
        if self.optimizer.is_plain and (is_stochastic or self.is_full_batch):  # the fast path
            rate = eta if self.average else eta * self.batch_size
            is_shuffled = self.seed is not None
            run = Recurrence(
                update_weights, inputs, y, rate, order, self.is_full_batch, is_shuffled
            )
            create_trace, epoch_ends = RecurrenceTrace, run.train(weights, progress)
        else:
            batches = _OrderedBatches(len(y), self.batch_size, order=rows)
            run = create_run(self, self.optimizer, (inputs, y[:, None]), batches, weights)
            run.checkpoints[0, 1:] = moments
            matrix = compute_epoch_matrix(run) if self.seed is None else None
            if matrix is not None and compute_spectral_radius(matrix) <= MAX_STABLE_RADIUS:
                run = train_by_epoch_matrix(run, matrix, epochs, progress)
            else:
                run = run.train(epochs, progress)
            create_trace = partial(OptimizerTrace, epoch_matrix=matrix)
            steps = np.append(np.arange(0, run.n_steps, per_epoch), run.n_steps)
            epoch_ends = run.replay(steps)[:, 0]
        return create_trace(
            **self.data._asdict(),
            eta=eta,
            order=order,
            steps_per_epoch=per_epoch,
            n_steps=run.n_steps,
            overflowed=run.n_steps < order.size,
            epoch_weights=FixedPointArray(remove_rounding_noise(epoch_ends, typical_update)),
            problem=self,
            run=run,
            initial_weights=weights,
            typical_update=typical_update,
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class _OrderedBatches(Batches):
    """Uses a stored order, so that all optimizers and batch sizes visit the rows alike."""

    order: Ints

    def create_order(self, block: int, first_epoch: int, epochs: int) -> Ints:
        return self.order[first_epoch : first_epoch + epochs].ravel()
