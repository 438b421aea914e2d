"""The static site and the Streamlit app, against each other and Playground, in Chromium."""

import statistics
import tempfile
import time
from itertools import count, islice

from tests.harness import build_site, launch_chromium, serve_app, serve_directory

from . import playground
from .pages import open_page, time_setting_change, wait_for_idle_cpu
from .playground import report_against_playground
from .report import format_duration, print_row, report_time_ratio, time_interleaved

READY_SELECTOR = "[data-python=ready]"
SLIDER_SELECTOR = "[data-setting=eta]"
SHARED_LINK = "/?data=and&eta=0.5"  # which is not precomputed
# Resolves to the time after the first frame's paint, and the bytes transferred until then.
FIRST_FRAME_SCRIPT = f"""window.firstFrame = new Promise((resolve) => {{
  const isDrawn = () => document.querySelector(
    ".lab-main .lab-frame-layer[width], {playground.READY_SELECTOR}");
  const poll = () => (isDrawn() ? setTimeout(report) : requestAnimationFrame(poll));
  const report = () => resolve([performance.now() / 1000,
    performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)]);
  requestAnimationFrame(poll);
}})"""
# From a move by one stop, at the start of a frame like a pointer's, to its picture's paint.
# Playground draws within the event.
NEXT_VALUE_SCRIPT = """async (slider) => {
  const getScene = () => document.querySelector(".lab-player")?.dataset.scene;
  const previousScene = getScene();
  await new Promise(requestAnimationFrame);
  const startedAt = performance.now();
  slider.stepDown();
  slider.dispatchEvent(new Event("input"));
  while (previousScene && getScene() === previousScene) await new Promise(requestAnimationFrame);
  await new Promise((resolve) => setTimeout(resolve));
  const seconds = (performance.now() - startedAt) / 1000;
  slider.dispatchEvent(new Event("change"));
  return seconds;
}"""
# The slider moves by one stop in each frame. A picture counts if it is that stop's.
DRAG_SCRIPT = """async (slider) => {
  const frame = () => new Promise(requestAnimationFrame);
  slider.focus();
  const startedAt = await frame();
  let [moves, pictures] = [0, 0];
  for (; moves < 240; moves++) {
    slider.value = 8 + Math.abs((moves % 32) - 16);
    slider.dispatchEvent(new Event("input"));
    const rate = slider.ariaValueText;
    await frame();
    pictures += document.querySelector(".lab-details")?.textContent.includes(` ${rate} ×`) ?? 1;
  }
  return [pictures / moves, (1000 * pictures) / (performance.now() - startedAt)];
}"""


def measure_first_frame(browser, url, megabits=None):
    """Return the seconds and bytes until the first frame, with an empty browser cache."""
    wait_for_idle_cpu()
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        page = context.new_page()
        if megabits:
            speed = {"downloadThroughput": megabits * 125_000, "uploadThroughput": -1}
            devtools = context.new_cdp_session(page)
            devtools.send(
                "Network.emulateNetworkConditions", speed | {"offline": False, "latency": 0}
            )
        page.add_init_script(FIRST_FRAME_SCRIPT)
        page.goto(url, wait_until="commit")
        return page.evaluate("firstFrame")


def report_first_frames(browser, site, app, playground_url):
    urls = [site, site + SHARED_LINK, app, *filter(None, [playground_url])]
    samples = [[measure_first_frame(browser, url) for url in urls] for _ in range(6)][1:]
    (site_seconds, site_size), (link_seconds, _), (app_seconds, app_size), *other = (
        map(statistics.median, zip(*side, strict=True)) for side in zip(*samples, strict=True)
    )
    other_seconds, other_size = other[0] if other else (None, None)
    report_against_playground("First picture, new browser", site_seconds, other_seconds, 1)
    report_against_playground("The same for a shared link", link_seconds, other_seconds, 8)
    report_time_ratio("First picture, against the app", site_seconds, app_seconds, 0.2)
    other_text = f"{other_size / 1e6:.2f} MB" if other else ""
    label = "The same for the Streamlit app"
    for name, size, max_size in (("Bytes before it", site_size, 0.8), (label, app_size, 1.2)):
        is_met = size <= max_size * 1e6
        print_row(name, f"{size / 1e6:.2f} MB", other_text, target=f"{max_size} MB", met=is_met)
    site_seconds, app_seconds = (
        measure_first_frame(browser, url, megabits=2)[0] for url in (site, app)
    )
    print_row("First picture at 2 Mbit/s", f"{site_seconds:.1f} s")
    print_row(label, f"{app_seconds:.1f} s", target="11.5 s", met=app_seconds <= 11.5)
    started_at = time.perf_counter()
    open_page(browser, site, READY_SELECTOR).close()
    print_row(
        "Until Python is ready, new browser", format_duration(time.perf_counter() - started_at)
    )


