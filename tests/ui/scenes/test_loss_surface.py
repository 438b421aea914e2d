"""Which runs have a loss surface, and what is drawn on it."""

import base64

import numpy as np
import pytest
from samples import build_read_only_scene, build_scene, open_url

from perceptron_ui.scenes.loss_surface import GRID_SIZE


def find_panels(scene):
    return [panel for panel in scene.panels if panel["chart_type"] == "loss_surface"]


def decode_array(encoded):
    return np.frombuffer(base64.b64decode(encoded["bdata"]), encoded["dtype"]).astype(float)


@pytest.mark.parametrize(
    ("url", "weight_indices", "is_large"),
    [
        ("/beans?", [[1]], False),
        ("/beans?data=beans-offset&test=0.3", [[1, 0]], True),
        ("/beans?data=beans-offset&probe=0.5_1", [[1, 0]], False),
        ("/beans?data=drawn-beans&points=0.5_1", [[1, 0]], False),
        ("/beans?data=drawn-beans&features=2&bias=0&points=1_2_3~2_1_1~0_1_2", [[1, 2]], False),
        ("/?data=iris-one-feature&rule=adaline", [[1, 0]], True),
        ("/?data=not&rule=sigmoid", [[1, 0]], True),
        ("/network?data=beans-offset&hidden=0", [[1, 0]], True),
        ("/network?data=beans-offset&hidden=1", [], False),
        ("/?data=not", [], False),
        ("/?data=iris&rule=adaline", [], False),
        ("/explore?data=beans", [[1]], False),
        ("/explore?data=beans-offset&vary=bias", [[1], [1, 0]], True),
        ("/explore?data=not&vary=rule", [], False),
        ("/explore?data=not&rule=sigmoid&vary=l2", [], False),
    ],
)
def test_runs_with_one_or_two_weights_have_a_surface(url, weight_indices, is_large):
    scene = build_read_only_scene(open_url(f"{url}&epochs=3"))
    assert [panel["surface"]["weight_indices"] for panel in find_panels(scene)] == weight_indices
    assert (scene.default_focus == "loss_surface", scene.has_movable_start) == (is_large, False)
    scene.pack()


def test_arrow_points_along_the_next_batch_step():
    scene = build_scene(open_url("/beans?data=beans-offset&batch=1&eta=1&epochs=20"))
    steps = np.diff(scene.arrays["weights"][scene.arrays["after"]], axis=0)[:, ::-1]
    arrows = scene.arrays["surface_arrows"][:-1] / 127 - 1
    lengths = np.linalg.norm(arrows, axis=1)
    assert np.vecdot(arrows, steps) / lengths / np.linalg.norm(steps, axis=1) == pytest.approx(
        1, abs=0.002
    )
    assert lengths[-1] < lengths[0] / 2


def test_contours_and_mesh_are_those_of_the_mean_squared_error():
    state = open_url("/beans?data=beans-offset&epochs=1")
    [panel] = find_panels(build_scene(state))
    x, y = state.data.X[:, 0], state.data.y

    def compute_errors(ws, biases):
        return np.array([[np.mean((y - b - w * x) ** 2) for w in ws] for b in biases])

    mesh, [contours] = panel["surface"]["mesh"], panel["figure"]["data"]
    assert np.array(mesh["z"]) == pytest.approx(compute_errors(mesh["x"], mesh["y"]), rel=1e-3)
    assert panel["surface"]["minimum"] == pytest.approx(np.polyfit(x, y, 1))
    errors = compute_errors(decode_array(contours["x"]), decode_array(contours["y"]))
    assert errors.shape == (GRID_SIZE, GRID_SIZE)
    assert np.corrcoef(errors.ravel(), decode_array(contours["z"]) ** 2)[0, 1] > 0.9999


@pytest.mark.parametrize("start", ["b=0&w1=0.5", "b=-40&w1=2", "b=3&w1=1000000"])
def test_axes_contain_the_start_and_the_minimum_at_any_rate(start):
    url = f"/beans?data=beans-offset&epochs=50&{start}"
    states = [open_url(f"{url}&eta={eta}") for eta in (0.001, 10)]
    [slow], [diverged] = (find_panels(build_read_only_scene(state)) for state in states)
    assert slow == diverged
    low, high = np.array([slow["figure"]["layout"][axis]["range"] for axis in ("xaxis", "yaxis")]).T
    for position in (slow["surface"]["minimum"], states[0].initial_weights[::-1]):
        assert ((low < position) & (position < high)).all()


@pytest.mark.parametrize("vary", ["batch", "standardise", "momentum"])
def test_compared_paths_end_at_the_weights_of_each_run(vary):
    scene = build_scene(open_url(f"/explore?data=beans-offset&epochs=7&vary={vary}"))
    ends = scene.arrays["surface_paths"][-1].reshape(-1, 2)
    for (w, b), run in zip(ends, scene.runs, strict=True):
        query = "&".join(map("=".join, run["open"].value.items()))
        assert open_url(f"/beans?{query}").experiment.fit().w_ == pytest.approx([b, w], rel=1e-6)


def test_runs_with_different_starts_have_no_start_to_drag():
    url = "/explore?data=beans-offset&epochs=2&vary="
    assert build_scene(open_url(url + "eta")).has_movable_start
    assert not build_scene(open_url(url + "w1")).has_movable_start


def test_single_point_has_no_finite_condition_number():
    [panel] = find_panels(build_scene(open_url("/beans?data=drawn-beans&points=0.5_1")))
    assert panel["surface"]["notes"][0] == "Condition number: ∞"
