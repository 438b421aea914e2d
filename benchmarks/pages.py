"""The pages in Chromium, against the plain app."""

import os
import re
import statistics
import time
from functools import partial
from itertools import count, islice

import psutil

from tests.harness import APP_COMMAND, ROOT, launch_chromium, serve_app

from .report import format_duration, print_row, report_speedup, report_time_ratio, time_interleaved

POINTS_SELECTOR = ".scatterlayer .point"
# From the key press to the frame after the one in which the new rate appears.
TIME_CHANGE_SCRIPT = """(text) => { window.elapsedMs = new Promise((resolve) => {
  addEventListener("keydown", ({ timeStamp }) => {
    const poll = () => {
      const isShown = document.querySelector(".lab-details, .gtitle")?.textContent.includes(text);
      requestAnimationFrame(isShown ? () => resolve(performance.now() - timeStamp) : poll);
    };
    poll();
  }, { once: true, capture: true });
}); }"""
COUNT_FRAMES_SCRIPT = """async (seconds) => {
  const original = CanvasRenderingContext2D.prototype.clearRect;
  const canvas = document.querySelector(".lab-main .lab-frame-layer");
  let frameCount = 0;
  CanvasRenderingContext2D.prototype.clearRect = function (...box) {
    frameCount += this.canvas === canvas;
    original.apply(this, box);
  };
  const startedAt = performance.now();
  await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
  CanvasRenderingContext2D.prototype.clearRect = original;
  return (1000 * frameCount) / (performance.now() - startedAt);
}"""


def open_page(browser, url, ready_selector=POINTS_SELECTOR, **options):
    page = browser.new_page(viewport={"width": 1280, "height": 720}, **options)
    page.set_default_timeout(120_000)
    page.goto(url)
    page.wait_for_function("(selector) => document.querySelector(selector)", arg=ready_selector)
    return page


def wait_for_idle_cpu():
    """Wait up to 10 s, so that one app's background work is not timed as the other's."""
    for _ in range(20):
        if psutil.cpu_percent(0.5) < 10:
            return


def time_setting_change(page, rate):
    wait_for_idle_cpu()
    field = page.get_by_label("Learning rate η", exact=True)
    field.fill(str(rate))
    page.evaluate(TIME_CHANGE_SCRIPT, f" {rate} ×")
    field.press("Enter")
    return page.evaluate("elapsedMs") / 1000


def report_setting_changes(browser, app_url, plain_url):
    rates, slowest = (round(0.031 + 0.001 * index, 3) for index in count()), 0  # none is cached
    for label, path, query, target in (
        ("iris, 1,001 frames on both sides", "/", "data=iris&frames=steps", 4),
        ("iris, against only 11 frames", "/", "data=iris&frames=epochs", None),
        ("beans, 10,001 frames", "/beans", "data=beans&frames=steps", 40),
    ):
        urls = (app_url + path, f"{plain_url}/?{query}")
        pages = [open_page(browser, url, reduced_motion="reduce") for url in urls]
        pages[0].keyboard.press("End")
        samples = [
            [time_setting_change(page, rate) for page in pages] for rate in islice(rates, 15)
        ]
        seconds, plain_seconds = map(statistics.median, zip(*samples, strict=True))
        report_speedup(f"Setting change to picture, {label}", seconds, plain_seconds, target)
        slowest = max(slowest, seconds)
        for page in pages:
            page.close()
    label = "Setting change to picture, slowest of these"
    print_row(label, format_duration(slowest), target="aim: 100 ms", met=slowest <= 0.1)


def report_network_changes(browser, app_url):
    """Compare the default runs of the network page and the perceptron page."""
    pages = [
        open_page(browser, app_url + path, reduced_motion="reduce")
        for path in ("/network?data=xor", "/")
    ]
    for page in pages:
        page.keyboard.press("End")
    pages[0].get_by_label("calculation of ŷ").click()
    rates = (round(0.501 + 0.001 * index, 3) for index in range(15))
    samples = [[time_setting_change(page, rate) for page in pages] for rate in rates]
    label = "Setting change to picture, the network's opening run against iris"
    report_time_ratio(label, *map(statistics.median, zip(*samples, strict=True)), 3)
    for page in pages:
        page.close()
    page, started_at = open_page(browser, app_url + "/network?data=xor"), time.perf_counter()
    solved_epoch = re.search(r"epoch (\d+)", page.locator(".lab-status strong").text_content())[1]
    page.wait_for_function(f"document.querySelector('.lab-player').dataset.epoch >= {solved_epoch}")
    seconds = time.perf_counter() - started_at
    print_row(
        "Playback until the network has solved XOR",
        f"{seconds:.0f} s",
        target="20 s",
        met=seconds <= 20,
    )
    page.close()


