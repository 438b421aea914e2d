"""Examples: prepared runs that open with one click."""

import pytest

from perceptron_ui.hosts.tab import Tab
from perceptron_ui.i18n.translator import load_catalogue
from perceptron_ui.registry import PAGES, REGISTRY
from perceptron_ui.state.actions import Action
from perceptron_ui.state.app_state import SessionState
from perceptron_ui.state.url_codec import parse_query
from perceptron_ui.views.examples import Example, build_example_links
from perceptron_ui.views.view_model import build_view_model


@pytest.mark.parametrize("page", ["beans", "network"])
def test_example_opens_its_run_as_one_history_entry(monkeypatch, page):
    examples = [Example("sample", page, {"data": "beans-offset", "eta": "0.3"})]
    monkeypatch.setattr(REGISTRY.pages["beans"], "examples", examples)
    monkeypatch.setitem(load_catalogue("zh"), "example.sample", "Sample")
    tab = Tab(parse_query("beans", {"lang": "zh", "shuffle": "1"}, SessionState(REGISTRY)))
    tab.apply(Action("toggle-expander", "examples", True))
    [link] = build_view_model(tab.state).parts["options"][-1].controls
    tab.apply(link.action)
    assert (link.label, tab.state.page) == ("Sample", page)
    assert tab.state.query.keys() == {"lang", "data", "eta", "epochs"}
    assert tab.state.query.items() >= examples[0].query.items()
    is_current = build_example_links(tab.state, examples)[0].is_current
    assert (link.is_current, is_current) == (False, True)
    assert [is_new_entry for *_, is_new_entry in tab.urls] == [False, True]


def test_every_example_has_a_label_and_a_valid_query():
    for example in (example for page in PAGES for example in page.examples):
        state = parse_query(example.page, example.query, SessionState(REGISTRY))
        assert state.translate(f"example.{example.id}")
        assert (state.page, state.notices) == (example.page, []), example.id