def open_sliders(browser, site, app, path, playground_url):
    """Return the slider of the site and of the app, at the end of the run, then Playground's."""
    pages = [open_page(browser, site + path, READY_SELECTOR, reduced_motion="reduce")]
    pages += [open_page(browser, app + path, reduced_motion="reduce")]
    for page in pages:
        page.keyboard.press("End")
    sliders = [page.locator(SLIDER_SELECTOR) for page in pages]
    if playground_url:
        page = open_page(browser, playground_url, playground.READY_SELECTOR)
        sliders.append(page.locator(playground.SLIDER_SELECTOR))
    return sliders


def time_next_value(slider):
    """The slider has had the focus while the CPU was idle, so a host may have prefetched."""
    slider.focus()
    wait_for_idle_cpu()
    return slider.evaluate(NEXT_VALUE_SCRIPT)


def report_next_values(label, sliders, target):
    samples = [list(map(time_next_value, sliders)) for _ in range(5)]
    site_seconds, app_seconds, *other = map(statistics.median, zip(*samples, strict=True))
    for host, seconds in (("site", site_seconds), ("app", app_seconds)):
        report_against_playground(f"{label}, {host}", seconds, other[0] if other else None, target)


def report_drags(label, sliders):
    results = []
    for slider in sliders:
        wait_for_idle_cpu()
        results.append(slider.evaluate(DRAG_SCRIPT))
    texts = [f"{fraction:.0%}; {rate:.1f}" for fraction, rate in results]
    for host, (fraction, rate), text in zip(("site", "app"), results, texts, strict=False):
        print_row(
            f"Dragging the rate on {label}, {host}: values shown in the next frame; per second",
            text,
            *texts[2:],
            target="100%; 60",
            met=fraction == 1 and rate >= 59,
        )


def report_setting_changes(browser, site, app, playground_url):
    rates = (round(0.031 + 0.001 * index, 3) for index in count())
    for label, path in (("iris", "/"), ("beans", "/beans")):
        sliders = open_sliders(browser, site, app, path, playground_url)
        samples = [
            [time_setting_change(slider.page, rate) for slider in sliders[:2]]
            for rate in islice(rates, 5)
        ]
        medians = map(statistics.median, zip(*samples, strict=True))
        report_time_ratio(f"Typed setting to picture, {label}, site against app", *medians, 0.5)
        report_drags(label, sliders)
        report_next_values(f"A slider's next value to its picture, {label}", sliders, 0.5)
        for slider in sliders:
            slider.page.close()
    spirals_url = playground_url and playground_url + playground.SPIRALS_PATH
    sliders = open_sliders(browser, site, app, "/network?data=spirals", spirals_url)
    report_next_values("A changed rate to the new run's first frame, spirals", sliders, 2)
    for slider in sliders:
        slider.page.close()


def report_compute_times(browser, site):
    page = open_page(browser, site, READY_SELECTOR, reduced_motion="reduce")

    def navigate_to(url):
        page.evaluate("(url) => history.pushState(null, '', url)", url)
        page.evaluate("dispatchEvent(new Event('popstate'))")
        page.wait_for_function(f"document.querySelector('{READY_SELECTOR}')")

    for url in (
        "?data=penguins",
        "network/?data=spirals",
        "explore/?mode=sweep",
        "explore/?data=penguins&mode=seeds",
        "?data=blobs&n=10000&flip=0.1",
        "practice/?student=7",
    ):
        seconds, _ = time_interleaved(
            lambda url=url: navigate_to(url), lambda: navigate_to("lesson/"), seconds=0
        )
        print_row(f"Working out `{url}`", format_duration(seconds))
    page.close()


def run_benchmarks():
    with tempfile.TemporaryDirectory() as output_directory:
        build_site(output_directory)
        with (
            serve_directory(output_directory) as site,
            serve_app() as app,
            playground.serve_playground() as playground_url,
            launch_chromium() as browser,
        ):
            report_first_frames(browser, site.url, app.url, playground_url)
            report_setting_changes(browser, site.url, app.url, playground_url)
            report_compute_times(browser, site.url)
