"""A long run is shown while it trains, in the Streamlit app."""

import pytest
from app_page import wait_until
from browser.scene_log import SCENE_LOG_SCRIPT, assert_shown_while_training, take_scene_log
from samples import build_read_only_scene, open_url


def test_the_position_is_restored_once_the_run_reaches_it(open_app):
    app = open_app("/network?data=spirals&eta=0.101&step=10000", init_script=SCENE_LOG_SCRIPT)
    assert take_scene_log(app)[-1][:2] == [False, 500]
    app.fill_input("Learning rate η", 0.102)
    app.expect_query(eta="0.102")
    assert_shown_while_training(take_scene_log(app.wait_until_idle()), final_epoch=500)
    expected = build_read_only_scene(open_url(app.url)).arrays["weights"][-1]
    actual = [weight for matrix in app.weights for row in matrix for weight in row]
    assert actual == pytest.approx(expected.tolist())


def test_a_drag_shows_partial_scenes_and_its_release_does_not_repeat_them(open_app):
    app = open_app("/network?data=spirals&seed=7", init_script=SCENE_LOG_SCRIPT)
    take_scene_log(app)
    box = app.page.locator("[data-setting=eta]").bounding_box()
    app.page.mouse.move(box["x"] + 0.7 * box["width"], box["y"] + box["height"] / 2)
    app.page.mouse.down()
    wait_until(lambda: app.page.evaluate("sceneLog.at(-1)?.[0]"), False)
    assert_shown_while_training(take_scene_log(app), final_epoch=500)
    app.page.mouse.up()
    wait_until(lambda: "eta" in app.query)
    assert take_scene_log(app.wait_until_idle()) == []


def test_a_focused_slider_shows_its_next_value_without_a_request(open_app):
    app = open_app("/beans?epochs=2").press_keys("End")
    slider = app.page.locator("[data-setting=eta]")
    # With no timers, no prefetch is aborted for being slow on a loaded machine.
    app.page.evaluate("window.setTimeout = () => {}")
    with app.page.expect_request("**/lab-preview/*value=0.03"):  # follows that for 0.07
        slider.focus()
    weights = slider.evaluate("""(slider) => {
      slider.stepUp();
      slider.dispatchEvent(new Event("input"));
      return JSON.parse(document.querySelector(".lab-player").dataset.weights);
    }""")
    expected = build_read_only_scene(open_url("/beans?epochs=2&eta=0.07")).arrays["weights"][-1]
    assert weights == pytest.approx(expected.tolist())


def test_the_player_is_in_position_before_streamlit_renders_its_html_elements(create_app, server):
    app, routes = create_app(server.url), []
    app.page.route("**/static/js/Html.*.js", lambda route: routes.append(route))
    app.page.goto(server.url + "/")
    app.expect_player(partial="false")
    box = app.player.bounding_box()
    routes.pop().continue_()
    final_box = app.wait_until_idle().player.bounding_box()
    assert (box["x"], box["width"]) == (final_box["x"], final_box["width"])
