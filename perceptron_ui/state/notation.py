"""The symbols of inputs, weights and classes, and a linear model's equation in the data's units."""

from typing import Any

import numpy as np

from perceptron_core.arrays import Floats

from ..i18n.formatting import format_number, format_subscript
from .app_state import AppState


def get_input_names(state: AppState) -> list[str]:
    data = state.data
    if state.settings.derived:  # x₁ and x₂ already mean the inputs that these are made from
        return [name.replace(" ", "") for name in data.axes]
    count = data.X.shape[1]
    return [f"x{format_subscript(index + 1)}" for index in range(count)] if count > 1 else ["x"]


def get_weight_names(state: AppState) -> list[str]:
    return [
        "θ" if state.has_threshold else "b",
        *(f"w{format_subscript(index + 1)}" for index in range(state.data.X.shape[1])),
    ]


def get_displayed_inputs(state: AppState) -> list[str]:
    """Return the input names in a step's calculation. A standardised input has a prime."""
    return [name + "′" * state.settings.standardise for name in get_input_names(state)]


def get_displayed_weights(state: AppState) -> list[str]:
    return get_weight_names(state)[not state.has_bias :]


def to_displayed(state: AppState, vectors: Floats) -> Floats:
    """Convert the bias column of `vectors`: negate it for a threshold, or drop it if unused."""
    first = vectors[..., :1] * (-1 if state.has_threshold else 1) + 0.0
    return np.concatenate([first, vectors[..., 1:]], axis=-1)[..., not state.has_bias :]


def describe_standardising(state: AppState) -> str:
    """Return the formulas of the first two standardised variables."""
    assert state.experiment.scaling
    variables = list(zip(get_input_names(state), *state.experiment.scaling, strict=True))
    ellipsis = ", …" * (len(variables) > 2)
    if target := state.target_scaling:
        variables.insert(1, ("y", target.mean[0], target.deviation[0]))
    formulas = (
        f"{name}′ ≈ ({name} − {format_number(mean)}) / {format_number(deviation)}"
        for name, mean, deviation in variables[:2]
    )
    return ", ".join(formulas).replace("− −", "+ ") + ellipsis


def get_equation_terms(state: AppState) -> list[str]:
    """Return the text before the sum and after each weight: "y = ", "", " × x"."""
    data = state.data
    names = [f"[{name}]" if " = " in name else name for name in data.short_axes]  # 0/1 features
    for index, origin in data.date_origins.items():
        names[index] = state.translate("table.days-since", name=names[index], origin=str(origin))
    terms = [f" × {name}" for name in names[: data.X.shape[1]]]
    return ["0 = " if data.classes else f"{data.short_axes[-1]} = ", "", *terms]


def count_equation_digits(state: AppState, weights: Floats) -> list[int]:
    """Return the significant digits that each of `weights` needs to reproduce the predictions.

    Far from the origin, as with years, the terms nearly cancel and four digits are too few.
    """
    X, counts = state.data.X, []
    tolerance = 2e-4 * np.ptp(X @ weights[1:])
    for weight, magnitude in zip(weights, (1, *abs(X).max(axis=0)), strict=True):
        errors = {n: abs(float(f"{weight:.{n}g}") - weight) * magnitude for n in range(4, 16)}
        counts.append(next((n for n in errors if errors[n] <= tolerance), 4))
    return counts


def format_equation(state: AppState, weights: Floats) -> str:
    """Format `weights`, which are in the data's units with the bias first, as an equation."""
    prefix, *suffixes = get_equation_terms(state)
    digit_counts = count_equation_digits(state, weights)
    terms = [
        f" {'−' if weight < 0 else '+'} {format_number(abs(weight), digits)}{suffix}"
        for weight, digits, suffix in zip(weights, digit_counts, suffixes, strict=True)
    ]
    first, *others = terms[not state.has_bias :]
    return prefix + first[1].strip("+") + first[3:] + "".join(others)


def to_class_number(state: AppState, y: Any) -> Any:
    """Return a class of -1 or +1, or an array of them, as the state's convention writes it."""
    return (y + 1) // 2 if state.form == "binary" else y


def get_class_label(state: AppState, y: int) -> str:
    low, high = ("0", "1") if state.form == "binary" else ("−1", "+1")
    return high if y > 0 else low


def get_class_labels(state: AppState) -> dict[str, str]:
    """Return the values of the placeholders {low} and {high}."""
    return {"low": get_class_label(state, -1), "high": get_class_label(state, 1)}
