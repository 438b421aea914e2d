"""Optimizers: how a gradient becomes an update of the weights. Any model can use any of them."""

from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from .arrays import Floats

EPSILON = 1e-8  # prevents a division by zero

Hyperparameter = Any  # a float or, for several runs at once, a column with a value for each


class OptimizerState(NamedTuple):
    step: int  # the number of updates so far
    moments: tuple[Floats, ...]  # each has the shape of the weights, and starts at zero


@dataclass(frozen=True)
class Optimizer:
    """Gradient descent, with optional momentum. In epoch k the rate is `eta / (1 + decay * k)`."""

    eta: Hyperparameter
    momentum: Hyperparameter = 0.0
    decay: Hyperparameter = 0.0
    steps_per_epoch: int = 1
    previous_epochs: int = 0  # of an earlier run that this one continues
    previous_steps: int = 0
    uses_momentum: ClassVar[bool] = True

    @property
    def moment_names(self) -> tuple[str, ...]:
        return ("v",) if np.count_nonzero(self.momentum) else ()

    @property
    def is_plain(self) -> bool:
        """Whether every update is `-eta * gradient`. The models have a fast path for that."""
        return not self.moment_names and not np.count_nonzero(self.decay)

    @property
    def is_linear(self) -> bool:
        """Whether every update is the same linear function of the gradient and the moments."""
        return self.uses_momentum and not np.count_nonzero(self.decay)

    @property
    def stability_limit(self) -> float:
        """If `is_linear`: batch descent is stable while eta times the curvature is below this."""
        return float(2 * (1 + self.momentum))

    def get_rate(self, step: Any) -> Hyperparameter:
        """Return the learning rate of the update that follows `step` updates."""
        return self.eta / (1 + self.decay * (self.previous_epochs + step // self.steps_per_epoch))

    def compute_update(
        self, gradient: Floats, state: OptimizerState
    ) -> tuple[Floats, OptimizerState]:
        """Return what to add to the weights, and the next state."""
        rate, t = self.get_rate(state.step), state.step + 1
        update, *moments = self.apply_formula(
            gradient, rate, self.previous_steps + t, *state.moments
        )
        return update, OptimizerState(t, tuple(moments))

    def apply_formula(self, g: Floats, rate: Any, t: Any, *moments: Floats) -> tuple[Floats, ...]:
        """Return update number `t` for the gradient `g`, followed by the new moments."""
        if not moments:
            return (-rate * g,)
        v = self.momentum * moments[0] - rate * g
        return v, v


class Nesterov(Optimizer):
    """Momentum that looks ahead (Nesterov, 1983)."""

    moment_names = ("v",)

    @property
    def stability_limit(self) -> float:
        return float(super().stability_limit / (1 + 2 * self.momentum))

    def apply_formula(self, g: Floats, rate: Any, t: Any, *moments: Floats) -> tuple[Floats, ...]:
        descent = rate * g
        v = self.momentum * moments[0] - descent
        return self.momentum * v - descent, v


class RMSprop(Optimizer):
    """Divides each gradient by its recent root mean square (Tieleman and Hinton, 2012)."""

    moment_names, uses_momentum = ("s",), False

    def apply_formula(self, g: Floats, rate: Any, t: Any, *moments: Floats) -> tuple[Floats, ...]:
        s = 0.9 * moments[0] + 0.1 * g * g
        return -rate * g / (np.sqrt(s) + EPSILON), s


class Adam(Optimizer):
    """RMSprop with momentum, and with both means corrected for their zero start (Kingma and Ba)."""

    moment_names, uses_momentum = ("m", "s"), False

    def apply_formula(self, g: Floats, rate: Any, t: Any, *moments: Floats) -> tuple[Floats, ...]:
        m = 0.9 * moments[0] + 0.1 * g
        s = 0.999 * moments[1] + 0.001 * g * g
        return -rate / (1 - 0.9**t) * m / (np.sqrt(s / (1 - 0.999**t)) + EPSILON), m, s


OPTIMIZERS = {"sgd": Optimizer, "nesterov": Nesterov, "rmsprop": RMSprop, "adam": Adam}
