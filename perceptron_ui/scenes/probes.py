"""A probe: a point that the user has clicked, with the trained model's prediction for it."""

import re

import numpy as np

from perceptron_core.arrays import Floats
from perceptron_core.linear.decision import TIE_CLASSES
from perceptron_core.linear.multiclass_trace import MulticlassTrace
from perceptron_core.linear.trace import LinearTrace
from perceptron_core.network.activations import get_class_indices
from perceptron_core.network.trace import NetworkTrace
from perceptron_core.validation import as_inputs

from ..i18n.formatting import format_number, format_operand, format_vector
from ..state.app_state import AppState
from ..state.notation import to_displayed
from .backpropagation import Backpropagation
from .scene import Probe


def _scale_probe(state: AppState) -> Floats:
    """Return the probe in the training units, as (1, features). Regression uses only its x."""
    point = state.settings.probe[: state.data.X.shape[1]]
    return state.experiment.scale_features(np.array([point]))


def _build_probe(state: AppState, lines: list[str], prediction: float) -> Probe:
    """`prediction` is a class index or, for regression, a value of y."""
    translate, data, (x, y) = state.translate, state.data, state.settings.probe
    label = data.short_classes[int(prediction)] if data.classes else format_number(prediction)
    if state.experiment.scaling:
        lines = [translate("probe.standardised", x=format_vector(_scale_probe(state)[0])), *lines]
    point = format_vector((x, y)) if data.classes else format_number(x)
    return {
        "position": [x, y if data.classes else float(np.nan_to_num(prediction))],
        "label": label,
        "title": translate("probe.title", x=point),
        "lines": [translate("probe.answer", answer=label), *lines],
    }


def build_neuron_probe(state: AppState, trace: LinearTrace, is_exact: bool) -> Probe:
    weights, inputs = trace.final_predictor, as_inputs(_scale_probe(state), bias=trace.has_bias)
    with np.errstate(all="ignore"):
        z = float(np.nan_to_num(trace.compute_net_input(weights, inputs)[0]))
    pairs = zip(to_displayed(state, weights.values), to_displayed(state, inputs[0]), strict=True)
    total = " + ".join(f"{format_operand(w)} × {format_operand(x)}" for w, x in pairs)
    is_exact = is_exact and not state.experiment.scaling
    is_positive = z > 0 or (z == 0 and TIE_CLASSES[trace.tie] >= 0)
    line = f"z = {total} {'=' if is_exact else '≈'} {format_number(z)}"
    return _build_probe(state, [line], is_positive if state.data.classes else z)


def build_multiclass_probe(state: AppState, trace: MulticlassTrace) -> Probe:
    inputs = as_inputs(_scale_probe(state), bias=trace.has_bias)
    scores = trace.compute_scores(trace.n_steps, inputs)[0]
    pairs = zip(state.data.short_classes, scores, strict=True)
    lines = [f"{name}: z ≈ {format_number(score)}" for name, score in pairs]
    return _build_probe(state, lines, int(scores.argmax()))


def build_network_probe(state: AppState, trace: NetworkTrace, templates: Backpropagation) -> Probe:
    weights, x = trace.weights_at(trace.n_steps), _scale_probe(state)
    z, outputs = trace.forward(weights, x)
    tables = [x, np.zeros_like(outputs[-1]), *z, *outputs]  # it has no target
    values = np.concatenate([weights, weights, *(table[0] for table in tables)])

    def fill_placeholder(match: re.Match[str]) -> str:
        prefix, value = match[1], values[int(match[2])]
        text = format_operand(value) if prefix == "(" else format_number(value)
        return f"≈ {text}" if prefix == "=" else text

    lines = [
        re.sub(r"\{([(=]?)(\d+)\)?\}", fill_placeholder, line)
        for layer, units in enumerate(trace.config.sizes[1:])
        for unit in range(units)
        for line in templates.describe_forward(layer, unit)
    ]
    if state.data.classes:
        return _build_probe(state, lines, get_class_indices(z[-1].T, 0.0)[0])
    output, scaling = outputs[-1][0, 0], state.target_scaling
    prediction = output * scaling.deviation[0] + scaling.mean[0] if scaling else output
    return _build_probe(state, lines, prediction)
