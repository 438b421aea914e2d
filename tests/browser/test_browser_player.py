"""The player's rendering and playback controls."""

import re

import pytest
from app_page import GET_VISIBLE_TEXT
from oracles import IRIS_UPDATES
from playwright.sync_api import expect

from perceptron_core import DeltaRule, get_beans


def is_line_colour(colour):
    return colour.max() < 110


def get_boundary_point(weights, x):
    return x, -(weights[0] + weights[1] * x) / weights[2]


def test_hidden_text_does_not_satisfy_expect_text(open_scene):
    app = open_scene()
    expect(app.player).to_contain_text("Converged")  # the verdict is in the DOM at frame 0
    assert "Converged" not in app.page.evaluate(GET_VISIBLE_TEXT)
    app.press_keys("End").expect_text("Converged")


def test_autoplay_runs_until_convergence(open_app):
    app = open_app(allow_motion=True)
    app.expect_player(epoch=6, update=10, playing="false", verdict="converged")
    app.expect_status("Converged in epoch 6, after 10 updates.")


def test_reduced_motion_disables_autoplay_and_keys_control_playback(open_scene):
    app = open_scene()
    app.expect_player(epoch=0, playing="false")
    app.expect_text("Before training")
    for keys, epoch in [
        ("ArrowRight", 1),
        ("PageDown", 2),
        ("ArrowLeft", 1),
        ("End", 10),
        ("PageUp", 9),
        ("Home", 0),
    ]:
        app.press_keys(keys).expect_player(epoch=epoch)
    app.press_keys("Space").expect_player(playing="true")
    app.press_keys("Space").expect_player(playing="false")


def test_each_iris_update_shows_its_boundary_and_calculation(open_scene):
    app = open_scene("/?by=update")
    for update, (epoch, row, z, weights) in enumerate(IRIS_UPDATES, start=1):
        app.press_keys("ArrowRight").expect_player(epoch=epoch, update=update)
        app.expect_text(f"update {update} (row {row})")
        assert app.weights == pytest.approx(weights)
        assert f"= {z} ".replace("-", "−") in app.readout
        assert f"w after {' '.join(map(str, weights))}".replace("-", "−") in app.readout
        points = [get_boundary_point(weights, x / 20) for x in range(-12, 150)]
        points = [point for point in points if -0.5 < point[1] < 5.5]
        assert sum(map(is_line_colour, app.get_colours(*points))) > len(points) / 2


def test_canvas_follows_zoom_and_resize(open_scene):
    app = open_scene().press_keys("End")

    def assert_boundary_and_sides():
        line = get_boundary_point(app.weights, 5.5)
        on_line, above, below = app.get_colours(line, (5.5, line[1] + 0.3), (5.5, line[1] - 0.15))
        assert is_line_colour(on_line)
        assert above[0] > above[2] + 15  # orange, like versicolor
        assert below[2] > below[0] + 15  # blue, like setosa

    assert_boundary_and_sides()
    app.select_menu_item("Zoom")
    assert_boundary_and_sides()
    app.resize_viewport(1500, 900)
    assert_boundary_and_sides()
    before = app.to_pixel(5, 2)
    app.page.mouse.move(*app.to_pixel(4.8, 3.2))
    app.page.mouse.down()
    app.page.mouse.move(*app.to_pixel(6.2, 1.9), steps=5)
    app.page.mouse.up()
    app.page.mouse.move(0, 0)
    app.wait_for_render()
    assert app.to_pixel(5, 2) != before
    assert_boundary_and_sides()


def record_canvas_text(app):
    """Step forward, and return the text that this draws on the canvas."""
    app.page.evaluate("""() => {
      window.canvasTexts = [];
      const original = CanvasRenderingContext2D.prototype.fillText;
      CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
        canvasTexts.push(text);
        original.call(this, text, ...rest);
      };
    }""")
    return " ".join(app.press_keys("ArrowRight").page.evaluate("canvasTexts"))


def test_vertical_missing_and_offscreen_boundaries_are_shown(open_app):
    app = open_app("/?data=drawn&points=1_0_-1~3_0_1&eta=0.5").press_keys("End")
    assert app.weights == [-3, 1, 0]
    assert all(map(is_line_colour, app.get_colours((3, 3), (3, -3))))
    app.open_path("/?data=li-hang&by=update").press_keys(*["ArrowRight"] * 3)
    assert "No decision boundary" in record_canvas_text(app)
    app.open_path("/").select_menu_item("Zoom")
    assert "out of view" in record_canvas_text(app)


