"""The standalone HTML page, in the iframe that the Share menu offers for a course page."""

import pytest
from app_page import (
    IDLE_DETECTOR_SCRIPT,
    LEGIBILITY_SCRIPT,
    PLAYER_SELECTOR,
    TIMEOUT_SECONDS,
    wait_until,
)
from playwright.sync_api import expect
from samples import open_url

from perceptron_ui.exports.page import build_standalone_page
from perceptron_ui.i18n.translator import Translator

FIND_OVERFLOWING = """() => [document.documentElement, ...document.querySelectorAll(".lab-details")]
  .filter((node) => node.scrollHeight > node.clientHeight || node.scrollWidth > node.clientWidth)
  .map((node) => node.className || "page")"""
GET_AXIS_RANGES = """() => {
  const { xaxis, yaxis } = document.querySelector(".lab-main .lab-figure").layout;
  return [...xaxis.range, ...yaxis.range];
}"""


def export_from_menu(app):
    translate = Translator(app.player.get_attribute("lang"))
    content = app.download_file(translate("export.html"))
    app.select_menu_item(translate("player.frame"))
    return content, app.page.locator(".lab-share-popover input").input_value()


def export_from_url(url):
    iframe_tag = '<iframe src="run.html" width=760 height=500></iframe>'
    return build_standalone_page(open_url(url)), iframe_tag


@pytest.fixture
def embed_pages(browser, tmp_path):
    """Return a function that opens a long page, offline, with an iframe per AppPage or URL."""
    contexts, problems = [], []

    def open_host_page(*sources, allow_motion=False):
        iframe_tags = []
        for source in sources:
            content, iframe_tag = (
                export_from_url(source) if isinstance(source, str) else export_from_menu(source)
            )
            assert len(content) < 2_200_000
            (tmp_path / iframe_tag.split('"')[1]).write_bytes(content)
            iframe_tags.append(iframe_tag)
        host_file = tmp_path / "course.html"
        header = "<!doctype html><meta charset=utf-8><body style='height: 9000px'>"
        host_file.write_text(header + "".join(iframe_tags), "utf-8")
        context = browser.new_context(
            offline=True,
            viewport={"width": 1600, "height": 700},
            reduced_motion="no-preference" if allow_motion else "reduce",
        )
        contexts.append(context)
        context.set_default_timeout(1000 * TIMEOUT_SECONDS)
        context.add_init_script(IDLE_DETECTOR_SCRIPT + LEGIBILITY_SCRIPT)
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error.stack))
        page.on(
            "request",
            lambda request: request.url.startswith("http") and problems.append(request.url),
        )
        page.goto(host_file.as_uri())
        frames = [iframe.content_frame() for iframe in page.query_selector_all("iframe")]
        for frame in frames:
            frame.wait_for_selector(".lab-main .nsewdrag", state="attached")
            assert frame.evaluate("[innerWidth, innerHeight]") == [760, 500]
        return frames

    yield open_host_page
    for context in contexts:
        context.close()
    assert problems == []


def get_position(frame):
    """Return the playback position and the active views of a Playwright page or frame."""
    player = frame.locator(PLAYER_SELECTOR)
    return (
        frame.locator(".lab-heading").inner_text(),
        [player.get_attribute(f"data-{name}") for name in ("weights", "playing")],
        frame.locator(".lab-playback-controls select").evaluate_all(
            "nodes => nodes.map((node) => node.value)"
        ),
        frame.locator(".lab-menu [aria-pressed=true]").all_text_contents(),
    )


def test_export_keeps_the_step_step_size_view_and_zoom(open_app, embed_pages):
    app = open_app()
    app.page.locator(".lab-playback-controls select").select_option("update")
    app.press_keys("Home", *["ArrowRight"] * 5).select_menu_item(Translator("en")("player.neuron"))
    initial_ranges = app.page.evaluate(GET_AXIS_RANGES)
    app.drag_mouse((4, 4), (6.5, 1))
    zoomed_ranges = app.page.evaluate(GET_AXIS_RANGES)
    assert zoomed_ranges != initial_ranges
    (frame,) = embed_pages(app, allow_motion=True)
    assert get_position(frame) == get_position(app.page)
    expect(frame.locator(PLAYER_SELECTOR)).to_have_attribute("data-update", "5")
    assert frame.evaluate(GET_AXIS_RANGES) == pytest.approx(zoomed_ranges)


@pytest.mark.parametrize(
    "url",
    [
        "/network?data=spirals&step=7777",  # the file holds fewer frames than the app
        "/?data=blobs&n=10000&flip=0.1&by=update&step=2000",
        "/explore?step=777",
        "/explore?mode=sweep&step=0",
        "/explore?mode=seeds&step=17",
    ],
)
def test_long_runs_comparisons_and_sweeps_keep_their_step(open_app, embed_pages, url):
    app = open_app(url)
    (frame,) = embed_pages(app, allow_motion=True)
    assert get_position(frame) == get_position(app.page)


