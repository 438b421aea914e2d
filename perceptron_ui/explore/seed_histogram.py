"""The overview of a seed sweep."""

import numpy as np

from perceptron_core.arrays import Bools, Floats

from ..algorithms.base import get_algorithm
from ..i18n.formatting import format_number
from ..scenes import figures
from ..scenes.scene import Json, Panel
from ..state.app_state import AppState


def build_seed_histogram(state: AppState, scores: Floats, converged: Bools, metric: str) -> Panel:
    """Return a histogram of `scores` with a clickable marker for each seed."""
    translate = state.translate
    is_log = get_algorithm(state).loss_name != "misclassified"

    values = np.log10(scores.clip(1e-300, 1e300)) if is_log else scores
    width = max(np.ptp(values) / 30, 1e-4) if is_log else max(1, np.ceil(np.ptp(values) / 30))
    bins = values // width
    heights = [int((bins[:seed] == bins[seed]).sum()) + 1 for seed in range(len(bins))]
    positions = np.column_stack([bins * width + (width - (not is_log)) / 2, heights])
    markers = {
        "type": "scatter",
        "mode": "markers",
        "x": figures.encode_array(positions[:, 0]),
        "y": figures.encode_array(positions[:, 1]),
        "text": [
            f"{translate('comparison.run_seed', value=seed)}: {format_number(score)}"
            for seed, score in enumerate(scores)
        ],
        "hoverinfo": "text",
        "marker": {
            "size": 10,
            "symbol": np.where(converged, "circle", "x").tolist(),
            "color": np.where(converged, "var(--accent)", "var(--error)").tolist(),
        },
    }

    failure = get_algorithm(state).seed_outcome_names.get("needs-more-epochs", "unconverged")
    name = translate("chart.spread") + translate(f"chart.{failure}") * (not converged.all())
    edges = [float(positions[:, 0].min() - width), float(positions[:, 0].max() + width)]
    ticks: Json = {"dtick": 1} if edges[1] - edges[0] < 12 else {}
    if is_log:
        levels = np.linspace(edges[0], edges[1], 7)[1:-1]
        ticks = {
            "tickvals": levels.tolist(),
            "ticktext": [format_number(10**mark) for mark in levels],
        }
    layout = {
        "xaxis": figures.build_axis(metric, range=edges, **ticks),
        "yaxis": figures.build_axis(translate("chart.seeds"), range=[0, max(10, max(heights) + 1)]),
        "annotations": [figures.build_heading(name, "foreground", 1)],
    }
    return {
        **figures.build_panel("marker", name, [markers], layout),
        "marker_positions": positions.tolist(),
    }