def test_displayed_numbers_match_hand_calculation(open_app):
    app = open_app("/?data=and&by=sample")
    for _ in range(24):
        readout = app.press_keys("ArrowRight").readout
        assert "z = " in readout
        assert not re.search(r"−0(?![.\d])|\d{6}|\de", readout)
    app.expect_status("passes exactly through 1 point")
    app.open_path("/?eta=0.0001&by=update").press_keys("ArrowRight")
    assert "w after −0.0002 −0.00102 −0.00028" in app.readout
    app.open_path("/beans?eta=0.0001")
    for _ in range(8):
        text = app.press_keys("ArrowRight").readout.replace("−", "-")
        before, change, after = (
            float(re.search(rf"{name} ([-\d.e]+)", text)[1])
            for name in ("w before", "change", "w after")
        )
        assert after - before == pytest.approx(change, rel=0.02)


def test_every_bean_update_is_a_frame(open_scene):
    app = open_scene("/beans?step=5000")
    trace = DeltaRule().fit(*get_beans(100, seed=0)).trace_
    app.press_keys("ArrowRight").expect_player(update=5001, epoch=51)
    assert app.weights == pytest.approx(trace.steps(5001).after.values[0])
    app.press_keys("End").expect_player(update=10000, verdict="settled")
    assert is_line_colour(app.get_colours((0.5, 0.5 * app.weights[1]))[0])


def test_overflow_is_explained_and_the_suggestion_converges(open_app):
    app = open_app("/beans?eta=10&n=1000").press_keys("End")
    app.expect_player(verdict="diverged")
    app.expect_status("overshoots")
    assert not re.search("NaN|Infinity|undefined", app.player.inner_text())
    app.page.get_by_role("button", name="Lower η").click()
    app.expect_player(verdict="settled")


def test_changed_setting_keeps_the_plot_and_the_position(open_app):
    app = open_app().press_keys("ArrowRight", "ArrowRight")
    app.page.evaluate("""() => {
      window.blankFrameCount = 0;
      const checkFrame = () => {
        blankFrameCount += !document.querySelector(".lab-main .point");
        requestAnimationFrame(checkFrame);
      };
      checkFrame();
    }""")
    app.fill_input("Learning rate η", 0.5)
    app.expect_text("3.8")
    app.expect_player(epoch=2)
    assert app.weights == pytest.approx([0, 3.8, 6.6])
    app.page.get_by_text("中文").click()
    expect(app.player).to_have_attribute("lang", "zh")
    app.expect_player(epoch=2)
    app.press_keys("End").expect_status("第 6 轮收敛")
    app.fill_input("训练轮数", 25)
    app.expect_player(epoch=25)
    app.expect_query(eta="0.5", epochs="25", lang="zh", data="iris")
    assert app.page.evaluate("blankFrameCount") == 0


def test_stepping_sends_no_message_and_a_pause_requests_no_frame(create_app, server):
    app = create_app(server.url)
    sent_frames = []
    app.add_listener("websocket", lambda socket: socket.on("framesent", sent_frames.append))
    app.open_path("/beans")
    assert sent_frames
    sent_frames.clear()
    app.press_keys("ArrowRight").page.get_by_label("Position in the run").fill("300")
    app.expect_player(update=300)
    frame_request_count = app.page.evaluate("""async () => {
      let requestCount = 0;
      const frame = requestAnimationFrame.bind(window);
      window.requestAnimationFrame = () => requestCount++;
      for (let count = 0; count < 24; count++) await new Promise(frame);
      return requestCount;
    }""")
    assert (sent_frames, frame_request_count) == ([], 0)


def test_update_table_and_neuron_show_the_step(open_app):
    app = open_app("/?step=204&by=update")
    app.select_menu_item("The neuron")
    expect(app.page.locator(".lab-illustrations")).to_contain_text("z = 0.164")
    app.select_menu_item("Table of all updates")
    expect(app.page.get_by_test_id("stDataFrame").locator("table").first).to_contain_text("-8.656")
    app.expect_text("The dual form")


def test_comparison_and_sweeps_open_their_runs(open_app):
    app = open_app("/explore")
    verdict_codes = app.page.locator("tbody tr").evaluate_all(
        "rows => rows.map(row => row.dataset.verdict)"
    )
    assert verdict_codes == ["needs-more-epochs", "settled", "diverged"]
    app.select_option("Compare", "Learning rate sweep")
    app.expect_text("Open this run")
    app.page.locator(".lab-playback-controls input").fill("0")
    app.wait_for_render()
    assert app.weights == pytest.approx(DeltaRule(0.0001).fit(*get_beans(100, seed=0)).w_)
    app.page.mouse.click(*app.to_pixel(39, 0))
    app.expect_player(verdict="diverged")
    assert "/beans" in app.page.url
    app.expect_query(eta="10", epochs="1")
    app.open_path("/explore?data=iris&mode=seeds").press_keys("ArrowRight")
    updates = re.search(r"after (\d+) update", app.readout)[1]
    app.click_button("Open this run")
    app.wait_until_idle().press_keys("End").expect_status(f", after {updates} updates.")
