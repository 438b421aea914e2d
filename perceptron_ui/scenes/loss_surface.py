"""The loss over one or two weights, with the path of each run on it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from perceptron_core import Trace
from perceptron_core.analysis.objectives import Objective, create_objective
from perceptron_core.arrays import Floats

from ..i18n.formatting import format_number, format_subscript
from ..state.app_state import AppState
from .figures import build_axis, build_heading, build_line, build_panel, encode_array
from .scene import Json, Panel, Scene, SurfaceSpec

CONTOUR_COUNT = 14  # within the axis ranges
GRID_SIZE, MESH_SIZE = 81, 29  # points on each side, of the contours and of the 3D view
# Equal scales extend one axis to fill the chart, so the contours cover this multiple of the ranges.
GRID_EXTENT = 4
MAX_CONDITION_NUMBER = 1e14  # a larger one is rounding error: the Hessian is singular


class Surface(NamedTuple):
    objective: Objective
    centre: Floats  # all weights at the minimum, or zeros if there is none
    radius: float  # the distance from the centre within which the surface has its features

    @property
    def axis_indices(self) -> list[int]:
        """The index of the weight on each axis. The bias comes last."""
        return sorted(self.objective.weight_indices, key=lambda index: not index)

    def compute_ranges(self, starts: Floats) -> Floats:
        """Return the limits of each weight's axis, which contain the centre and all `starts`.

        They ignore the rate, so that overshoot is visible. They grow in coarse increments, so that
        a small change of the start leaves them as they are.
        """
        centre = self.centre[self.axis_indices]
        offsets = 1.15 * (starts[:, self.axis_indices] - centre)
        unit = self.radius / 2
        unit *= 2 ** np.floor(np.log2(max(np.abs(offsets).max() / unit / 2, 1)))
        is_quadratic = self.objective.eigenvalues is not None
        min_count = 1 if is_quadratic and len(centre) == 2 else 2
        counts = np.ceil(np.array([-offsets, offsets]).max(axis=1) / unit).clip(min=min_count)
        if len(centre) == 1:  # a parabola is shown symmetrically
            counts[:] = counts.max()
        return np.column_stack([centre - unit * counts[0], centre + unit * counts[1]])

    def to_weights(self, *coordinates: Floats) -> Floats:
        """Return all weights at each point of the grid of `coordinates`, with a row for each y."""
        points = np.stack(np.meshgrid(*coordinates), axis=-1)
        weights = np.zeros((*points.shape[:-1], len(self.centre)))
        weights[..., self.axis_indices] = points
        return weights

    def compute_positions(self, weights: Floats) -> Floats:
        """Return the chart's x and y for each row of `weights`. Over one weight, y is the loss."""
        positions = weights[:, self.axis_indices]
        if positions.shape[1] == 1:
            positions = np.column_stack([positions, self.objective.compute_loss(weights)])
        return positions.clip(-1e38, 1e38)

    def compute_arrows(self, weights: Floats) -> Floats:
        """Return the negative gradient at each row of `weights`, as (x, y) of length at most 1.

        The length is the cube root of the norm, so that a valley's floor still shows a direction.
        """
        indices = self.axis_indices
        axes = self.centre[indices, None] + self.radius * np.linspace(-1, 1, 5)
        with np.errstate(all="ignore"):  # the weights may have diverged
            sample = self.objective.compute_gradient(self.to_weights(*axes))
            gradients = self.objective.compute_gradient(weights)[:, indices]
            norms = np.linalg.norm(gradients, axis=1, keepdims=True)
            lengths = np.cbrt(norms / np.linalg.norm(sample, axis=-1).max()).clip(max=1)
            arrows = np.nan_to_num(-gradients / norms * lengths, posinf=0, neginf=0)
        return np.pad(arrows, [(0, 0), (0, 2 - len(indices))])


def create_surface(objective: Objective) -> Surface:
    indices, minimum = objective.weight_indices, objective.minimum
    centre = np.zeros(objective.inputs.shape[1]) if minimum is None else minimum
    radius = (1.25 if len(indices) == 2 else 0.8) * float(np.abs(centre).max())
    if objective.eigenvalues is None:  # include the weights at which the unit saturates
        radius = max(radius, 8 / (float(objective.inputs[:, 1:].std(axis=0).max()) or 1))
    return Surface(objective, centre, radius or 1.0)


def find_surface(trace: Trace) -> Surface | None:
    """Return the surface of a run of gradient descent on one or two weights, else None."""
    is_small = trace.inputs.shape[1] - (not trace.has_bias) <= 2
    return (
        create_surface(objective) if is_small and (objective := create_objective(trace)) else None
    )


def add_surface_panel(scene: Scene, state: AppState, trace: Trace) -> Surface | None:
    """Add the chart of a single run, if it has a surface. Call `add_arrows` once it has frames."""
    if not (surface := find_surface(trace)):
        return None
    panel = build_surface_panel(state, surface, trace.weights_at([0]))
    scene.panels.insert(1, panel)
    present_surfaces(scene, state, [surface])
    return surface


def present_surfaces(scene: Scene, state: AppState, surfaces: list[Surface]) -> None:
    """Make contours the large picture, except on the user's own points or with a probed one."""
    has_contours = any(len(surface.axis_indices) == 2 for surface in surfaces)
    if has_contours and not state.dataset.is_user_data and not state.settings.probe:
        scene.default_focus = "loss_surface"
    if (shown := len(surfaces[0].objective.inputs)) < scene.count:
        scene.notes.append(state.translate("note.surface-sampled", shown=shown, rows=scene.count))


