"""The lesson: keyboard navigation, legibility at several viewports, and the saved file."""

from itertools import groupby, islice

import pytest
from app_page import GET_MIN_FONT_SIZE, LEGIBILITY_SCRIPT, open_html_file, wait_until
from playwright.sync_api import expect

from perceptron_ui.lesson.screens import SCREENS

GET_POSITION = """() => {
  const [lesson, player] = ["lesson", "player"].map((id) => document.querySelector(`[data-testid=${id}]`));
  const sliders = [...player.querySelectorAll(".lab-sliders b")].map((node) => node.textContent);
  const texts = [".lab-sidebar", ".lab-heading", ".lab-details"].map((selector) => lesson.querySelector(selector).textContent);
  return [lesson.dataset.screen, player.dataset.weights, ...sliders, ...texts];
}"""  # noqa: E501


def get_position(app):
    return app.page.evaluate(GET_POSITION)


def expect_screen(app, screen):
    expect(app.page.get_by_test_id("lesson")).to_have_attribute("data-screen", screen)


def open_without_server(open_app, proxy, path, **options):
    """Open `path`, wait for the precomputed views, and then delay every response by 10 minutes."""
    app = open_app(
        path, base_url=proxy.url, init_script=LEGIBILITY_SCRIPT, **options
    ).wait_for_lesson_views()
    proxy.round_trip_seconds = 600
    return app


def iter_positions(app, key="PageDown"):
    """Yield the position, and again after each press of `key`, until it no longer changes."""
    initial = get_position(app.wait_for_lesson_views())  # with them, a press needs no round trip
    yield initial
    app.press_keys(key)
    wait_until(lambda: get_position(app) != initial)
    previous = initial
    while (current := get_position(app)) != previous:
        yield (previous := current)
        app.page.keyboard.press(key)
        app.page.evaluate("idleDetector.waitForFrames(3)")


@pytest.mark.parametrize("viewport", [(1024, 768), (1280, 720), (1920, 1080)])
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_projector_text_is_legible_and_large(open_app, proxy, lang, viewport):
    app = open_without_server(open_app, proxy, f"/lesson?present=1&lang={lang}", viewport=viewport)
    visited_screens, problems = [], set()
    for screen, *_ in iter_positions(app):
        visited_screens.append(screen)
        problems |= {
            f"{screen}: {problem}" for problem in app.page.evaluate("findIllegibleText(false)")
        }
        assert app.page.evaluate(GET_MIN_FONT_SIZE) >= 18, screen
    assert sorted(problems) == []
    assert [screen for screen, _ in groupby(visited_screens)] == list(SCREENS)
    assert max(map(visited_screens.count, SCREENS)) <= 13  # the question, and at most 12 steps


@pytest.mark.parametrize(("lang", "viewport"), [("en", (390, 844)), ("zh", (1280, 720))])
def test_text_is_legible_on_a_phone_and_a_laptop(open_app, proxy, lang, viewport):
    app, problems = (
        open_without_server(open_app, proxy, f"/lesson?lang={lang}", viewport=viewport),
        set(),
    )
    for screen in SCREENS:
        expect_screen(app, screen)
        app.press_keys("PageDown", "End")
        problems |= {
            f"{screen}: {problem}" for problem in app.page.evaluate("findIllegibleText(true)")
        }
        app.page.locator("[data-name=pager] button").last.evaluate("next => next.click()")
    assert sorted(problems) == []


def test_backward_key_undoes_exactly_one_forward_key(open_app, proxy):
    app = open_without_server(open_app, proxy, "/lesson?present=1")
    positions = list(iter_positions(app, "ArrowRight"))
    for expected in positions[-2::-1][:25]:
        assert get_position(app.press_keys("ArrowUp")) == expected

    new_app = open_app("/lesson?present=1&screen=code")  # it has no history of key presses
    earlier_positions = positions[: positions.index(get_position(new_app)) + 1]
    assert list(iter_positions(new_app, "PageUp")) == earlier_positions[::-1]


def test_no_key_press_is_lost_with_latency(open_app, create_app, proxy):
    reference_app = open_app("/lesson?present=1")
    expected = (
        next(islice(iter_positions(reference_app), 40, None)),
        reference_app.wait_until_idle().query,
    )

    proxy.round_trip_seconds = 0.4
    app = create_app(proxy.url, context_options={})  # a cached copy of the views would not be late
    app.page.goto(proxy.url + "/lesson?present=1")
    expect_screen(app, "function")  # the precomputed views are still in flight
    for _ in range(40):
        app.page.keyboard.press("PageDown")
    wait_until(lambda: (get_position(app), app.query), expected)
    assert get_position(app.wait_until_idle()) == expected[0]


