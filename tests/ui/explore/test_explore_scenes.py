"""Comparisons and sweeps open the runs that they plot, and summarise them."""

import numpy as np
import pytest
from samples import build_read_only_scene, build_scene, iter_cell_runs, open_url

from perceptron_ui.state.reducer import apply_action

BASE_QUERIES = [
    f"data={data}&rule={algorithm}"
    for data in ("penguins", "blobs&n=2500&epochs=4&flip=0.1")
    for algorithm in ("perceptron", "adaline", "hebb")
] + ["data=beans&epochs=5"]


@pytest.mark.parametrize("base_query", BASE_QUERIES)
@pytest.mark.parametrize("vary", ["rule", "eta", "standardise", "start", "epochs"])
def test_each_row_of_a_comparison_opens_the_run_that_it_shows(base_query, vary):
    state = open_url(f"/explore?{base_query}&vary={vary}")
    comparison = build_read_only_scene(state)
    for run, weights in zip(
        comparison.runs, np.split(comparison.arrays["lines"][-1], len(comparison.runs)), strict=True
    ):
        single_scene = build_read_only_scene(apply_action(state, run["open"]))
        assert single_scene.arrays.get("lines", single_scene.arrays["weights"])[
            -1
        ] == pytest.approx(weights)
        assert run["code"] == single_scene.verdict["code"]


@pytest.mark.parametrize("base_query", BASE_QUERIES)
@pytest.mark.parametrize("mode", ["sweep", "seeds"])
def test_each_slide_of_a_sweep_opens_the_run_that_it_shows(base_query, mode):
    state = open_url(f"/explore?{base_query}&mode={mode}&epochs=3")
    sweep = build_scene(state)
    assert len({tuple(weights) for weights in sweep.arrays["weights"]}) > 1
    for run, weights in zip(iter_cell_runs(state, sweep), sweep.arrays["weights"], strict=True):
        trace = run.experiment.run()
        assert trace.epoch_weights.values[-1].tolist() == weights.tolist()


@pytest.mark.parametrize(
    ("query", "expected_text"),
    [
        ("data=iris", "“shuffled” is first to reach 0 misclassified, from epoch 1 on."),
        (
            "data=iris&vary=eta&values=1_2",
            "A tie: “η = 1” and “η = 2” reach 0 misclassified from epoch 5 on.",
        ),
        ("data=xor", "No winner: the best final result is no better than a run's starting point."),
    ],
)
def test_a_comparison_names_its_winner(query, expected_text):
    assert build_scene(open_url(f"/explore?{query}")).verdict["text"] == expected_text


@pytest.mark.parametrize(
    ("data", "is_inseparable"), [("xor", True), ("circles", True), ("penguins", False)]
)
def test_seeds_suggest_more_epochs_only_where_they_could_help(data, is_inseparable):
    (summary, *_) = build_scene(open_url(f"/explore?data={data}&mode=seeds&epochs=2")).notes
    assert ("more epochs would not help" in summary) == is_inseparable
    assert ("in this many epochs" in summary) != is_inseparable
