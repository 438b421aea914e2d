"""The page object through which the browser tests drive the app, and the tabs that it runs in."""

import io
import json
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import numpy as np
from PIL import Image
from playwright.sync_api import TimeoutError as PlaywrightTimeoutError
from playwright.sync_api import expect

TIMEOUT_SECONDS = 60  # generous for a loaded machine: only a failing test waits this long
POLL_INTERVAL_MS = 50
expect.set_options(timeout=1000 * TIMEOUT_SECONDS)

SCRIPT_DIRECTORY = Path(__file__).parent / "browser"
IDLE_DETECTOR_SCRIPT = (SCRIPT_DIRECTORY / "idle_detector.js").read_text("utf-8")
LEGIBILITY_SCRIPT = (SCRIPT_DIRECTORY / "legibility.js").read_text("utf-8")
CANVAS_LOG_SCRIPT = (SCRIPT_DIRECTORY / "canvas_log.js").read_text("utf-8")

PLAYER_SELECTOR = "[data-testid=player][data-epoch]"
TABLE_INPUT_SELECTOR = "[data-testid=stFileUploader] input[type=file]"
# Converts data coordinates to viewport pixels, from Plotly's plot area and axis ranges.
TO_PIXEL = """([x, y]) => {
  const plot = document.querySelector(".lab-main .lab-figure");
  const box = plot.querySelector(".nsewdrag").getBoundingClientRect();
  const [[left, right], [bottom, top]] = [plot.layout.xaxis.range, plot.layout.yaxis.range];
  return [box.left + (box.width * (x - left)) / (right - left),
          box.top + (box.height * (top - y)) / (top - bottom)];
}"""
GET_MIN_FONT_SIZE = """() => {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const elements = [...document.querySelectorAll("input:not([type=range])")];
  while (walker.nextNode()) {
    if (walker.currentNode.data.trim()) elements.push(walker.currentNode.parentElement);
  }
  const sizes = elements.filter((node) => node.checkVisibility() &&
    !node.closest(".lab-visually-hidden, math, #js-plotly-tester"))
    .map((node) => parseFloat(getComputedStyle(node).fontSize));
  if (!sizes.length) throw new Error("The page has no visible text.");
  return Math.min(...sizes);
}"""
# innerText omits hidden elements, but not the screen reader's live region, which is only clipped.
GET_VISIBLE_TEXT = """() => {
  const liveRegion = document.querySelector(".lab-visually-hidden")?.innerText ?? "";
  return document.body.innerText.replace(liveRegion, "").replace(/\\s+/g, " ");
}"""


