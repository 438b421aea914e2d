"""A URL parameter that is ignored gets a notice, and no URL that the app writes gets one."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import iter_controls, open_query, open_url, valid_queries

from perceptron_ui.registry import REGISTRY
from perceptron_ui.state.app_state import Setting, build_url
from perceptron_ui.state.url_codec import create_single_run
from perceptron_ui.state.value_types import BooleanType
from perceptron_ui.views.controls import PageLink


@pytest.mark.parametrize(
    ("url", "ignored", "expected"),
    [
        ("/?epochs=3", "learning_rate=1&Eta=2", "unknown: “learning_rate” and “Eta”."),
        ("/?data=iris&eta=0.1&epochs=10", "n=50", "do not apply here: “n”."),
        ("/beans?data=beans", "mode=sweep&student=7", "do not apply here: “mode” and “student”."),
        ("/lesson?screen=xor", "eta=1", "do not apply here: “eta”."),
        ("/explore?mode=sweep", "vary=eta", "do not apply here: “vary”."),
        ("/?lang=zh", "rate=1", "“rate”"),
    ],
)
def test_an_ignored_parameter_is_named_and_changes_nothing(url, ignored, expected):
    state = open_url(f"{url}&{ignored}")
    (notice,) = state.notices
    assert expected in notice
    assert state.query == open_url(url).query


@pytest.mark.parametrize(
    "url", ["/?hidden=8", "/?w1=2", "/beans?tie=mistake", "/?rule=adaline&pocket=1"]
)
def test_a_hand_written_parameter_without_effect_is_named(url):
    name = url.split("=")[-2].replace("?", "&").split("&")[-1]
    (notice,) = open_url(url).notices
    assert f"“{name}”" in notice


@pytest.mark.parametrize(
    "url",
    [
        "/?data=xor&derived=1",
        "/?start=random&seed=5",
        "/?data=table&start=hand&w3=2",
        "/network?rule=network",
        "/explore?data=iris&vary=shuffle&run_seed=3",
        "/lesson?screen=and&b=-1.5",
    ],
)
def test_a_parameter_that_works_without_a_control_gets_no_notice(url):
    assert open_url(url).notices == []


def test_many_long_parameters_give_one_short_notice():
    (notice,) = open_query("boundary", {"x" * 500 + str(index): "" for index in range(500)}).notices
    assert len(notice) < 400


def test_notices_follow_the_declarations(monkeypatch):
    setting = Setting(
        "momentum", False, BooleanType(), is_applicable=lambda state: state.page == "network"
    )
    monkeypatch.setitem(REGISTRY.settings, "momentum", setting)
    assert open_url("/network?momentum=1").notices == []
    assert "do not apply here: “momentum”" in open_url("/?momentum=1").notices[0]


@given(st.sampled_from(list(REGISTRY.pages)), valid_queries)
def test_no_url_that_the_app_writes_gets_a_notice(page, query):
    state = open_query(page, query)
    urls = [control.url for control in iter_controls(state) if isinstance(control, PageLink)]
    runs = [state] if page == "lesson" else [state, create_single_run(state)]
    for url in urls + [build_url(run.page, run.query) for run in runs]:
        assert open_url(url).notices == [], url
    assert all(run.notices == [] for run in runs[1:])
