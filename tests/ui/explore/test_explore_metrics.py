"""The metric of each compared run, rate and seed equals that of the single run."""

import json

import pytest
from hypothesis import given, settings
from samples import build_read_only_scene, build_scene, build_urls, iter_cell_runs, open_url

from perceptron_core import judge
from perceptron_ui.i18n.formatting import format_number
from perceptron_ui.state.reducer import apply_action


@pytest.mark.parametrize(
    ("query", "metric", "winner"),
    [
        ("data=xor&vary=rule", "Misclassified", ""),
        ("data=iris&vary=eta&values=1_2", "Misclassified", ""),
        ("data=beans-offset&vary=bias", "Mean squared error", "1"),
        ("data=moons&eta=1&vary=hidden&values=4~8_8", "Loss", "1"),
        ("data=noisy-moons&vary=hidden&values=1~3~8_8", "Test loss", "1"),
    ],
)
def test_a_comparison_has_one_metric(query, metric, winner):
    scene = build_scene(open_url(f"/explore?{query}"))
    assert (scene.measure, scene.attributes["winner"]) == (metric, winner)


@settings(max_examples=40)
@given(
    build_urls(
        [
            *(
                f"/explore?data=iris&rule={algorithm}"
                for algorithm in ("perceptron", "sigmoid", "network")
            ),
            "/explore?data=blobs&flip=0.1&rule=adaline",
            "/explore?data=beans-offset",
            "/explore?data=beans-bumpy&n=30",
        ],
        vary=["rule", "eta", "standardise", "epochs"],
        test=[0, 0.3],
        epochs=[5, 12],
    )
)
def test_each_row_of_a_comparison_equals_the_run_that_it_opens(url):
    state = open_url(url)
    scene = build_read_only_scene(state)
    scores, runs = (
        scene.arrays["scores"][-1],
        [apply_action(state, row["open"]) for row in scene.runs],
    )
    assert len({json.dumps(run.query) for run in runs}) == len(runs)
    for row, run, score in zip(scene.runs, runs, scores, strict=True):
        trace = run.experiment.run()
        curves = run.measure_test_curves(trace) or trace.curves
        assert row["code"] == build_read_only_scene(run).verdict["code"]
        if not (state.settings.vary == "standardise" and "bumpy" in url):  # in the data's units
            expected = curves.wrong if "isclassified" in scene.measure else curves.loss
            assert score == pytest.approx(expected[-1])
    if winner := scene.attributes["winner"]:
        assert scores[int(winner)] <= 1.05 * scores.min()


@pytest.mark.parametrize("query", ["data=noisy-moons&epochs=150", "data=species&epochs=30"])
def test_each_seed_equals_the_run_that_it_opens(query):
    state = open_url(f"/explore?mode=seeds&{query}")
    for slide in build_scene(state).slides[::9]:
        run = apply_action(state, slide["open"])
        trace = run.experiment.run()
        test = run.measure_test_curves(trace)
        code, (line,) = judge(trace, held_out=test).code, slide["lines"]
        assert f": {format_number((test or trace.curves).loss[-1])} ·" in line
        assert line.startswith("Test loss") == bool(test)
        expected = code if code in ("solved", "overfitting") else "not solved"
        assert f"· {expected}" in line


@pytest.mark.parametrize(
    "query", ["data=beans&shuffle=1&test=0.2", "data=beans", "data=beans-bumpy&n=20"]
)
def test_each_rate_of_a_sweep_equals_the_run_that_it_opens(query):
    state = open_url(f"/explore?mode=sweep&epochs=6&{query}")
    scene = build_scene(state)
    for slide, run in zip(scene.slides[:40], iter_cell_runs(state, scene), strict=False):
        trace = run.experiment.run()
        loss = (run.measure_test_curves(trace) or trace.curves).loss[-1]
        is_diverged = judge(trace, forecast=False).code == "diverged"
        assert slide["lines"][-1].endswith(
            "Diverged." if is_diverged else f": {format_number(loss)}"
        )


def test_seeds_without_a_bias_do_not_deny_that_the_classes_are_separable():
    summary = build_scene(open_url("/explore?mode=seeds&data=and&bias=0")).notes[0]
    assert "through the origin" in summary