def add_arrows(scene: Scene, surface: Surface | None) -> None:
    """Add a single run's negative gradient at each frame."""
    if not surface:
        return
    weights, after = scene.arrays["weights"], scene.arrays["after"]
    scene.arrays["surface_arrows"] = encode_arrows(surface.compute_arrows(weights)[after])
    if len(surface.axis_indices) == 1 and surface.objective.config:  # with the penalty
        scene.arrays["surface_paths"] = surface.compute_positions(weights)[after].astype(np.float32)


def encode_arrows(arrows: Floats) -> np.typing.NDArray[np.uint8]:
    return np.rint(127 * (arrows + 1)).astype(np.uint8)


def build_surface_panel(
    state: AppState,
    surface: Surface,
    starts: Floats,
    run_indices: Sequence[int] = (0,),
    title: str = "",
) -> Panel:
    """Return the chart of the runs `run_indices`, which begin at the rows of `starts`."""
    translate, objective = state.translate, surface.objective
    indices, centre = surface.axis_indices, surface.centre[surface.axis_indices]
    ranges = surface.compute_ranges(starts)
    titles = [_get_axis_title(state, index) for index in indices]
    axes = [
        build_axis(text, range=limits) for text, limits in zip(titles, ranges.tolist(), strict=True)
    ]
    spec = SurfaceSpec(weight_indices=indices, run_indices=list(run_indices), label="", notes=[])
    name = loss_title = translate("metric.loss" if objective.config else "metric.error")
    if len(indices) == 2:
        name, trace = translate("chart.contour"), _build_contours(surface, ranges)
        spec["mesh"] = _build_mesh(surface, ranges, [*titles, loss_title])
    else:
        ws = np.linspace(ranges[0, 0], ranges[0, 1], GRID_SIZE)
        losses = objective.compute_loss(surface.to_weights(ws))
        trace, top = build_line(ws, losses, "muted"), float(losses.max()) or 1.0
        ticks = [float(f"{0.4 * top:.1g}") * count for count in range(3)]
        axes.append({"range": [-0.25 * top, top], "tickvals": ticks})
    if objective.minimum is not None:
        spec["minimum"] = surface.compute_positions(objective.minimum[None])[0].tolist()
        spec["label"] = translate("chart.minimum" if objective.config else "chart.least-squares")
        spec["label"] += f": w ≈ {format_number(centre[0])}" * (len(indices) == 1)
    spec["notes"] = _describe_conditioning(state, objective)
    heading = build_heading(title or name, "foreground", 1)
    layout = {"xaxis": axes[0], "yaxis": axes[1], "annotations": [heading]}
    panel = build_panel("loss_surface", f"{name}: {title}" if title else name, [trace], layout)
    return {**panel, "surface": spec, "has_equal_scales": len(indices) == 2}


def _get_axis_title(state: AppState, weight_index: int) -> str:
    if not weight_index:
        return state.translate("chart.bias")
    has_subscript = len(state.data.X.T) > 1
    return state.translate("chart.weight") + format_subscript(weight_index) * has_subscript


def _build_contours(surface: Surface, ranges: Floats) -> Json:
    """Space the contours evenly in √(loss − minimum), in which a quadratic has even rings."""
    objective, radius = surface.objective, np.ptp(ranges, axis=1).max() / 2
    offsets = np.sinh(2.5 * np.linspace(-1, 1, GRID_SIZE))  # denser at the centre
    offsets *= GRID_EXTENT * radius / offsets[-1]
    xs, ys = ranges.mean(axis=1, keepdims=True) + offsets
    losses = objective.compute_loss(surface.to_weights(xs, ys))
    lowest = min(losses.min(), objective.compute_loss(surface.centre))
    heights = np.sqrt(losses - lowest)
    is_in_range = np.abs(offsets) <= radius
    heights *= CONTOUR_COUNT / (heights[np.ix_(is_in_range, is_in_range)].max() or 1.0)
    return {
        "type": "contour",
        "x": encode_array(xs),
        "y": encode_array(ys),
        "z": encode_array(np.rint(1000 * heights).clip(max=2**16 - 1), "u2"),
        "colorscale": [[0, "var(--loss-minimum)"], [1, "var(--background)"]],
        "contours": {"start": 1000, "end": 1200 * CONTOUR_COUNT, "size": 1000},
        "line": {"color": "var(--contour)", "width": 0.8},
        "showscale": False,
        "hoverinfo": "skip",
    }


def _build_mesh(surface: Surface, ranges: Floats, titles: list[str]) -> Json:
    xs, ys = np.linspace(ranges[:, 0], ranges[:, 1], MESH_SIZE, axis=1)
    losses = surface.objective.compute_loss(surface.to_weights(xs, ys))
    z = [[float(f"{loss:.4g}") for loss in row] for row in losses.tolist()]
    return {"x": xs.tolist(), "y": ys.tolist(), "z": z, "titles": titles}


def _describe_conditioning(state: AppState, objective: Objective) -> list[str]:
    """Return the condition number, and the rate above which full-batch descent diverges."""
    eigenvalues = objective.eigenvalues
    if eigenvalues is None or len(eigenvalues) < 2 or not eigenvalues[0] > 0:
        return []
    largest, smallest = map(float, eigenvalues)
    is_singular = smallest * MAX_CONDITION_NUMBER < largest
    number = "∞" if is_singular else format_number(largest / smallest, 3)
    is_summed = state.algorithm.has_setting("average") and not state.settings.average
    rate = 2 / largest / (len(state.data.y) if is_summed else 1)
    return [
        state.translate("chart.condition-number", number=number),
        state.translate("chart.stable-rate", rate=format_number(rate, 3)),
    ]
