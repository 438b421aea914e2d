"""The URL keeps the settings through Back, server restarts, and fast clicks with high latency."""

import re

import pytest
from browser.message_gate import MessageGate
from harness import find_free_port, serve_app
from playwright.sync_api import expect


@pytest.fixture
def open_with_latency(open_app, proxy):
    """Return a function that opens a page, and then sets the round trip to 0.5 s."""

    def open_path(path):
        app = open_app(path, base_url=proxy.url)
        proxy.round_trip_seconds = 0.5
        return app

    return open_path


def test_settings_survive_an_invalid_url_reload_back_and_restart(open_app):
    port = find_free_port()
    with serve_app(port=port) as first_server:
        app = open_app("/beans?eta=banana&epochs=7", base_url=first_server.url)
        app.expect_text("“banana” is not a possible value of eta")
        app.fill_input("Epochs", 9)
        app.expect_query(eta="0.05", epochs="9")
        app.go_back()
        expect(app.page.get_by_label("Epochs", exact=True)).to_have_value("7")
        app.page.reload()
        app.wait_until_idle().press_keys("End").expect_player(epoch=7)
    app.wait_until_disconnected()
    with serve_app(port=port):
        app.wait_until_idle().fill_input("Learning rate η", 0.2)
        app.expect_text("change = 0.2")
        app.expect_query(eta="0.2", epochs="7")


@pytest.mark.parametrize("click_target", ["More settings", "Regression"])
def test_click_during_a_pending_input_keeps_its_value(open_with_latency, click_target):
    app = open_with_latency("/").press_keys("End")
    app.page.get_by_label("Learning rate η", exact=True).fill("0.3")
    app.page.get_by_text(click_target, exact=True).click(delay=300)  # mousedown commits the input
    if click_target == "More settings":
        app.expect_text("Shuffle")
        app.wait_until_idle()
    else:
        app.expect_player(verdict="settled")
        app.wait_until_idle()
        assert app.query["eta"] == "0.05"
        app.page.get_by_role("link", name="Perceptron").click()
        app.expect_player(verdict="converged")
    app.press_keys("End").expect_text("change = 0.3")
    app.expect_query(eta="0.3")


def test_rapid_inputs_with_latency_are_all_applied(open_with_latency):
    app = open_with_latency("/").press_keys("End")
    for label, value in [*(("Learning rate η", rate) for rate in (0.2, 0.3, 0.4)), ("Epochs", 7)]:
        app.fill_input(label, value)
        app.page.evaluate(
            "idleDetector.waitForFrames(15)"
        )  # so that earlier responses arrive in between
    app.wait_until_idle()
    app.expect_query(eta="0.4", epochs="7")
    app.fill_input("Learning rate η", 0.2)  # a value that the widget has had before
    app.expect_query(eta="0.2", epochs="7")


def test_switching_language_twice_with_latency_keeps_the_values(open_with_latency):
    app = open_with_latency("/")
    for language in ("中文", "EN"):
        app.page.get_by_text(language, exact=True).click()
        app.wait_for_render()
    app.wait_until_idle()
    app.expect_query(lang="en")
    expect(app.page.get_by_label("Epochs", exact=True)).to_have_value("10")


def test_click_that_commits_an_input_shares_the_new_url(open_app):
    app = open_app()
    app.page.get_by_label("Learning rate η", exact=True).fill("0.9")
    app.select_menu_item("Link to this step")
    expect(app.page.locator(".lab-share-popover input")).to_have_value(re.compile("eta=0.9&"))


@pytest.mark.parametrize(("role", "name"), [("button", "η = 4"), ("link", "Regression")])
def test_double_click_navigation_adds_one_history_entry(open_app, role, name):
    app = open_app("/explore?lang=en")
    app.expect_query(eta="0.05")
    previous_url = app.url
    app.page.get_by_role(role, name=name, exact=True).dblclick()
    app.expect_menu_item("Table of all updates")
    app.expect_query(eta="4" if role == "button" else "0.05", lang="en")
    app.wait_until_idle()
    app.go_back()
    app.expect_text("η = 0.0005")
    expect(app.page.get_by_label("Epochs", exact=True)).to_have_value("100")
    assert app.url == previous_url


def test_double_click_around_the_response_adds_one_history_entry(create_app, server):
    app = create_app(server.url, context_options={})
    gate = MessageGate(app)
    app.open_path("/explore?eta=0.2").expect_query(epochs="100")
    app.wait_until_idle()
    previous_url = app.url
    gate.blocked_type = "delta"  # by then the server has the new page, but the browser has not
    app.page.get_by_role("link", name="Regression").click()
    gate.wait_for_message()
    app.page.mouse.down(click_count=2)
    app.page.mouse.up(click_count=2)
    gate.release_messages()
    app.expect_menu_item("Table of all updates")
    app.go_back()
    assert app.url == previous_url


def test_two_navigations_in_one_round_trip_keep_separate_settings(open_with_latency):
    app = open_with_latency("/explore?eta=0.2")
    app.expect_query(epochs="100")
    previous_url = app.url
    for name in ("Regression", "Perceptron"):
        app.page.get_by_role("link", name=name).click()
        app.wait_for_render()
    app.expect_player(verdict="converged")
    for url in (f"{app.base_url}/beans?data=beans&eta=0.05&epochs=100", previous_url):
        app.wait_until_idle()
        app.go_back()
        assert app.url == url


def test_link_navigates_during_an_unfinished_script_run(create_app, server):
    app = create_app(server.url, context_options={})
    gate = MessageGate(app)
    app.open_path("/")
    gate.blocked_type = "script_finished"
    app.page.get_by_role("link", name="Regression").click()
    app.expect_player(verdict="settled")
    gate.wait_for_message()
    app.page.get_by_role("link", name="Lesson").click()
    gate.wait_for_message(
        "Lesson · Perceptron Lab"
    )  # its title: the server was asked for the lesson


def test_link_to_the_current_page_adds_no_history_entry(open_app):
    app = open_app("/beans?lang=en")
    app.expect_query(eta="0.05")
    history_length = app.page.evaluate("history.length")
    app.page.get_by_role("link", name="Regression").click()
    app.wait_until_idle()
    assert app.page.evaluate("history.length") == history_length


def test_middle_click_opens_the_home_page_in_a_new_tab(open_app):
    app = open_app("/beans")
    with app.page.context.expect_page() as new_tab:
        app.page.get_by_role("link", name="Perceptron").click(button="middle")
    expect(new_tab.value).to_have_url(f"{app.base_url}/?data=iris&eta=0.1&epochs=10")


def test_back_interrupts_a_slow_run(open_app):
    app = open_app("/?data=blobs&n=10000&flip=0.5&shuffle=1&pocket=1&epochs=1")
    app.fill_input("Epochs", 500)
    app.expect_query(epochs="500")
    expect(app.page.locator("[data-testid=stProgress], [data-stale=true]").first).to_be_attached()
    app.go_back()
    expect(app.page.get_by_label("Epochs", exact=True)).to_have_value("1")
    app.press_keys("End").expect_player(epoch=1)


def test_cached_comparison_does_not_leak_another_sessions_display_settings(open_app):
    open_app("/explore?epochs=37&lang=en&present=1&step=2")
    app = open_app("/explore?epochs=37")
    app.click_button("η = 4")
    app.expect_query(eta="4")
    assert app.query == {"data": "beans", "eta": "4", "epochs": "37"}