def report_first_frames(browser, app_url, plain_url):
    visits = [lambda url=url: open_page(browser, url).close() for url in (app_url, plain_url)]
    time_interleaved(*visits, seconds=0)  # warms both servers
    label = "First picture, new browser, against one still chart"
    report_time_ratio(label, *time_interleaved(*visits, seconds=25), 1.1)


def report_playback(browser, app_url):
    for label, path, throttle in (
        ("iris", "/", 1),
        ("beans", "/beans", 1),
        ("5,000 points, 10% wrong labels", "/?data=blobs&n=5000&flip=0.1&by=update", 1),
        ("a network of two layers of eight", "/network?data=spirals", 1),
        ("digits, 64 hidden units", "/digits?hidden=64", 1),
        ("digits, the multiclass perceptron", "/digits?rule=multiclass", 1),
        ("iris, CPU slowed 4x", "/?by=sample", 4),
        ("beans, CPU slowed 4x", "/beans", 4),
    ):
        page = open_page(browser, app_url + path, ":is(.lab-side, .lab-images + *) .nsewdrag")
        if path != "/":  # to the middle, where every frame is another step
            scrubber = page.get_by_label("Position in the run")
            scrubber.fill(str(int(scrubber.get_attribute("max")) // 8))
            page.get_by_label("Play", exact=True).click()
        page.wait_for_timeout(1000)
        devtools = page.context.new_cdp_session(page)
        devtools.send("Emulation.setCPUThrottlingRate", {"rate": throttle})
        rate = page.evaluate(COUNT_FRAMES_SCRIPT, 4)
        print_row(f"Playback, {label}", f"{rate:.1f} frames/s", target="60", met=rate >= 59)
        if throttle == 1 and path == "/beans":
            page.keyboard.press("ArrowRight")
            page.wait_for_timeout(600)
            idle = page.evaluate(COUNT_FRAMES_SCRIPT, 1)
            print_row("Paused", f"{idle:.0f} frames/s", target="0", met=idle == 0)
        page.close()


def report_downloads_and_navigation(browser, app_url):
    """Time each click until its result, including Playwright's overhead."""
    page = open_page(browser, app_url + "/beans", reduced_motion="reduce")

    def download_file(name):
        page.get_by_role("button", name="Share").click()
        page.locator(".lab-submenu", has_text=name).locator("> button").click()
        with page.expect_download() as download_info:
            page.get_by_role("button", name=name).click()
        download_info.value.path()

    for name in ("PNG", "Every update, as CSV", "Web page", "Python script"):
        page.wait_for_timeout(1500)  # Chromium drops downloads that come in a long burst
        (seconds,) = time_interleaved(partial(download_file, name), seconds=0)
        print_row(f"Download on the beans page: {name}", format_duration(seconds))

    def switch_page(name, expected_text):
        page.get_by_role("link", name=name, exact=True).click()
        page.wait_for_function(
            "(text) => document.querySelector('.lab-player')?.textContent.includes(text)",
            arg=expected_text,
        )

    page_texts = {
        "Perceptron": "Converged in epoch",
        "Explore": "Outcome",
        "Lesson": "Each dot",
        "Regression": "least squares reaches",
    }
    times = time_interleaved(
        *(partial(switch_page, *page_text) for page_text in page_texts.items()), seconds=4
    )
    for name, seconds in zip(page_texts, times, strict=True):
        print_row(f"Switching to the page {name}", format_duration(seconds))
    page.close()


def run_benchmarks():
    command = [*APP_COMMAND[:-1], str(ROOT / "benchmarks/plain_app.py")]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    # Started in the project's directory, the plain app gets the same server settings as ours.
    with (
        serve_app() as app,
        serve_app(command, cwd=ROOT, env=environment) as plain_app,
        launch_chromium() as browser,
    ):
        report_playback(browser, app.url)
        report_setting_changes(browser, app.url, plain_app.url)
        report_network_changes(browser, app.url)
        report_first_frames(browser, app.url, plain_app.url)
        report_downloads_and_navigation(browser, app.url)
