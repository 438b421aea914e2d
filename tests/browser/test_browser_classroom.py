"""Projector mode, accessibility, leaks and packaging."""

import subprocess
import sys
import zipfile

import psutil
import pytest
from app_page import GET_MIN_FONT_SIZE, wait_until
from harness import ROOT, serve_app
from playwright.sync_api import expect

FIND_OVERFLOWING = """(selectors) => selectors
  .map((selector) => document.querySelector(selector))
  .filter((node) => node.scrollHeight > node.clientHeight + 1 ||
    node.scrollWidth > node.clientWidth + 1)
  .map((node) => node.className)"""


def assert_fits_viewport(app):
    verdict = app.page.locator(".lab-status").bounding_box()
    assert verdict["y"] + verdict["height"] <= app.page.viewport_size["height"]
    assert (
        app.page.evaluate(FIND_OVERFLOWING, [".lab-details", ".lab-side", ".st-key-controls"]) == []
    )


@pytest.mark.parametrize("path", ["/", "/beans", "/?rule=adaline", "/explore", "/?all=1"])
def test_page_fits_the_viewport(open_app, path):
    app = open_app(path).press_keys("End")
    assert_fits_viewport(app)
    assert app.measure_viewport_fraction() >= 0.28


def test_only_notices_stay_visible_while_the_controls_scroll(open_app):
    def open_and_scroll(path):
        app = open_app(path)
        app.toggle_expander("More settings")
        app.wait_until_idle().wait_for_expanders()
        app.page.get_by_role("button", name="Back to the classic run").scroll_into_view_if_needed()
        return app.page

    expect(open_and_scroll("/explore?eta=banana").get_by_role("alert")).to_be_in_viewport()
    assert open_and_scroll("/explore").get_by_text("Compare", exact=True).bounding_box()["y"] < 0


@pytest.mark.parametrize("size", [(1280, 720), (1024, 768), (1920, 1080)])
@pytest.mark.parametrize("path", ["/?present=1", "/beans?present=1&lang=zh"])
def test_projector_mode_fits_the_viewport_with_large_text(open_app, path, size):
    app = open_app(path, viewport=size).press_keys("PageDown")
    app.expect_player(epoch=1)
    assert_fits_viewport(app)
    assert app.measure_viewport_fraction(".lab-main .lab-figure") >= 0.40
    assert app.page.evaluate(GET_MIN_FONT_SIZE) >= 18
    assert app.page.locator(".st-key-controls input:not([type=range]):visible").count() == 2
    assert app.page.locator(".st-key-controls [role=combobox]:visible").count() == 2  # data, pin
    assert app.page.locator(".st-key-controls [data-setting]:visible").count() == 2


def test_present_and_exit_toggle_projector_mode(open_app):
    app = open_app().press_keys("ArrowRight")
    app.click_button("Present")
    app.expect_query(present="1")
    assert app.page.evaluate("document.fullscreenElement !== null")
    navigation = app.wait_until_idle().page.get_by_role("link", name="Regression")
    expect(navigation).to_be_hidden()
    app.click_button("Exit")
    app.expect_query(present=None)
    expect(navigation).to_be_visible()
    wait_until(lambda: app.page.evaluate("document.fullscreenElement === null"))
    app.wait_until_idle().expect_player(epoch=1)  # the new view has kept the playback position


def test_language_defaults_to_the_browser_locale(open_app):
    app = open_app(context_options={"locale": "zh-CN"})
    app.expect_text("学习率")
    expect(app.page.locator(".lab-main .xtitle")).to_have_text("花萼长度（厘米）")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_no_serious_violation(create_app, server, theme):
    axe = (ROOT / "node_modules/axe-core/axe.min.js").read_text("utf-8")
    app, failures = create_app(server.url, color_scheme=theme, init_script=axe), []
    for path in (
        "/",
        "/?data=drawn",
        "/network",
        "/explore",
        "/practice",
        "/beans?lang=zh",
        "/lesson?screen=code&answer=a",
        "/lesson?screen=and",
        "/lesson?screen=pencil",
    ):
        violations = (
            app.open_path(path).press_keys("ArrowRight").page.evaluate("axe.run()")["violations"]
        )
        failures += [
            (path, violation["id"], violation["nodes"][0]["html"])
            for violation in violations
            if violation["impact"] in ("serious", "critical")
        ]
    assert failures == []


def test_controls_are_keyboard_accessible_and_steps_are_announced(open_app):
    app = open_app().press_keys("ArrowRight")
    expect(app.page.locator(".lab-visually-hidden")).to_contain_text("Epoch 1, update 2")
    app.page.get_by_label("Learning rate η", exact=True).click()
    app.press_keys("Home").expect_player(epoch=1)  # a focused text input consumes the key
    app.page.get_by_label("Step forward").focus()
    app.press_keys("Tab", "Space").expect_player(
        epoch=10, playing="false"
    )  # so does "Go to the end"
    assert app.page.evaluate("getComputedStyle(document.activeElement).outlineWidth") == "3px"


def test_page_switches_leak_no_event_listeners(open_app):
    app = open_app("/?data=blobs&n=2000", allow_motion=True, context_options={})
    devtools = app.open_devtools()
    warnings = []
    app.add_listener(
        "console", lambda message: "Too many active WebGL" in message.text and warnings.append(1)
    )

    def switch_pages(round_count):
        for _ in range(round_count):
            for name, verdict in (("Regression", "settled"), ("Perceptron", "converged")):
                app.page.get_by_role("link", name=name).click()
                app.expect_player(verdict=verdict)
                app.page.get_by_label("Step forward").click(click_count=3)
                app.press_keys("Space")
        app.press_keys("End").wait_until_idle()
        devtools.send("HeapProfiler.collectGarbage")
        return devtools.send("Memory.getDOMCounters")["jsEventListeners"]

    initial_count = switch_pages(2)
    assert switch_pages(10) < initial_count + 10  # fewer than one a round
    assert warnings == []


def test_server_listens_on_loopback_only(server):
    sockets = psutil.Process(server.pid).net_connections()
    assert {socket.laddr.ip for socket in sockets if socket.status == "LISTEN"} == {"127.0.0.1"}


def test_installed_wheel_serves_every_page_under_a_base_path(open_app, tmp_path):
    subprocess.run([sys.executable, "-m", "build", "--wheel", "-o", tmp_path, ROOT], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    top_level_names = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert {name for name in top_level_names if ".dist-info" not in name} == {
        "perceptron_core",
        "perceptron_ui",
    }
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    subprocess.run([tmp_path / "env/bin/pip", "install", "-q", "--no-compile", wheel], check=True)
    with serve_app([tmp_path / "env/bin/perceptron-lab"], base="class/room") as installed_server:
        test_server_listens_on_loopback_only(installed_server)
        app = open_app("/", base_url=installed_server.url)
        app.expect_player(verdict="converged")
        for path, text in (
            ("/beans", "Converged: the mean squared error"),
            ("/explore", "Outcome"),
            ("/network", "Solved"),
            ("/practice", "Student number"),
            ("/lesson", "A guess"),
        ):
            app.open_path(path).press_keys("End").expect_text(text)
        app.open_path("/explore?data=iris").click_button("as listed")
        wait_until(lambda: app.url.startswith(f"{installed_server.url}/?data=iris"))
