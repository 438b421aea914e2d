"""Every URL opens within the limits, and a released URL keeps its result."""

import json
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import (
    build_read_only_scene,
    build_scene,
    invalid_queries,
    open_query,
    open_url,
    valid_queries,
)

from perceptron_ui import assets
from perceptron_ui.registry import REGISTRY
from perceptron_ui.state.limits import MAX_VISITS
from perceptron_ui.state.url_codec import create_single_run

RELEASED_WEIGHTS = {
    "/?eta=1": [-4.0, -6.8, 18.2],
    "/?data=penguins&standardise=1": [-0.2, -0.344709493, 0.339898133],
    "/?data=xor&derived=1": [-0.2, 0.2, -0.6],
    "/?data=li-hang&eta=0.5&epochs=10": [-3.0, 1.0, 1.0],
    "/?data=circles&derived=1&seed=3": [-0.4, 0.32396, 0.39818],
    "/?start=random&seed=5": [0.15, -0.92, 1.81],
    "/?rule=adaline": [0.003016055062, -0.1650823453, 1.097234821],
    "/?rule=hebb": [0.0, 46.5, 139.9],
    "/beans": [0.0, 1.266727602],
    "/beans?n=40&slope=-2&noise=0.5&seed=8&shuffle=1": [0.0, -1.625695318],
    "/beans?data=beans-outlier&start=zero": [0.0, 1.372435001],
    "/beans?data=drawn-beans&points=10_12&window=0_12_0_25&bias=0&eta=0.02&epochs=3": [0.0, 1.9],
}


@pytest.mark.parametrize("url", RELEASED_WEIGHTS)
def test_a_released_url_keeps_its_result(url):
    state = open_url(url)
    assert state.notices == []
    assert build_read_only_scene(state).arrays["weights"][-1] == pytest.approx(
        RELEASED_WEIGHTS[url], abs=1e-9
    )


def unpack_arrays(packed):
    _, header, body = packed.split(b"\n", 2)
    arrays = {}
    for name, (dtype, offset, size, _, encoding) in json.loads(header)["arrays"].items():
        decoder_source = assets.read_source("player/scene.js")
        assert f"  {dtype}: " in decoder_source
        assert not encoding or re.search(f'{encoding}"?: ', decoder_source)
        values = np.frombuffer(body[offset : offset + size], dtype)
        values = np.cumsum(values) if encoding == "delta" else values
        arrays[name] = (
            np.column_stack([np.zeros(len(values)), values])
            if encoding == "without-zeros"
            else values
        )
    return arrays


@settings(max_examples=500)
@given(valid_queries, invalid_queries, st.booleans())
def test_every_url_gives_a_scene_within_the_limits(query, invalid_query, is_explore_page):
    page = "explore" if is_explore_page else open_query("explore", query).algorithm.page
    if is_explore_page and open_query(page, query).algorithm.family == "network":
        query = query | {"epochs": "2"}  # a hundred long networks would take seconds
    state = open_query(page, query | invalid_query)
    assert state.settings.epochs * len(state.data.y) <= MAX_VISITS
    scene = build_scene(state)
    packed = scene.pack()
    assert len(packed) < 2_000_000
    for name, values in unpack_arrays(packed).items():
        assert np.array_equal(values.ravel(), scene.arrays[name].ravel())
    assert not any(np.isnan(array).any() for array in scene.arrays.values())
    assert not re.search(
        r"\b(nan|inf)\b", json.dumps([scene.verdict, getattr(scene, "slides", None), scene.notes])
    )
    reparsed = open_query(page, state.query)
    assert (reparsed.settings, reparsed.query, reparsed.notices) == (
        state.settings,
        state.query,
        [],
    )


@pytest.mark.parametrize("data", REGISTRY.pages["explore"].dataset_ids)
def test_each_dataset_opens_with_its_intended_outcome(data):
    state = create_single_run(open_url(f"/explore?data={data}"))
    expected = {"xor": "not-separable", "circles": "not-separable", "penguins": "needs-more-epochs"}
    expected["noisy-moons"] = "overfitting"
    code = (build_scene(state).verdict or {}).get("code")
    success_code = (
        "solved"
        if state.algorithm.family == "network"
        else "converged"
        if state.data.classes
        else "settled"
    )
    assert code == (expected.get(data, success_code) if len(state.data.y) else None)
    if "derived" in REGISTRY.datasets[data].options:
        assert build_scene(open_url(f"/?data={data}&derived=1")).verdict["code"] == "converged"


@pytest.mark.parametrize(
    ("url", "dataset_id"),
    [("/network", "circles"), ("/network?lang=zh", "circles"), ("/network?eta=0.3", "xor")],
)
def test_only_a_url_without_settings_opens_the_network_on_circles(url, dataset_id):
    assert open_url(url).settings.data == dataset_id