def wait_until(get_value, expected=True):
    """Poll `get_value()` until it equals `expected`. Fail after TIMEOUT_SECONDS."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while (actual := get_value()) != expected and time.monotonic() < deadline:
        time.sleep(POLL_INTERVAL_MS / 1000)
    assert actual == expected, f"actual   {actual}\nexpected {expected}"


class TabPool:
    """Reuses tabs between tests.

    A tab's renderer caches the compiled code of Streamlit and Plotly, so a page loads there in a
    third of the CPU time that it takes in a new tab, even one of the same context.
    """

    def __init__(self, browser):
        self.browser, self._idle_pages = browser, []

    def acquire_tab(self):
        return self._idle_pages.pop() if self._idle_pages else self.browser.new_context().new_page()

    def release_tab(self, page):
        """Clear everything that a test can leave in `page` and its context, except the caches."""
        context = page.context
        for other_page in context.pages:
            if other_page != page:
                other_page.close()
        page.unroute_all(behavior="ignoreErrors")
        page.evaluate("localStorage.clear(); sessionStorage.clear()")
        page.goto("about:blank")
        page.mouse.move(0, 0)
        context.clear_cookies()
        context.clear_permissions()
        devtools = context.new_cdp_session(page)
        devtools.send("Page.resetNavigationHistory")
        devtools.detach()
        self._idle_pages.append(page)


class AppPage:
    """The app in the Playwright `page`. It records script errors and requests to other hosts."""

    def __init__(
        self,
        page,
        base_url,
        viewport=(1280, 720),
        allow_motion=False,
        color_scheme="light",
        init_script="",
    ):
        self.page, self.base_url, self.player = page, base_url, page.locator(PLAYER_SELECTOR)
        self.errors, self.external_requests, self._cleanup = [], [], ExitStack()
        page.set_default_timeout(1000 * TIMEOUT_SECONDS)
        page.set_viewport_size(dict(zip(("width", "height"), viewport, strict=True)))
        reduced_motion = "no-preference" if allow_motion else "reduce"
        page.emulate_media(reduced_motion=reduced_motion, color_scheme=color_scheme)
        self.add_init_script(IDLE_DETECTOR_SCRIPT + init_script)
        self.add_listener("pageerror", lambda error: self.errors.append(error.stack))
        self.add_listener("request", self._record_external_request)

    def add_init_script(self, script):
        self._cleanup.enter_context(self.page.add_init_script(script))

    def add_listener(self, event, listener):
        self.page.on(event, listener)
        self._cleanup.callback(self.page.remove_listener, event, listener)

    def open_devtools(self):
        devtools = self.page.context.new_cdp_session(self.page)
        self._cleanup.callback(devtools.detach)
        return devtools

    def detach(self):
        """Remove the init scripts, listeners and DevTools sessions, so the tab can be reused."""
        self._cleanup.close()

    def _record_external_request(self, request):
        url = urlsplit(request.url)
        if url.scheme.startswith("http") and url.netloc != urlsplit(self.base_url).netloc:
            self.external_requests.append(request.url)

    def open_path(self, path):
        self.page.goto(self.base_url + path)
        return self.wait_until_idle()

    def wait_until_idle(self):
        """Wait until the host has handled every action, and the result is rendered."""
        self.page.evaluate("idleDetector.waitUntilIdle()")
        return self

    def wait_for_lesson_views(self):
        """Wait until the lesson's precomputed views have been downloaded."""
        self.page.wait_for_function(
            """performance.getEntries().some(({ name }) => name.includes("/lab-lesson/"))"""
        )
        return self

    def wait_for_render(self):
        """Wait for the player, which renders one figure in each animation frame."""
        self.page.evaluate("idleDetector.waitForFrames(5)")

    def wait_for_expanders(self):
        self.page.wait_for_function(
            """[...document.querySelectorAll("details")].every((d) => !d.getAnimations().length)"""
        )

    def wait_until_disconnected(self):
        root = self.page.get_by_test_id("stApp")
        expect(root).not_to_have_attribute("data-test-connection-state", "CONNECTED")

    def resize_viewport(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})
        self.wait_for_render()

    def press_keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.wait_for_render()
        return self

    def click_button(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        self.wait_for_render()

    def click_link(self, name):
        self.page.get_by_role("link", name=name).click()
        return self.wait_until_idle()

    def go_back(self):
        self.page.go_back()
        return self.wait_until_idle()

    def select_menu_item(self, name):
        """Select `name` from the View menu or the Share menu, whichever has it."""
        menu = self.page.locator(".lab-menu", has_text=name)
        menu.locator("> button").click()
        if (submenu := menu.locator(".lab-submenu", has_text=name)).count():
            submenu.locator("> button").click()
        menu.get_by_role("button", name=name).click()
        self.wait_for_render()
        return self

    def toggle_expander(self, name):
        self.page.locator("summary", has_text=name).click()

    def fill_input(self, label, value):
        # Streamlit keeps a replaced widget in the DOM, hidden, until its script run ends.
        field = self.page.get_by_label(label, exact=True).filter(visible=True)
        field.fill(str(value))
        field.press("Enter")
        field.blur()

    def select_option(self, label, option):
        combobox = self.page.get_by_role("combobox", name=label)
        # Scrolling closes an open list, so finish any expander animation and scroll first.
        combobox.wait_for()
        self.wait_for_expanders()
        combobox.evaluate("node => node.scrollIntoView({block: 'center'})")
        self.wait_for_render()
        combobox.click()
        self.page.get_by_role("option", name=option, exact=True).click()

    def type_in_first_cell(self, text):
        grid = self.page.get_by_test_id("stDataFrame")
        grid.locator("td").first.wait_for(state="attached")
        self.wait_for_expanders()
        grid.dblclick(position={"x": 150, "y": 50})
        self.page.locator(".gdg-input").fill(text)
        self.press_keys("Enter")

    def drag_mouse(self, start, end):
        """Drag from `start` to `end`, both in data coordinates."""
        self.page.mouse.move(*self.to_pixel(*start))
        self.page.mouse.down()
        self.page.mouse.move(*self.to_pixel(*end), steps=5)
        self.page.mouse.up()
        self.wait_for_render()

    def upload_file(self, content, name="table.csv"):
        file = {"name": name, "mimeType": "text/csv", "buffer": content}
        self.page.locator(TABLE_INPUT_SELECTOR).set_input_files(file)

    def upload_and_wait(self, content, name):
        """An upload is a separate HTTP request, which `wait_until_idle` does not observe."""
        self.upload_file(content, name)
        self.expect_text(name + ":")
        self.wait_until_idle()

    def download_file(self, name):
        """Return the bytes that the menu item or button `name` downloads."""
        with self.page.expect_download() as download:
            if self.page.locator(".lab-menu", has_text=name).count():
                self.select_menu_item(name)
            else:
                self.page.get_by_role("button", name=name).click()
        return download.value.path().read_bytes()

    def expect_text(self, text):
        """Wait until `text` is visible. The verdict, for example, is hidden at frame 0."""
        has_text = f"(text) => ({GET_VISIBLE_TEXT})().includes(text)"
        try:
            self.page.wait_for_function(has_text, arg=text, polling=POLL_INTERVAL_MS)
        except PlaywrightTimeoutError:
            visible_text = self.page.evaluate(GET_VISIBLE_TEXT)
            raise AssertionError(f"{text!r} is not in the visible text {visible_text!r}") from None
        self.wait_for_render()

    def expect_status(self, text):
        """Wait until `text` is visible in the status line under the plot."""
        expect(self.page.locator(".lab-status")).to_contain_text(text, use_inner_text=True)

    def expect_metrics(self, **texts):
        """Wait until the large figures, named as the scene's arrays, show these texts."""
        for name, text in texts.items():
            expect(self.page.locator(f"[data-metric={name}] b")).to_have_text(text)

    def expect_menu_item(self, name):
        """Wait until the View menu or the Share menu, open or closed, has the item `name`."""
        expect(self.page.locator(".lab-menu", has_text=name)).to_have_count(1)
        self.wait_for_render()

    def expect_player(self, **attributes):
        """Wait until the player's `data-*` attributes have these values."""
        for name, value in attributes.items():
            expect(self.player).to_have_attribute(f"data-{name}", str(value))
        self.wait_for_render()

    def expect_query(self, **params):
        """Wait until the URL has these query parameters. None means that one is absent."""
        wait_until(lambda: {name: self.query.get(name) for name in params}, params)

    @property
    def url(self):
        return self.page.evaluate("location.href")

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.url).query))

    @property
    def weights(self):
        return json.loads(self.player.get_attribute("data-weights"))

    @property
    def readout(self):
        return " ".join(self.page.locator(".lab-details").inner_text().split())

    @property
    def export_origin(self):
        """The viewport pixel at the top left corner of an exported picture, which has a margin."""
        box = self.player.bounding_box()
        return np.array([box["x"], box["y"]]) - 12

    def to_pixel(self, x, y):
        return self.page.evaluate(TO_PIXEL, [x, y])

    def to_pixels(self, points):
        return self.page.evaluate(f"(points) => points.map({TO_PIXEL})", [*map(list, points)])

    def get_colours(self, *points):
        """Return the RGB colour on screen at each of `points`, in data coordinates."""
        screenshot = np.array(Image.open(io.BytesIO(self.page.screenshot())).convert("RGB"))
        return [screenshot[int(y), int(x)].astype(int) for x, y in self.to_pixels(points)]

    def measure_viewport_fraction(self, selector=".lab-main .nsewdrag"):
        box, viewport = self.page.locator(selector).bounding_box(), self.page.viewport_size
        return box["width"] * box["height"] / (viewport["width"] * viewport["height"])


@contextmanager
def open_html_file(browser, path, **options):
    """Yield an AppPage on the saved page at `path`, offline, and assert that it had no errors."""
    with browser.new_context(offline=True) as context:
        app = AppPage(context.new_page(), path.as_uri(), **options)
        app.page.goto(app.base_url)
        app.page.wait_for_selector(".lab-main .nsewdrag", state="attached")
        yield app
    assert (app.errors, app.external_requests) == ([], [])
