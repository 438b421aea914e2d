"""A coordinate grid as SVG: empty on a worksheet, with the solution in the answer key."""

import numpy as np

from perceptron_core.arrays import Floats

from ..i18n.formatting import format_number
from ..practice.problems import MAX_MAGNITUDE
from ..state.data import Data

EXTENT = MAX_MAGNITUDE + 1


def render_grid(data: Data, weights: Floats | None = None) -> str:
    """Return the empty grid or, given `weights` in the data's units, the points and their line."""
    ticks, side = range(-EXTENT, EXTENT + 1), 2 * EXTENT
    squares = "".join(f"M{tick} {-EXTENT}v{side}M{-EXTENT} {tick}h{side}" for tick in ticks)
    parts = [
        f'<path class="squares" d="{squares}"/>',
        f'<path class="axes" d="M0 {-EXTENT}v{side}M{-EXTENT} 0h{side}"/>',
    ]
    if weights is None:
        for tick in ticks[2:-1:2]:
            parts.append(_render_text(tick, EXTENT + 0.6, format_number(tick)))
            parts.append(_render_text(-EXTENT - 0.5, -tick, format_number(tick)))
        parts.append(_render_text(EXTENT + 0.5, 0, data.axes[0]))
        parts.append(_render_text(0, -EXTENT - 0.5, data.axes[1]))
    else:
        for (x, y), label in zip(data.positions.tolist(), data.y, strict=True):
            css_class = ' class="low"' if data.classes and label < 0 else ""
            parts.append(f'<circle cx="{x:g}" cy="{-y:g}" r="0.35"{css_class}/>')
        parts.append(_render_boundary(weights if data.classes else np.append(weights, -1)))
    edge = EXTENT + (weights is None)
    return f'<svg viewBox="{-edge} {-edge} {2 * edge} {2 * edge}">{"".join(parts)}</svg>'


def _render_text(x: float, y: float, text: str) -> str:
    return f'<text x="{x}" y="{y}">{text}</text>'


def _render_boundary(weights: Floats) -> str:
    """Return the line bias + normal . point = 0. It is longer than the viewBox, which clips it."""
    bias, normal = weights[0], weights[1:]
    if not (length := np.hypot(*normal)):
        return ""
    nearest, direction = -bias / length * (normal / length), normal[::-1] / length * (-1, 1)
    (x1, y1), (x2, y2) = nearest - 2 * EXTENT * direction, nearest + 2 * EXTENT * direction
    return f'<path class="line" d="M{x1:.2f} {-y1:.2f}L{x2:.2f} {-y2:.2f}"/>'
