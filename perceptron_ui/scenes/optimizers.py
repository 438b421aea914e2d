"""An optimizer's arithmetic, for any model: as formulas, and as templates of a step."""

import numpy as np

from perceptron_core.arrays import Floats, Ints
from perceptron_core.optimizers import Adam, Nesterov, Optimizer, RMSprop

from ..i18n.formatting import format_number
from ..i18n.translator import Translator

# Each quantity and its formula, in the order of calculation. {old_v} is v before the update.
_VELOCITY = "{momentum} × {old_v} − {rate} × {g}"
_FORMULAS: dict[type[Optimizer], dict[str, str]] = {
    Optimizer: {"v": _VELOCITY},
    Nesterov: {"v": _VELOCITY, "change": "{momentum} × {v} − {rate} × {g}"},
    RMSprop: {"s": "0.9 × {old_s} + 0.1 × {g}²", "change": "−{rate} × {g} / (√{s} + 1e−8)"},
    Adam: {
        "m": "0.9 × {old_m} + 0.1 × {g}",
        "s": "0.999 × {old_s} + 0.001 × {g}²",
        "change": "−{rate} × ({m} / (1 − 0.9^{t})) / (√({s} / (1 − 0.999^{t})) + 1e−8)",
    },
}
_SHARED_VALUES = ("k", "rate", "t")  # the finished epochs, their rate, and the update's number


def _get_formulas(optimizer: Optimizer) -> dict[str, str]:
    return _FORMULAS[type(optimizer)] if optimizer.moment_names else {"change": "−{rate} × {g}"}


def describe_optimizer(optimizer: Optimizer) -> list[str]:
    """Return the formulas that turn a gradient g into new weights, in symbols."""
    symbols = {key: name for name in optimizer.moment_names for key in (name, f"old_{name}")}
    symbols |= {"g": "g", "t": "t", "rate": "η", "momentum": format_number(optimizer.momentum)}
    formulas = {name: text.format_map(symbols) for name, text in _get_formulas(optimizer).items()}
    change = formulas.pop("change", "v")
    update = f"w ← w + {change}".replace("+ −", "− ")
    return [*(f"{name} ← {formula}" for name, formula in formulas.items()), update]


class OptimizerTemplates:
    """Its placeholders count from `first_index`, through a row of `compute_values`."""

    def __init__(self, translate: Translator, optimizer: Optimizer, first_index: int = 0) -> None:
        self.translate, self.optimizer, self.first_index = translate, optimizer, first_index
        names, self.is_used = optimizer.moment_names, not optimizer.is_plain
        self.weight_values = ("g", *(f"old_{name}" for name in names), "change", *names)

    def count_values(self, weight_count: int) -> int:
        """Return the length of a row: 0 for plain descent, which each model describes itself."""
        return self.is_used * (len(_SHARED_VALUES) + weight_count * len(self.weight_values))

    def compute_values(self, steps: Ints, gradients: Floats, moments: Floats) -> Floats:
        """Return a row for each of `steps`, from its gradient and the moments before it.

        `gradients` has the shape (steps, weights), and `moments` (steps, moments, weights).
        """
        optimizer, t = self.optimizer, np.maximum(steps, 1)[:, None]
        rate, before = optimizer.get_rate(t - 1), moments.swapaxes(0, 1)
        with np.errstate(all="ignore"):
            results = optimizer.apply_formula(gradients, rate, t, *before)
        by_weight = np.stack([gradients, *before, *results], axis=-1)
        columns = by_weight.reshape(len(steps), gradients.shape[1] * len(self.weight_values))
        values: Floats = np.hstack([(t - 1) // optimizer.steps_per_epoch, rate, t, columns]) + 0.0
        return np.nan_to_num(values, nan=np.inf, posinf=np.inf, neginf=-np.inf)

    def describe_rate(self) -> list[str]:
        """Return the line of the decayed rate, if there is a decay."""
        optimizer, indices = self.optimizer, self._get_indices(0)
        eta, decay = (format_number(value, 12) for value in (optimizer.eta, optimizer.decay))
        line = f"η = {eta} / (1 + {decay} × {{{indices['k']}}}) {{={indices['rate']}}}"
        return [line] * bool(optimizer.decay)

    def describe_update(self, weight_index: int, gradient: str) -> list[str]:
        """Return the equations of one weight's change. `gradient` is the formula of its g."""
        optimizer, indices = self.optimizer, self._get_indices(weight_index)
        operands = {name: f"{{({index})}}" for name, index in indices.items()}
        operands["momentum"] = format_number(optimizer.momentum, 12)
        if not optimizer.decay:
            operands["rate"] = format_number(optimizer.eta, 12)
        formulas = {
            name: text.format_map(operands) for name, text in _get_formulas(optimizer).items()
        }
        change = self.translate("player.change")
        labels = {"change": change} if "change" in formulas else {"v": f"{change} = v"}
        return [
            f"{labels.get(name, name)} = {formula} {{={indices[name]}}}"
            for name, formula in ({"g": gradient} | formulas).items()
        ]

    def _get_indices(self, weight_index: int) -> dict[str, int]:
        shared = enumerate(_SHARED_VALUES, self.first_index)
        own = enumerate(self.weight_values, self.first_index + self.count_values(weight_index))
        return {name: index for index, name in (*shared, *own)}