def test_page_saved_at_the_start_autoplays(open_app, embed_pages):
    (frame,) = embed_pages(open_app().press_keys("Home"), allow_motion=True)
    expect(frame.locator(PLAYER_SELECTOR)).to_have_attribute("data-update", "10")


def test_page_saved_while_playing_autoplays(open_app, embed_pages):
    app = open_app("/beans?step=20")
    app.page.locator(".lab-menu select").select_option("0", force=True)  # a step a second
    app.press_keys(" ").expect_player(playing="true")
    (frame,) = embed_pages(app, allow_motion=True)
    assert frame.locator(PLAYER_SELECTOR).get_attribute("data-playing") == "true"


def assert_fits_frame(frame):
    frame.locator(".lab-heading").click()
    for key in ("Home", *["ArrowRight"] * 3, "End"):
        frame.page.keyboard.press(key)
        frame.evaluate("idleDetector.waitForFrames(5)")
        assert (
            frame.evaluate("findIllegibleText(false)") + frame.evaluate(FIND_OVERFLOWING) == []
        ), key
    assert frame.locator(".lab-outcome button, .lab-details button").count() == 0
    status = frame.locator(".lab-status").inner_text()
    assert "Click" not in status
    assert "点击" not in status


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize(
    "url",
    [
        "/?data=iris",
        "/?all=1",
        "/?rule=adaline",
        "/beans?data=beans",
        "/network?data=xor",
        "/network?data=spirals&by=part",
        "/explore?mode=race",
        "/explore?mode=sweep",
        "/explore?mode=seeds",
    ],
)
def test_layout_fits_the_frame_and_offers_no_server_action(open_scene, url, lang):
    url += f"&lang={lang}"
    assert len(build_standalone_page(open_url(url))) < 2_200_000
    assert_fits_frame(
        open_scene(url, viewport=(760, 500), init_script=LEGIBILITY_SCRIPT).page.main_frame
    )


def test_saved_file_fits_a_real_iframe(embed_pages):
    assert_fits_frame(*embed_pages("/network?data=xor&lang=zh"))


def test_host_page_gets_keys_until_an_iframe_is_clicked(open_app, embed_pages):
    frames = embed_pages(open_app("/?by=update&step=1&lang=zh"), "/beans?step=1")
    page = frames[0].page

    def get_updates():
        return [frame.locator(PLAYER_SELECTOR).get_attribute("data-update") for frame in frames]

    for key in (" ", "PageDown", "ArrowDown"):
        page.evaluate(
            "() => { window.scrolled = new Promise((resolve) => { onscrollend = resolve; }); }"
        )
        before = page.evaluate("scrollY")
        page.keyboard.press(key)
        assert page.evaluate("scrolled.then(() => scrollY)") > before
    page.keyboard.press("ArrowRight")
    page.evaluate("scrollTo(0, 0)")
    for frame, expected in zip(frames, (["3", "1"], ["3", "3"]), strict=True):
        frame.locator(".lab-heading").click()
        page.keyboard.press("PageDown")
        page.keyboard.press("ArrowRight")
        wait_until(get_updates, expected)
    assert page.evaluate("scrollY") == 0


def test_every_menu_item_works(open_app, embed_pages):
    (frame,) = embed_pages(open_app("/?epochs=2").press_keys("End"))
    assert frame.locator(".lab-outcome button").count() == 0  # the app suggests more epochs
    view_menu, share_menu = frame.locator(".lab-menu").all()
    assert frame.locator(".lab-toolbar > button").count() == 0
    *items, enlarge_item = view_menu.locator("> div > button").all()
    assert len(items) >= 3
    view_menu.locator("> button").click()
    enlarge_item.click()
    expect(frame.get_by_test_id("player")).to_have_attribute("data-focus", "curves")
    for item in items:
        view_menu.locator("> button").click()
        item.click()
        expect(item).to_have_attribute("aria-pressed", "true")
    submenu, png_item, video_item = share_menu.locator("> div button").all()  # there are only these
    with frame.page.expect_download() as download:
        for button in (share_menu.locator("> button"), submenu, png_item):
            button.click()
    assert download.value.path().read_bytes().startswith(b"\x89PNG")
    for button in (share_menu.locator("> button"), submenu, video_item):
        button.click()
    expect(frame.get_by_role("button", name="Record")).to_be_visible()


@pytest.mark.parametrize(
    "url", ["/beans?n=10000", "/network?data=spirals&n=10000", "/explore?data=spirals"]
)
def test_largest_datasets_fit_the_size_limit(url):
    assert len(build_standalone_page(open_url(url))) < 2_200_000
