"""A dataset and all the parameters of one run, as one value that is easy to vary."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Progress, ignore_progress
from .linear.delta import Adaline, DeltaRule
from .linear.hebb import Hebb
from .linear.multiclass import MulticlassPerceptron
from .linear.perceptron import Perceptron
from .model import Model, get_parameter_names
from .scaling import Scaling
from .validation import as_numbers, check_choice

ESTIMATOR_CLASSES: dict[str, type[Model[Any]]] = {
    "perceptron": Perceptron,
    "adaline": Adaline,
    "hebb": Hebb,
    "delta": DeltaRule,
    "multiclass": MulticlassPerceptron,
}


@dataclass(frozen=True, eq=False)
class Experiment:
    """A field that the estimator does not take is ignored, and None leaves it at its default.

    `options` holds the estimator's other parameters. An unknown name there raises a ValueError.
    """

    X: Floats  # (rows, features), in the data's own units
    y: Floats
    rule: str | type[Model[Any]] = "perceptron"
    eta: float = 0.1
    n_iter: int = 10
    w0: Any = 0.0
    tie: str = "positive"
    bias: bool | None = None
    batch: bool = False
    shuffle: bool = False
    seed: int = 0
    standardise: bool = False
    options: Mapping[str, Any] = field(default_factory=dict)
    classes: ArrayLike | None = None  # the labels, if `y` may lack some

    def __post_init__(self) -> None:
        for name in self.options:
            estimator = self.estimator_class
            check_choice(f"An option of {estimator.__name__}", name, get_parameter_names(estimator))

    @property
    def estimator_class(self) -> type[Model[Any]]:
        if not isinstance(self.rule, str):
            return self.rule
        check_choice("rule", self.rule, tuple(ESTIMATOR_CLASSES))
        return ESTIMATOR_CLASSES[self.rule]

    @property
    def has_classes(self) -> bool:
        return self.estimator_class.has_classes

    @cached_property
    def features(self) -> Floats:
        numbers = as_numbers(self.X, "X")
        return numbers[:, np.newaxis] if numbers.ndim == 1 else numbers

    @cached_property
    def scaling(self) -> Scaling | None:
        return Scaling.from_data(self.features) if self.standardise else None

    def scale_features(self, X: Floats) -> Floats:
        """Return any points in the units that the estimator is trained in."""
        return self.scaling.transform(X) if self.scaling else X

    def unscale_weights(self, weights: Floats) -> Floats:
        """Return a neuron's weights in the data's own units."""
        return self.scaling.unscale_weights(weights) if self.scaling else weights

    def with_changes(self, **changes: Any) -> "Experiment":
        """Return a copy with other fields or options, by name."""
        fields = {name: changes.pop(name) for name in list(changes) if name in vars(self)}
        return replace(self, options={**self.options, **changes}, **fields)

    def create_estimator(self) -> Any:
        given = {**self.options, **vars(self)}
        names = get_parameter_names(self.estimator_class)
        return self.estimator_class(**{n: given[n] for n in names if given.get(n) is not None})

    def fit(self, progress: Progress = ignore_progress) -> Any:
        """Return the fitted estimator."""
        X = self.scale_features(self.features)
        return self.create_estimator().fit(X, self.y, classes=self.classes, progress=progress)

    def run(self, progress: Progress = ignore_progress) -> Any:
        """Return the trace of the fitted estimator."""
        return self.fit(progress).trace_
