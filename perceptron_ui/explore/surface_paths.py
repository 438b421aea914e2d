"""A comparison's runs on their loss surface, or on two surfaces side by side."""

from collections.abc import Sequence

import numpy as np

from perceptron_core import Trace

from ..scenes import loss_surface
from ..scenes.loss_surface import Surface
from ..scenes.scene import ComparisonScene
from ..state.app_state import AppState

MAX_SURFACES = 2

Runs = Sequence[tuple[AppState, Trace]]


def add_surface_panels(scene: ComparisonScene, state: AppState, runs: Runs) -> list[Surface]:
    """Add a chart for each distinct loss. Return each run's surface, or nothing without a chart."""
    surfaces = [surface for _, trace in runs if (surface := loss_surface.find_surface(trace))]
    groups = {
        tuple(i for i, other in enumerate(surfaces) if surface.objective.is_equal(other.objective))
        for surface in surfaces
    }
    if len(surfaces) < len(runs) or len(groups) > MAX_SURFACES:
        return []
    starts = np.array([trace.weights_at(0) for _, trace in runs])
    for group in sorted(groups, reverse=True):
        run, labels = runs[group[0]][0], [scene.runs[index]["label"] for index in group]
        title = state.translate("list.comma").join(labels) * (len(groups) > 1)
        surface, group_starts = surfaces[group[0]], starts[list(group)]
        panel = loss_surface.build_surface_panel(run, surface, group_starts, group, title)
        scene.panels.insert(1, panel)
    loss_surface.present_surfaces(scene, state, surfaces)
    has_one_start = (starts == starts[0]).all() and len({run.has_bias for run, _ in runs}) == 1
    scene.has_movable_start = bool(has_one_start) and not state.session.is_read_only
    return surfaces


def add_surface_paths(scene: ComparisonScene, surfaces: list[Surface], runs: Runs) -> None:
    """Add each run's position and negative gradient at each of the scene's frames."""
    if not surfaces:
        return
    paths, arrows = [], []
    for surface, (_, trace) in zip(surfaces, runs, strict=True):
        steps = scene.arrays["step"] * trace.steps_per_epoch // (scene.per_epoch or 1)
        steps, inverse = np.unique(np.minimum(steps, trace.n_steps), return_inverse=True)
        weights = trace.weights_at(steps)
        paths.append(surface.compute_positions(weights)[inverse])
        arrows.append(surface.compute_arrows(weights)[inverse])
    scene.arrays["surface_paths"] = np.hstack(paths).astype(np.float32)
    scene.arrays["surface_arrows"] = loss_surface.encode_arrows(np.hstack(arrows))
