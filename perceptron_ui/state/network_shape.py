"""The layers and units of the network that a state describes."""

from dataclasses import replace
from itertools import pairwise

from perceptron_core.arrays import Floats

from ..i18n.formatting import format_subscript
from .app_state import AppState
from .limits import MAX_LAYERS, MAX_UNITS


def get_layer_sizes(state: AppState) -> tuple[int, ...]:
    """Return the number of features, then of the units in each layer."""
    data = state.data
    output_count = data.targets.shape[1] if len(data.classes) < 3 else len(data.classes)
    output_count = max(output_count, state.algorithm.min_output_count)
    hidden = state.settings.hidden if state.algorithm.has_setting("hidden") else ()
    return data.X.shape[1], *filter(None, hidden), output_count


def count_weights(state: AppState) -> int:
    return sum(units * (1 + inputs) for inputs, units in pairwise(get_layer_sizes(state)))


def get_unit_names(state: AppState) -> list[str]:
    """Return h₁, h₂, ... through all hidden layers, followed by the outputs."""
    _, *hidden, outputs = get_layer_sizes(state)
    names = [f"h{format_subscript(index + 1)}" for index in range(sum(hidden))]
    return names + [f"ŷ{format_subscript(index + 1) * (outputs > 1)}" for index in range(outputs)]


def get_initial_unit_weights(state: AppState) -> list[Floats]:
    """Return each unit's initial weights, bias first."""
    trace = replace(state.experiment, n_iter=1).run()
    return [row for matrix in trace.matrices(trace.weights_at(0)) for row in matrix]


def resize_layers(state: AppState, column: int, delta: int) -> tuple[int, ...] | None:
    """Return the hidden layers with `delta` (1 or -1) more units in `column`, or None past a limit.

    Hidden layers count from 1. Column 0 stands for the number of hidden layers.
    """
    layers = list(get_layer_sizes(state)[1:-1])
    if column > len(layers) or (not layers and delta < 0):
        return None
    if column:
        layers[column - 1] += delta
    else:
        layers = [*layers, layers[-1] if layers else 2] if delta > 0 else layers[:-1]
    is_valid = len(layers) <= MAX_LAYERS and all(1 <= units <= MAX_UNITS for units in layers)
    return (tuple(layers) or (0,)) if is_valid else None
