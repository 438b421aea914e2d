"""Backpropagation (Rumelhart, Hinton and Williams, 1986): the delta rule, for layers of units.

Arrays have a row for each unit and a column for each point. They may have a leading run axis, so
that the same code trains or evaluates many networks at once. They are allocated once, and a NumPy
call writes into its last argument.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats
from ..descent import StepFunction
from ..optimizers import Hyperparameter, Optimizer, OptimizerState
from .activations import ACTIVATIONS, DERIVATIVES


class NetworkConfig(NamedTuple):
    """A network's architecture and objective."""

    sizes: tuple[int, ...]  # the number of features, then of the units in each layer
    activation: str
    output: str
    loss: str
    l2: Hyperparameter = 0.0
    bias: bool = True
    average: bool = True  # otherwise a batch's gradients are summed

    @property
    def shapes(self) -> list[tuple[int, int]]:
        return [(units, 1 + inputs) for inputs, units in pairwise(self.sizes)]

    def split_weights(self, weights: Floats) -> list[Floats]:
        """View flat weights as a matrix for each layer, with a row for each unit, bias first."""
        matrices, first = [], 0
        for units, width in self.shapes:
            flat = weights[..., first : first + units * width]
            matrices.append(flat.reshape(*weights.shape[:-1], units, width))
            first += units * width
        return matrices

    def create_step(self, weights: Floats, optimizer: Optimizer, size: int) -> StepFunction:
        return TrainingPass(self, weights, size, optimizer).apply_step


class Layer:
    inputs: Floats  # [1, outputs of the layer below]
    weight_deltas: Floats  # the sum over the points of delta * inputs

    def __init__(self, weights: Floats, activation: str, point_count: int, bias: bool) -> None:
        *runs, unit_count, _ = weights.shape
        self.weights, self.activate = weights, ACTIVATIONS[activation]
        self.transposed = weights[..., 1:].mT  # no error flows back through a bias
        self.z, self.delta, self.slope, self.error = np.empty((4, *runs, unit_count, point_count))
        self.next_inputs = np.full((*runs, 1 + unit_count, point_count), float(bias))
        self.output = self.next_inputs[..., 1:, :]


def _multiply_runs(matrices: Floats, others: Floats, out: Floats) -> Floats:
    """`np.matmul`, copying a strided matrix as `dot` does: the layout decides how sums round."""
    is_ready = 1 in matrices.shape[1:] or matrices[0].flags.forc
    return np.matmul(matrices if is_ready else matrices.copy(), others, out)


class ForwardPass:
    """Evaluates the flat `weights` on `point_count` points."""

    def __init__(self, config: NetworkConfig, weights: Floats, point_count: int) -> None:
        activations = [config.activation] * (len(config.sizes) - 2) + [config.output]
        self.config, self.weights = config, weights
        self.layers = [
            Layer(matrix, activation, point_count, config.bias)
            for matrix, activation in zip(config.split_weights(weights), activations, strict=True)
        ]
        self.last = self.layers[-1]
        self.multiply: Any = np.ndarray.dot if weights.ndim == 1 else _multiply_runs

    def run_forward(self, inputs: Floats) -> None:
        """z = weights @ [1, inputs] and output = f(z), layer by layer."""
        multiply = self.multiply
        for layer in self.layers:
            layer.inputs = inputs
            layer.activate(multiply(layer.weights, inputs, layer.z), layer.output)
            inputs = layer.next_inputs


class TrainingPass(ForwardPass):
    """Updates the flat `weights` from batches of `point_count` points."""

    def __init__(
        self, config: NetworkConfig, weights: Floats, point_count: int, optimizer: Optimizer
    ) -> None:
        super().__init__(config, weights, point_count)
        self.optimizer, self.is_plain = optimizer, optimizer.is_plain
        divisor = point_count if config.average else 1
        self.negated_divisor = np.array(-1.0 * divisor)  # NumPy would convert a number at each call
        self.has_l2 = np.count_nonzero(config.l2)
        self.weight_deltas, self.l2 = np.empty_like(weights), config.l2 * np.ones(weights.shape)
        parts = config.split_weights(self.weight_deltas), config.split_weights(self.l2)
        for layer, weight_deltas, l2 in zip(self.layers, *parts, strict=True):
            layer.weight_deltas, l2[..., 0] = weight_deltas, 0.0  # biases are not penalised
        self.hidden_pairs = list(pairwise(self.layers))[::-1]  # each with the layer above it
        self.derivative = DERIVATIVES[config.activation]
        self.plain_rate = np.array(optimizer.eta / divisor)
        self.plain_l2 = optimizer.eta * self.l2

    def run_backward(self, y: Floats) -> None:
        """Compute each delta: minus the derivative of a point's loss with respect to z."""
        last, multiply, (_, _, output, loss, *_) = self.last, self.multiply, self.config
        # delta = (y - output) * f'(z). Cross-entropy cancels f', and a linear unit's f' is 1.
        np.subtract(y, last.output, last.delta)
        if loss != "cross-entropy":
            if output == "softmax":  # each z affects every output
                last.delta -= (last.delta * last.output).sum(axis=-2, keepdims=True)
                last.delta *= last.output
            elif output != "linear":
                DERIVATIVES[output](last.output, last.slope)
                last.delta *= last.slope
            if loss == "sum-of-squares":
                last.delta *= 2
        # In a hidden layer, delta = f'(z) * (next_weights.T @ next_delta).
        for layer, above in self.hidden_pairs:
            self.derivative(layer.output, layer.slope)
            multiply(above.transposed, above.delta, layer.error)
            np.multiply(layer.slope, layer.error, layer.delta)
        for layer in self.layers:
            multiply(layer.delta, layer.inputs.mT, layer.weight_deltas)

    def compute_gradient(self) -> Floats:
        """Return the gradient of the batch's loss, with the L2 term."""
        gradient: Floats = self.weight_deltas / self.negated_divisor
        return gradient + self.l2 * self.weights if self.has_l2 else gradient

    def apply_step(self, x: Floats, y: Floats, state: OptimizerState) -> OptimizerState:
        self.run_forward(x)
        self.run_backward(y)
        if self.is_plain:  # update = -eta * gradient, in fewer calls
            update = self.weight_deltas * self.plain_rate
            if self.has_l2:
                update -= self.plain_l2 * self.weights
        else:
            update, state = self.optimizer.compute_update(self.compute_gradient(), state)
        self.weights += update
        self.update = update
        return state