def test_keys_work_before_the_precomputed_views_arrive(open_app, create_app, server):
    expected = list(islice(iter_positions(open_app("/lesson?present=1")), 9))
    app = create_app(server.url, context_options={})
    app.page.route("**/lab-lesson/**", lambda route: None)  # the request stays pending
    app.page.goto(app.base_url + "/lesson?present=1")
    expect_screen(app, "function")
    for key, index in (("PageDown", 8), ("PageUp", 0)):
        for _ in range(8):
            app.page.keyboard.press(key)
        wait_until(lambda: get_position(app), expected[index])


def test_prediction_precedes_the_answer_and_the_rule_stays_visible(open_app):
    app = open_app("/lesson?screen=rosenblatt", allow_motion=True).press_keys("End")
    app.expect_player(epoch=0)
    assert "onverged" not in app.page.locator("body").inner_text()
    app.click_button("A few hundred.")
    app.expect_text("Not quite")
    app.expect_player(playing="true")
    error = app.page.locator("math[display=block] [mathcolor=error]")
    expect(error).to_be_in_viewport()
    expect(error).to_have_css("color", "rgb(179, 18, 63)")  # as the error is drawn
    app.click_link("Open this run").press_keys("End").expect_status("Converged in epoch 6")
    expect_screen(app.go_back(), "rosenblatt")
    app.expect_text("Not quite")


def test_f5_toggles_playback_instead_of_reloading(open_app):
    app = open_app("/lesson?screen=hebb&present=1", allow_motion=True)
    expect(app.page.locator(".lab-more")).to_have_count(0)
    app.press_keys("F5").expect_player(playing="true")
    expect(app.page.locator(".lab-more p").first).to_be_hidden()
    app.press_keys("F5").expect_player(playing="false")
    app.click_button("Exit")
    expect(app.page.locator(".lab-more p").first).to_be_visible()


def test_gate_weights_are_set_by_slider_or_key(open_app):
    app = open_app("/lesson?screen=not")
    app.page.get_by_label("w₁", exact=True).fill("1")
    app.wait_for_render()
    assert app.weights == [-0.5, 0]
    app.expect_metrics(error_counts="1 of 2")
    assert app.press_keys("ArrowLeft", "ArrowRight").weights == [
        -0.5,
        0,
    ]  # the focused slider consumes the keys
    expect_screen(app, "not")
    assert app.press_keys("PageDown").wait_until_idle().weights == [
        -0.5,
        0,
    ]  # showing the answer does not move the sliders
    app.press_keys("PageDown").expect_metrics(error_counts="0 of 2")
    assert app.press_keys("PageUp").weights == [-0.5, 0]


def test_pencil_screen_checks_each_answer(open_app):
    app = open_app("/lesson?screen=pencil")

    def submit_answer(*weights):
        for label, weight in zip(("b", "w₁", "w₂"), weights, strict=True):
            app.page.get_by_label(label, exact=True).fill(weight)
        app.press_keys("Enter")

    submit_answer("-0.2", "0.96", "-0.28")
    app.expect_text("Look again at w₁.")
    submit_answer("−0.2", "-0,96", "-.28")
    app.expect_text("Epoch 1, row 2")
    app.expect_player(update=1)
    expect(app.page.get_by_label("b", exact=True)).to_be_focused()

    app.open_path("/lesson?screen=pencil&done=7").expect_player(update=7)
    app.click_button("Skip to the next mistake")
    app.expect_text("without a mistake.")
    submit_answer("-0.4", "-0.66", "1.38")
    app.expect_player(update=8)
    app.click_button("Skip to the next mistake")
    app.expect_text("the weights are [−0.4, −0.66, 1.38]")


def test_saved_lesson_works_offline(open_app, browser, tmp_path):
    file = tmp_path / "lesson.html"
    file.write_bytes(open_app("/lesson?lang=zh").download_file("整套课程"))
    with open_html_file(browser, file) as app:
        for screen in SCREENS:
            expect_screen(app, screen)
            assert app.page.locator("a, form").count() == 0  # links and forms would need Python
            app.press_keys("PageDown")
            app.page.locator("[data-name=pager] button").last.evaluate("next => next.click()")
        app.page.reload()
        expect_screen(app, list(SCREENS)[-1])
        app.click_button("投影")
        assert app.page.evaluate(GET_MIN_FONT_SIZE) >= 18
