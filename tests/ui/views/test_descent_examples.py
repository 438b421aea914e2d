"""Each example of gradient descent shows what its label claims."""

from functools import cache

import numpy as np
import pytest
from samples import build_scene, open_query

from perceptron_ui.views.descent_examples import DESCENT_EXAMPLES

EXAMPLES = {example.id: example for example in DESCENT_EXAMPLES}


@cache
def build_example(example_id, **changes):
    _, page, query = EXAMPLES[example_id]
    return build_scene(open_query(page, query | changes))


def get_surfaces(scene):
    return [panel["surface"] for panel in scene.panels if "surface" in panel]


def get_paths(scene):
    """Return each run's distinct positions."""
    paths = np.split(scene.arrays["surface_paths"].astype(float), len(scene.runs), axis=1)
    return [path[np.r_[True, np.diff(path, axis=0).any(axis=1)]] for path in paths]


def mark_reversals(path):
    """Return whether each step turns by more than a right angle from the previous one."""
    steps = np.diff(path, axis=0)
    return np.vecdot(steps[1:], steps[:-1]) < 0


@pytest.mark.parametrize("example_id", EXAMPLES)
def test_loss_surface_is_the_large_picture_and_no_run_diverges(example_id):
    scene = build_example(example_id)
    assert (scene.default_focus, scene.has_movable_start) == ("loss_surface", True)
    assert all(run["code"] != "diverged" for run in getattr(scene, "runs", []))


def test_plain_descent_zigzags_in_the_valley_and_momentum_does_not():
    scene = build_example("valley")
    plain, momentum = (mark_reversals(path[:100]) for path in get_paths(scene))
    assert plain.all()
    assert not momentum[10:].any()
    assert scene.attributes["winner"] == "1"


def test_smaller_batches_take_more_and_noisier_steps():
    scene = build_example("batch-sizes")
    [surface], paths = get_surfaces(scene), get_paths(scene)
    assert [len(path) - 1 for path in paths] == [50, 50 * 15, 50 * 150]
    batch, mini_batch, stochastic = (
        np.linalg.norm(path[-len(path) // 10 :] - surface["minimum"], axis=1).mean()
        for path in paths
    )
    assert 0.1 > stochastic > 2 * mini_batch > 2 * batch


def test_four_optimizers_take_different_paths_to_the_minimum():
    scene = build_example("optimizers")
    [surface], paths = get_surfaces(scene), get_paths(scene)
    assert surface["run_indices"] == [0, 1, 2, 3]
    for path in paths:
        assert np.linalg.norm(path[-1] - surface["minimum"]) < 0.03
    # The first two follow the gradient, and the adaptive ones change both weights alike.
    slopes = [(path[1, 1] - path[0, 1]) / (path[1, 0] - path[0, 0]) for path in paths]
    assert slopes == pytest.approx([0.23, 0.23, 1, 1], abs=0.02)


def test_standardising_rounds_the_valley_and_raises_the_stable_rate():
    scene = build_example("conditioning")
    assert [surface["notes"] for surface in get_surfaces(scene)] == [
        ["Condition number: 105", "Plain batch descent is stable for η < 0.111"],
        ["Condition number: 1", "Plain batch descent is stable for η < 2"],
    ]
    assert scene.attributes["winner"] == "1"


@pytest.mark.parametrize(
    ("eta", "expected"),
    [
        ("0.11", [False, False]),
        ("0.112", [True, False]),
        ("1.99", [True, False]),
        ("2.01", [True, True]),
    ],
)
def test_stated_rates_are_where_divergence_begins(eta, expected):
    runs = build_example("conditioning", eta=eta).runs
    assert [run["code"] == "diverged" for run in runs] == expected


def test_sigmoid_neuron_crosses_two_plateaus():
    _, page, query = EXAMPLES["plateaus"]
    losses = open_query(page, query).experiment.run().curve
    # All points are wrong on the first plateau, and one class is on the second.
    for level in (0.5, 0.25):
        assert np.count_nonzero(np.abs(losses - level) < 0.02) >= 10
    assert np.count_nonzero((losses > 0.02) & (losses < 0.23)) < 10
    assert build_example("plateaus").verdict["code"] == "solved"
