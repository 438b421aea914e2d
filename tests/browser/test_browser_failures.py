"""The messages that a user sees when the network or the server fails."""

import os
import sys

import pytest
from harness import ROOT, serve_app
from playwright.sync_api import expect

SMALL_CSV = b"a,b,kind\n1,2,x\n2,3,x\n5,6,y\n6,8,y\n"
UPLOAD_PATTERN = "**/_stcore/upload_file/**"
# Divides each timer's delay by `window.timerSpeedup`, to shorten Streamlit's reconnection backoff.
FAST_TIMERS_SCRIPT = """{
  const { setTimeout } = window;
  window.setTimeout = (callback, delay, ...args) =>
    setTimeout(callback, delay / (window.timerSpeedup ?? 1), ...args);
}"""
# The app, with a bug at 7 epochs and too little memory for 8.
FAULTY_APP_SCRIPT = """
from perceptron_ui.hosts.streamlit import cli
from perceptron_ui.views.page_spec import PageSpec

def build_scene(page, state, progress, original=PageSpec.build_scene):
    if error := {7: ValueError("private detail"), 8: MemoryError()}.get(state.settings.epochs):
        raise error
    return original(page, state, progress)

PageSpec.build_scene = build_scene
cli.main()
"""
# The app, in which reading a file starts a child process that holds 300 MB for a minute.
LARGE_WORKER_SCRIPT = """
import subprocess, sys
from perceptron_ui.hosts.streamlit import cli
from perceptron_ui.hosts.tab import Tab

def apply_action(tab, action, apply=Tab.apply):
    if action[:2] == ("table", "file"):
        script = "import time; data = b'x' * 300_000_000; time.sleep(60)"
        subprocess.run([sys.executable, "-c", script])
    apply(tab, action)

Tab.apply = apply_action
cli.main()
"""


def test_playback_keys_work_throughout_an_outage(open_app, proxy):
    app = open_app("/?lang=zh", base_url=proxy.url, init_script=FAST_TIMERS_SCRIPT)
    app.page.evaluate("window.timerSpeedup = 20")
    proxy.disconnect()
    app.wait_until_disconnected()
    notice = app.page.get_by_text("无法连接服务器")
    expect(notice).to_be_in_viewport()
    for _ in range(8):  # Streamlit would open its dialog after six failed health checks
        app.page.wait_for_event("requestfailed", lambda request: "health" in request.url)
    app.press_keys("PageDown").expect_player(epoch=1)
    expect(app.page.get_by_role("dialog")).to_have_count(0)
    app.page.evaluate("window.timerSpeedup = 1")
    proxy.restore()
    expect(notice).to_be_hidden()


@pytest.mark.parametrize(
    ("respond", "expected"),
    [
        (lambda route: route.abort(), "small.csv: The upload was interrupted"),
        (lambda route: route.fulfill(status=408), "small.csv: The upload was interrupted"),
        (lambda route: route.fulfill(status=413), "did not accept the upload (HTTP status 413)"),
    ],
    ids=["aborted", "timeout", "refused-by-a-proxy"],
)
def test_failed_upload_shows_a_message_and_can_be_retried(open_app, respond, expected):
    app = open_app("/?data=table")
    app.page.route(UPLOAD_PATTERN, respond)
    for _ in range(2):
        with app.page.expect_request(UPLOAD_PATTERN):
            app.upload_file(SMALL_CSV, "small.csv")
        expect(app.page.get_by_role("alert")).to_contain_text(expected)
    expect(app.page.get_by_role("alert")).to_be_in_viewport()
    app.page.unroute(UPLOAD_PATTERN)
    app.upload_file(SMALL_CSV, "small.csv")
    app.expect_text("4 of 4 rows")
    expect(app.page.get_by_role("alert")).to_have_count(0)


def test_reader_over_the_memory_limit_is_killed_with_a_message(open_app):
    environment = os.environ | {"PERCEPTRON_LAB_MEGABYTES": "400"}
    with serve_app(
        [sys.executable, "-c", LARGE_WORKER_SCRIPT], cwd=ROOT, env=environment
    ) as server:
        app = open_app("/?data=table", base_url=server.url)
        with app.page.expect_response(UPLOAD_PATTERN) as upload:
            app.upload_file(SMALL_CSV, "small.csv")
        assert upload.value.ok
        app.expect_text("small.csv: The server has no room")


def test_failed_download_shows_a_message(open_app):
    app = open_app()
    app.page.route("**/lab-files/**", lambda route: route.abort())
    app.select_menu_item("Every update, as CSV")
    expect(app.page.get_by_role("alert")).to_contain_text("The download failed")


def test_exception_shows_a_message_and_logs_its_traceback(open_app):
    with serve_app(
        [sys.executable, "-c", FAULTY_APP_SCRIPT], cwd=ROOT, allow_errors=True
    ) as server:
        app = open_app(base_url=server.url)
        error = app.page.get_by_test_id("stException")
        for epochs, expected in (7, "Something went wrong"), (8, "too little memory"):
            app.fill_input("Epochs", epochs)
            expect(error).to_contain_text(expected)
            expect(error).to_be_in_viewport()
            assert not any(text in app.page.content() for text in ("Traceback", "private detail"))
        app.fill_input("Epochs", 9)
        app.wait_until_idle().press_keys("End").expect_player(epoch=9)
        expect(error).to_have_count(0)
        assert "private detail" in server.log.read_text()
