"""The static parts of each plot, as Plotly figures.

They are plain dicts because validation in `plotly.graph_objects` takes longer than training. The
player resolves a colour such as "var(--neg)", so that it follows the theme.
"""

import base64
import html
from datetime import date
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from perceptron_core.arrays import Floats, Ints

from ..i18n.formatting import truncate_text
from ..i18n.translator import Translator
from ..state.data import Data
from ..state.points import get_axis_ranges
from .scene import Json, Panel

MAX_PLOTTED_POINTS = 5_000
MAX_PLOTLY_POINTS = 1_000  # with more it needs WebGL, which many school computers lack
# By class index, as in frontend/charts/class_styles.js.
CLASS_COLOURS = ("neg", "pos", "third-class", *(f"class-{index}" for index in range(3, 10)))
CLASS_SYMBOLS: tuple[str, ...] = ("circle", "triangle-up", "diamond", "square", "triangle-down")
CLASS_SYMBOLS += ("cross", "star", "x", "hourglass", "bowtie")


def encode_array(values: ArrayLike, dtype: str = "f8") -> Json:
    """Return `values` in Plotly's base64 array format."""
    array = np.ascontiguousarray(values, dtype=dtype)
    shape = {"shape": ",".join(map(str, array.shape))} if array.ndim > 1 else {}
    return {"dtype": dtype, "bdata": base64.b64encode(array.tobytes()).decode(), **shape}


def escape_label(text: str) -> str:
    """Truncate and escape `text`: Plotly interprets some HTML, and it may come from a file."""
    return html.escape(truncate_text(text), quote=False)


def build_axis(title: str = "", **options: Any) -> Json:
    return {"title": {"text": escape_label(title)}, **options}


def build_panel(chart_type: Any, name: str, traces: list[Json], layout: Json) -> Panel:
    return {"chart_type": chart_type, "name": name, "figure": {"data": traces, "layout": layout}}


def sample_plotted_rows(data: Data) -> Ints:
    """Return the indices of the rows to plot: all, or a seeded sample of a large dataset."""
    rows, max_rows = len(data.y), min(MAX_PLOTTED_POINTS, 50_000 // (1 + data.X.shape[1]))
    if rows <= max_rows:
        return np.arange(rows)
    return np.sort(np.random.default_rng(0).choice(rows, max_rows, replace=False))


def build_data_panel(
    data: Data,
    translate: Translator,
    window: list[float],
    x_title: str,
    *,
    with_points: bool = True,
) -> Panel:
    """Return the plot of `data`. `window` is its left, right, bottom and top."""
    rows = sample_plotted_rows(data)
    positions, is_large = data.positions[rows], len(rows) > MAX_PLOTLY_POINTS
    axes, names = data.short_axes, [truncate_text(name, 20) for name in data.short_classes]
    is_dynamic = data.plot_type in ("distance", "prediction")  # positions depend on the weights
    size = 4 if is_large else 6 if len(rows) > 300 else 9 if len(rows) > 20 else 14
    groups = [("point", "circle", "", np.ones(len(rows), dtype=bool))]
    if data.classes:
        styles = zip(CLASS_COLOURS, CLASS_SYMBOLS, names, data.labels, strict=False)
        groups = [(colour, symbol, name, data.y[rows] == y) for colour, symbol, name, y in styles]
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "x": encode_array(positions[is_member, 0]),
            "y": encode_array(positions[is_member, 1]),
            "name": escape_label(name),
            "hoverinfo": "x+y+name" if name else "x+y",
            "marker": {
                "color": f"var(--{colour})",
                "symbol": symbol,
                "size": size * (1.2 if "triangle" in symbol else 1),
                "line": {"width": 0.7, "color": "var(--background)"},
            },
        }
        for colour, symbol, name, is_member in groups
        if with_points and not is_large and not is_dynamic
    ]
    layout = {
        "xaxis": build_axis(x_title, range=window[:2], zeroline=True),
        "yaxis": build_axis(axes[-1], range=window[2:], zeroline=True),
    }
    for index, origin in data.date_origins.items() if not is_dynamic else ():
        layout[f"{'xy'[index]}axis"] |= _build_date_ticks(origin, positions[:, index])
        for trace in traces:
            trace["hoverinfo"] = "skip"  # Plotly would show the day count, not the date
    if data.classes and data.plot_type != "plane":  # the y axis has no meaning
        layout["yaxis"] = build_axis(
            translate("chart.rows") * is_dynamic, range=window[2:], zeroline=True, tickvals=[]
        )
    key = "chart.plane" if data.plot_type == "plane" else "chart.strip"
    name = translate(key, x=x_title, y=axes[-1], count=len(rows))
    zoomed = get_axis_ranges(data, origin=False) if data.classes and with_points else window
    panel = build_panel("plane", name, traces, layout)
    panel["windows"] = {"wide": window, "close": zoomed}
    return {
        **panel,
        "names": names,
        "size": size,
        "uses_canvas_points": is_large and not is_dynamic,
    }


def _build_date_ticks(origin: date, days: Floats) -> Json:
    """Label an axis of `days` since `origin` with dates, and times if it spans under 3 days."""
    unit, units_per_day = ("D", 1) if np.ptp(days) >= 3 or not (days % 1).any() else ("m", 1440)
    offsets = np.unique(np.rint(np.linspace(days.min(), days.max(), 5) * units_per_day)).astype(int)
    labels = [str(tick).replace("T", " ") for tick in np.datetime64(origin, unit) + offsets]  # type: ignore[call-overload]
    return {"tickvals": (offsets / units_per_day).tolist(), "ticktext": labels, "zeroline": False}


def build_heading(text: str, colour: str, y: float) -> Json:
    """Return an annotation that names a curve above its chart, instead of a legend."""
    position = {"xref": "paper", "yref": "paper", "x": 0, "y": y}
    position |= {"xanchor": "left", "yanchor": "bottom"}
    return {"text": text, "showarrow": False, "font": {"color": f"var(--{colour})"}, **position}


def build_annotation(text: str, colour: str, x: float, y: float, side: str) -> Json:
    """Return a label at (x, y). `side` is "above" or "below" a rising line."""
    x_anchor, y_anchor = ("right", "bottom") if side == "above" else ("left", "top")
    position = {"xref": "x", "yref": "y", "x": x, "xanchor": x_anchor, "yanchor": y_anchor}
    return build_heading(text, colour, y) | position


def build_line(x: ArrayLike, y: ArrayLike, colour: str, **style: Any) -> Json:
    return {
        "type": "scatter",
        "mode": "lines",
        "x": encode_array(x),
        "y": encode_array(y),
        "line": {"color": f"var(--{colour})", "width": 2, **style},
        "hoverinfo": "x+y",
    }
