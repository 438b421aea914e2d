"""The Digits page in a browser: the pad in each host, the pictures, and the layouts."""

import io

import numpy as np
import pytest
from app_page import GET_MIN_FONT_SIZE, open_html_file, wait_until
from browser.test_browser_site import WITHOUT_SERVICE_WORKER, site, site_root  # noqa: F401
from digit_strokes import STROKES
from PIL import Image
from playwright.sync_api import expect
from samples import build_scene, open_url

# Returns each canvas's opacities, with the sign that its colour stands for.
READ_PICTURES = """(canvases) => canvases.map((canvas) => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return Array.from({ length: data.length / 4 }, (_, index) =>
    (data[4 * index + 3] / 255) * (data[4 * index] > data[4 * index + 2] ? 1 : -1));
})"""
FIND_OVERFLOWS = """() => [...document.querySelectorAll(".lab-images > div")].flatMap((section) => {
  const box = section.getBoundingClientRect();
  const isOutside = ({ left, right, top, bottom, width }) => width &&
    Math.max(box.left - left, right - box.right, box.top - top, bottom - box.bottom) > 2;
  const nodes = [...section.querySelectorAll("canvas, span, b, table, button")];
  return nodes.filter((node) => isOutside(node.getBoundingClientRect())).map((n) => n.outerHTML);
})"""


def get_pad(app):
    return app.page.get_by_test_id("digit-pad")


def list_pixels(app, stroke, scale=0.8, offset=0.1):
    box = get_pad(app).bounding_box()
    fractions = offset + scale * np.array(stroke) / 100
    return (fractions * box["width"] + (box["x"], box["y"])).tolist()


def press_along(app, stroke, **geometry):
    first, *others = list_pixels(app, stroke, **geometry)
    app.page.mouse.move(*first)
    app.page.mouse.down()
    for pixel in others:
        app.page.mouse.move(*pixel)


def expect_prediction(app, digit):
    expect(get_pad(app)).to_have_attribute("aria-busy", "false")
    expect(get_pad(app)).to_have_attribute("data-prediction", str(digit))


def read_pictures(app, selector):
    return np.array(app.page.locator(f"{selector} canvas").evaluate_all(READ_PICTURES))


def test_the_pad_reads_during_the_stroke_with_the_weights_at_the_playhead(open_app):
    app = open_app("/digits").press_keys("End")
    press_along(app, STROKES[3][0], scale=0.3, offset=0.65)  # small, in a corner
    expect_prediction(app, 3)
    app.page.mouse.up()
    trained_scores = app.page.locator(".lab-scores").inner_text()
    app.press_keys("Home")
    wait_until(lambda: app.page.locator(".lab-scores").inner_text() != trained_scores)
    app.press_keys("End")
    wait_until(app.page.locator(".lab-scores").inner_text, trained_scores)

    app.select_option("Model", "Perceptron: two digits")  # the drawing stays
    expect(app.page.locator(".lab-scores > div")).to_have_count(2)
    app.wait_until_idle().click_button("Go to the end")
    expect_prediction(app, 3)
    app.click_button("Clear")
    expect_prediction(app, "")

    app.select_option("Model", "Network")
    app.wait_until_idle().click_button("Go to the end")
    get_pad(app).focus()
    app.press_keys(*["Shift+ArrowDown"] * 5)
    expect_prediction(app, 1)
    app.expect_player(epoch=20)


def test_a_finger_draws_without_scrolling_the_page(open_app):
    app = open_app("/digits?step=900", viewport=(390, 720), context_options={"has_touch": True})
    devtools, box = app.open_devtools(), get_pad(app).bounding_box()
    for index, (x, y) in enumerate(list_pixels(app, STROKES[0][0])):
        event = {"type": "touchMove" if index else "touchStart", "touchPoints": [{"x": x, "y": y}]}
        devtools.send("Input.dispatchTouchEvent", event)
    expect_prediction(app, 0)
    assert get_pad(app).bounding_box() == box


def test_the_pad_reports_a_failed_query_and_recovers(open_app):
    app = open_app("/digits?step=900")
    app.page.route("**/lab-query/*", lambda route: route.abort())
    press_along(app, STROKES[1][0])
    app.expect_text("No answer from Python")
    expect(get_pad(app)).to_have_attribute("data-prediction", "")
    app.page.unroute("**/lab-query/*")
    expect_prediction(app, 1)


