"""The loss surface as the large picture, its 3D view, and dragging the start, in both hosts."""

import numpy as np
import pytest
from app_page import CANVAS_LOG_SCRIPT, wait_until
from browser.test_browser_site import WITHOUT_SERVICE_WORKER, site, site_root  # noqa: F401
from playwright.sync_api import expect
from samples import build_scene, open_query, open_url

TWO_WEIGHTS = "/beans?data=beans-offset&batch=1&eta=0.5&epochs=10"
GET_TEXTS = """(index) => getCanvasLog(`.lab-main > :nth-child(${index}) .lab-frame-layer`)
  .texts.map(({ text }) => text).join(" ")"""
DISABLE_WEBGL = """{
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (type, ...rest) {
    return type.includes("webgl") ? null : getContext.call(this, type, ...rest);
  };
}"""
GET_3D_PATH = """() => document.querySelector(".lab-main .lab-3d-plot").data?.[1].z"""


def get_handles(app):
    return app.page.locator(".lab-main .lab-start-handle:visible")


def get_centre(locator):
    box = locator.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def get_start(app, *names):
    return [float(app.query.get(name, 0)) for name in names]


def drag_handle(app, index, position):
    """Press the mouse on a handle and move it to `position`, in data coordinates."""
    app.page.mouse.move(*get_centre(get_handles(app).nth(index)))
    app.page.mouse.down()
    app.page.mouse.move(*app.to_pixel(*position), steps=4)


def release_mouse(app):
    old_query = app.query
    app.page.mouse.up()
    wait_until(lambda: app.query != old_query)
    app.wait_until_idle().wait_for_render()


@pytest.mark.parametrize("host", ["streamlit", "static"])
def test_run_follows_a_drag_on_the_surface_and_back_undoes_it(open_app, request, host):
    if host == "static":
        url = request.getfixturevalue("site")
        app = open_app(TWO_WEIGHTS.replace("?", "/?"), url, context_options=WITHOUT_SERVICE_WORKER)
    else:
        app = open_app(TWO_WEIGHTS)
    app.expect_player(focus="loss_surface")
    origin, corner = np.array(app.to_pixels([(0.5, 0), (1.5, 1)]))
    assert corner[0] - origin[0] == pytest.approx(origin[1] - corner[1], abs=1)  # equal scales
    assert get_centre(get_handles(app)) == pytest.approx(origin, abs=1)

    initial_query, start = app.query, {"w1": "1.8", "b": "1.1"}
    expected = build_scene(open_query("beans", initial_query | start)).arrays["weights"][-1]
    drag_handle(app, 0, (1.8, 1.1))
    wait_until(lambda: app.weights, pytest.approx(expected.tolist(), abs=0.01))
    assert app.query == initial_query
    assert app.to_pixel(0.5, 0) == pytest.approx(origin)  # the axes stay still
    release_mouse(app)
    start = get_start(app, "w1", "b")
    assert start == pytest.approx([1.8, 1.1], abs=0.011)
    assert get_centre(get_handles(app)) == pytest.approx(app.to_pixel(*start), abs=1)
    assert app.go_back().query == initial_query
    app.wait_for_render()
    assert get_centre(get_handles(app)) == pytest.approx(app.to_pixel(0.5, 0), abs=1)


def test_keyboard_moves_the_start_of_every_compared_run(open_app):
    app = open_app("/explore?data=beans-offset&batch=1&epochs=5&vary=momentum")
    app.press_keys("Tab")
    get_handles(app).focus()
    for key, name in (("ArrowUp", "b"), ("ArrowRight", "w1")):
        app.press_keys(key)
        wait_until(lambda name=name: name in app.query)
        app.wait_until_idle()
    bias, weight = get_start(app, "b", "w1")
    assert 0 < bias < 0.1
    assert 0.5 < weight < 0.6
    get_handles(app).blur()
    assert app.press_keys("Home").weights == [bias, weight]


def test_touch_drags_the_fitted_line(open_app):
    options = {"has_touch": True, "is_mobile": True}
    app = open_app("/beans?epochs=2", viewport=(390, 844), context_options=options)
    devtools = app.open_devtools()
    for kind, pixels in (
        ("touchStart", [get_centre(get_handles(app))]),
        ("touchMove", [app.to_pixel(0.8, 0.7)]),
        ("touchMove", [app.to_pixel(0.8, 1.0)]),
        ("touchEnd", []),
    ):
        points = [{"x": x, "y": y} for x, y in pixels]
        devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    wait_until(lambda: "w1" in app.query)
    assert get_start(app, "w1") == pytest.approx([1 / 0.83], abs=0.08)


