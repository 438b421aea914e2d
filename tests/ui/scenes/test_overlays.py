"""Overlays and charts, checked against the mathematics that they display."""

import numpy as np
import pytest
from samples import build_read_only_scene, build_scene, open_url, use_control


@pytest.mark.parametrize("url", ["/", "/?data=and&form=label", "/?data=blobs&bias=0&gap=3"])
def test_the_margin_touches_the_nearest_points_and_the_weights_stay_between_the_curves(url):
    state = open_url(url)
    scene, data = build_scene(state), state.data
    inputs = np.column_stack([np.ones(len(data.y)), data.X])
    above, middle, below = (inputs @ line for line in scene.margin["lines"])
    distances = np.where(data.y > 0, below, -above)
    assert distances.min() == pytest.approx(0, abs=1e-9)

    margin, radius = np.abs(middle).min(), np.hypot(scene.margin["radius"], state.has_bias)
    (curve,) = scene.panels[-1]["curves"]
    k, length = np.array(curve["x"]), np.array(curve["y"])
    assert (k * margin <= length + 1e-9).all()
    assert (length <= radius * np.sqrt(k) + 1e-9).all()


def test_the_tangents_slope_is_the_loss_gradient_where_the_step_began():
    state = open_url("/beans?n=10&epochs=2")
    scene, x, y = build_scene(state), state.data.X[:, 0], state.data.y
    before = scene.arrays["weights"][scene.arrays["after"] - 1, 1:]
    losses = [np.square(y - (before + offset) * x).mean(axis=1) for offset in (1e-4, -1e-4)]
    assert scene.arrays["slope"] == pytest.approx((losses[0] - losses[1]) / 2e-4, abs=1e-8)


def test_the_feature_transform_solves_xor_with_no_point_on_the_boundary():
    state = use_control(open_url("/?data=xor"), "Feature transform", True)
    scene = build_scene(state)
    bias, *weights = scene.arrays["weights"][-1]
    x1, x2, y = scene.arrays["original"].T
    assert (y * (bias + np.column_stack([x1 + x2, x1 * x2]) @ weights) > 0.05).all()
    assert scene.default_overlays == ["original"]


def test_a_long_curve_keeps_its_extremes():
    state = open_url("/?x2=sepal-width&epochs=2000")
    misclassified_counts = state.experiment.run().wrong_per_epoch
    curve = build_read_only_scene(state).panels[1]["curves"][1]
    assert len(curve["y"]) < len(misclassified_counts) / 3
    assert (curve["y"], max(curve["y"])) == (
        misclassified_counts[curve["x"]].tolist(),
        misclassified_counts.max(),
    )