def test_the_static_site_reads_a_drawing_that_precedes_python(create_app, site):  # noqa: F811
    app, routes = create_app(site, context_options=WITHOUT_SERVICE_WORKER), []
    app.page.context.route("**/pyodide.asm.wasm.bin", lambda route: routes.append(route))
    app.page.goto(f"{site}/digits/")
    get_pad(app).wait_for()
    app.press_keys("End")
    press_along(app, STROKES[6][0])
    app.expect_text("Waiting for Python")
    wait_until(lambda: app.wait_for_render() or len(routes), 1)
    routes.pop().continue_()
    expect_prediction(app, 6)


def test_the_pictures_show_the_update_and_the_votes(open_scene):
    url = "/digits?rule=perceptron"
    app, scene = open_scene(url).press_keys(*["ArrowRight"] * 2), build_scene(open_url(url))
    before, image, after = read_pictures(app, ".lab-weight-update")
    weights = scene.arrays["weights"][1:3, 1:] / scene.arrays["colour_limits"][2]
    assert np.array([before, after]) == pytest.approx(weights.clip(-1, 1), abs=0.01)
    assert abs(image) * 16 == pytest.approx(
        np.diff(scene.arrays["weights"][1:3, 1:].T)[:, 0], abs=0.1
    )

    is_wrong = scene.arrays["predictions"][2] != scene.arrays["image_labels"]
    cells = app.page.get_by_test_id("confusion-matrix").locator("td").all_inner_texts()
    assert [int(cell or 0) for cell in cells] == scene.arrays["confusion"][2].tolist()
    app.expect_text(f"Test mistakes: {is_wrong.sum()} of 71")
    app.page.get_by_test_id("mistakes").get_by_role("button").first.click()
    app.expect_text("Pixel votes")
    votes = weights[1] * scene.arrays["images"][is_wrong.argmax()]
    assert read_pictures(app, ".lab-picture-grid")[0] == pytest.approx(
        votes / abs(votes).max(), abs=0.01
    )
    app.press_keys("Escape").expect_text("Weights: orange for 8")


@pytest.mark.parametrize(
    ("query", "viewport"),
    [
        ("hidden=64&epochs=2&present=1", (1024, 768)),
        ("rule=multiclass&present=1&lang=zh", (1280, 720)),
        ("rule=multiclass&eta=0.001", (360, 720)),
    ],
)
def test_pictures_and_labels_stay_in_their_sections(open_app, query, viewport):
    app = open_app(f"/digits?{query}", viewport=viewport).press_keys(*["ArrowRight"] * 3)
    assert app.page.evaluate(FIND_OVERFLOWS) == []
    app.page.get_by_test_id("mistakes").get_by_role("button").first.click()
    app.wait_for_render()
    assert app.page.evaluate(FIND_OVERFLOWS) == []
    if "present" in query:
        assert app.page.evaluate(GET_MIN_FONT_SIZE) >= 18


def test_exports_hold_the_pictures_and_a_saved_page_explains_the_missing_pad(
    open_app, browser, tmp_path
):
    app = open_app("/digits?rule=perceptron&by=update&step=40")
    pixels = np.array(Image.open(io.BytesIO(app.download_file("PNG"))).convert("RGB"), dtype=int)
    top_left = pixels[: len(pixels) // 2, : pixels.shape[1] // 2]
    assert np.mean(top_left[..., 2] > top_left[..., 0] + 30) > 0.03  # the blue of "w before"
    (path := tmp_path / "digits.html").write_bytes(app.download_file("Web page"))
    with open_html_file(browser, path) as saved:
        saved.expect_text("no Python to read a drawing")
        expect(get_pad(saved)).to_have_count(0)
        assert (
            read_pictures(saved, ".lab-weight-update") == read_pictures(app, ".lab-weight-update")
        ).all()


def test_the_gallerys_pages_hold_every_mistake_after_a_resize(open_scene):
    app = open_scene("/digits?rule=multiclass&epochs=1").press_keys("End")
    app.resize_viewport(800, 600)
    gallery, titles = app.page.get_by_test_id("mistakes"), []
    page_button = gallery.get_by_title("Next page")
    for _ in range(int(page_button.inner_text().split("/")[1].split()[0])):
        assert app.page.evaluate(FIND_OVERFLOWS) == []
        titles += gallery.locator(".lab-tile").evaluate_all("tiles => tiles.map((t) => t.title)")
        page_button.click()
        app.wait_for_render()
    app.expect_text(f"Test mistakes: {len(set(titles))} of 359")