def test_perceptron_gets_a_starting_line_that_does_not_hinder_probing_or_zooming(open_app):
    app = open_app("/?data=iris")
    expect(get_handles(app)).to_have_count(0)
    app.page.get_by_role("button", name="View").click()
    app.click_button("Start from a line that can be dragged")
    expect(get_handles(app)).to_have_count(2)
    app.wait_until_idle()
    # A boundary through the gap between the species needs no update, if its sides are right.
    for index, position in enumerate([(2, 2.4), (6, 2.5)]):
        drag_handle(app, index, position)
        release_mouse(app)
    assert app.weights == get_start(app, "b", "w1", "w2")
    assert app.weights[2] == pytest.approx(1, abs=0.02)
    assert "probe" not in app.query

    start = app.weights
    app.page.mouse.click(*app.to_pixel(4, 2.45))  # on the line
    wait_until(lambda: "probe" in app.query)
    old_pixel = app.wait_until_idle().to_pixel(5, 4)
    app.drag_mouse((4, 3.5), (6, 5))
    assert app.to_pixel(5, 4) != old_pixel
    assert get_start(app, "b", "w1", "w2") == start


def test_click_on_the_starting_line_of_a_drawing_adds_a_point(open_app):
    app = open_app("/beans?data=drawn-beans&points=0.1_1~0.9_1.2")
    app.page.mouse.click(*app.to_pixel(0.5, 0.25))
    wait_until(lambda: app.query["points"].count("~"), 2)
    app.wait_until_idle()
    drag_handle(app, 1, (0.8, 1))
    release_mouse(app)
    assert app.query["points"].count("~") == 2
    assert get_start(app, "w1") > [1]


def test_data_plot_can_replace_the_default_picture(open_app):
    app = open_app(TWO_WEIGHTS)
    app.page.locator(".lab-side > .lab-panel").first.click()
    app.expect_query(focus="plane")
    app.wait_until_idle().expect_player(focus="")
    app.press_keys("f").expect_query(focus=None)
    app.wait_until_idle().expect_player(focus="loss_surface")


def test_raw_and_standardised_stand_side_by_side(open_scene):
    app = open_scene("/explore?data=iris-petals&vary=standardise", init_script=CANVAS_LOG_SCRIPT)
    panels = app.page.locator(".lab-main > .lab-panel")
    expect(panels).to_have_count(2)
    (left_x, left_y), (right_x, right_y) = map(get_centre, panels.all())
    assert (left_x < right_x, left_y) == (True, right_y)
    for index, (number, rate) in enumerate([("105", "0.111"), ("1", "2")], start=1):
        texts = app.page.evaluate(GET_TEXTS, index) + " "
        assert f"Condition number: {number} " in texts
        assert f"< {rate} " in texts
    expect(get_handles(app)).to_have_count(0)  # a saved page cannot train


def test_3d_view_follows_the_playhead(open_scene):
    app = open_scene(TWO_WEIGHTS).press_keys("End")
    app.page.locator(".lab-main").get_by_role("button", name="3D").click()
    wait_until(lambda: len(app.page.evaluate(GET_3D_PATH) or []) > 5)
    heights = app.page.evaluate(GET_3D_PATH)
    losses = open_url(TWO_WEIGHTS).experiment.run().curve
    assert [heights[0], heights[-1]] == pytest.approx(losses[[0, -1]], abs=0.003)
    app.press_keys("Home")
    wait_until(lambda: app.page.evaluate(GET_3D_PATH), [heights[0]] * 2)
    app.page.locator(".lab-main").get_by_role("button", name="3D").click()
    expect(app.page.locator(".lab-3d-plot canvas")).to_have_count(0)


def test_3d_view_without_webgl_says_so_and_keeps_the_contours(open_scene):
    app = open_scene(TWO_WEIGHTS, init_script=DISABLE_WEBGL)
    app.page.locator(".lab-main").get_by_role("button", name="3D").click()
    app.expect_text("The 3D view needs WebGL")
    expect(app.page.locator(".lab-main .lab-3d-plot")).to_be_hidden()


def test_site_loads_the_3d_bundle_on_request_even_offline(open_app, site):  # noqa: F811
    app = open_app(TWO_WEIGHTS.replace("?", "/?"), site, context_options={})
    expect(app.page.locator(".lab-offline")).not_to_be_empty()
    get_names = "performance.getEntries().map(({ name }) => name).join()"
    assert "gl3d" not in app.page.evaluate(get_names)
    app.page.context.set_offline(True)
    app.page.reload()
    app.wait_until_idle().page.locator(".lab-main").get_by_role("button", name="3D").click()
    expect(app.page.locator(".lab-main .lab-3d-plot canvas")).to_be_visible()
    assert "gl3d" in app.page.evaluate(get_names)
    app.fill_input("Epochs", 20)  # the contours still use the cartesian bundle
    app.expect_query(epochs="20")
    app.wait_until_idle().page.locator(".lab-main").get_by_role("button", name="3D").click()
    expect(app.page.locator(".lab-main .contourlayer path").first).to_be_visible()
