"""The plot: zooming, touch, PNG export, and rendering without WebGL."""

import io

import numpy as np
import pytest
from app_page import wait_until
from PIL import Image
from samples import open_url

NO_WEBGL_SCRIPT = """{
  const getContext = HTMLCanvasElement.prototype.getContext;
  HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
    return kind === "2d" ? getContext.call(this, kind, ...rest) : null;
  };
}"""
GET_AXIS_RANGES = """[...document.querySelectorAll(".lab-figure")].map(({ layout }) =>
  [layout.xaxis, layout.yaxis, layout.yaxis2].flatMap((axis) => axis?.range ?? []))"""
RECORD_EXPORT_CAPTION = """() => {
  const original = CanvasRenderingContext2D.prototype.fillText;
  CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
    if (!this.canvas.isConnected) window.exportCaption = text;
    original.call(this, text, ...rest);
  };
}"""


def double_click_panel(app, panel):
    box = panel.bounding_box()
    app.page.mouse.dblclick(box["x"] + box["width"] / 2, box["y"] + box["height"] / 3, delay=30)
    app.wait_for_render()


@pytest.mark.parametrize(
    ("path", "dataset"),
    [("/", "Palmer penguins"), ("/beans?focus=plane", "Penguin flipper and mass")],
)
def test_double_click_resets_to_the_current_datasets_axes(open_app, path, dataset):
    app = open_app(path)
    initial_ranges = app.page.evaluate(GET_AXIS_RANGES)
    app.select_option("Dataset", dataset)
    ranges = app.wait_until_idle().page.evaluate(GET_AXIS_RANGES)
    assert ranges[0] != initial_ranges[0]
    for _ in ranges:  # each chart in turn is the large one
        double_click_panel(app, app.page.locator(".lab-main .lab-panel"))
        app.press_keys("f").wait_until_idle()
    assert app.page.evaluate(GET_AXIS_RANGES) == ranges
    app.drag_mouse(*np.quantile(np.reshape(ranges[0], (2, 2)), [0.3, 0.7], axis=1).tolist())
    wait_until(lambda: app.page.evaluate(GET_AXIS_RANGES) != ranges)
    double_click_panel(app, app.page.locator(".lab-main .lab-panel"))
    wait_until(lambda: app.page.evaluate(GET_AXIS_RANGES), ranges)


def test_double_click_resets_immediately_after_a_zoom(open_scene):
    app = open_scene(context_options={})
    ranges, mouse, clock = app.page.evaluate(GET_AXIS_RANGES), app.page.mouse, app.page.clock
    clock.set_fixed_time(100)
    app.drag_mouse((4, 4), (6.5, 1))
    wait_until(lambda: app.page.evaluate(GET_AXIS_RANGES) != ranges)
    mouse.move(*app.to_pixel(5, 2))
    clock.set_fixed_time(100.48)  # Plotly resets its click count after 0.5 s
    mouse.down()
    clock.set_fixed_time(100.52)
    mouse.up()
    mouse.down(click_count=2)
    mouse.up(click_count=2)
    wait_until(lambda: app.page.evaluate(GET_AXIS_RANGES), ranges)


def test_many_points_render_without_webgl(open_scene):
    path = "/?data=blobs&n=1200"
    app, data = open_scene(path, init_script=NO_WEBGL_SCRIPT).press_keys("End"), open_url(path).data

    def assert_class_colours(colours, labels):
        """Assert that over 90% are their class's blue or orange, and not the background tint."""
        blueness = np.array([blue - red for red, _, blue in colours])
        assert len(labels) >= 20
        assert np.mean(blueness * -labels > 80) > 0.9

    def assert_screen_and_png():
        left, right, bottom, top = app.page.evaluate(GET_AXIS_RANGES)[0]
        rows = np.flatnonzero((([left, bottom] < data.X) & ([right, top] > data.X)).all(axis=1))[
            :60
        ]
        points, labels = data.X[rows].tolist(), data.y[rows]
        assert_class_colours(app.get_colours(*points), labels)
        png = np.array(Image.open(io.BytesIO(app.download_file("PNG"))).convert("RGB"), dtype=int)
        pixels = 3 * (np.array(app.to_pixels(points)) - app.export_origin)
        assert_class_colours([png[y, x] for x, y in pixels.astype(int)], labels)

    assert_screen_and_png()
    before = app.to_pixel(0, 0)
    app.drag_mouse(*np.quantile(data.X, [0.3, 0.9], axis=0).tolist())
    wait_until(lambda: app.to_pixel(0, 0) != before)
    app.wait_for_render()
    assert_screen_and_png()


def test_png_caption_uses_the_axis_units(open_app):
    app = open_app("/beans?data=table-line")
    rows = "".join(f"{x},{3 * x + 500}\n" for x in range(200, 260))
    app.upload_and_wait(f"length,mass\n{rows}".encode(), "line.csv")
    assert app.press_keys("End").weights[1] > 50  # for standardised inputs
    app.page.evaluate(RECORD_EXPORT_CAPTION)
    app.download_file("PNG")
    assert app.page.evaluate("exportCaption").endswith("mass = 500 + 3 × length")


@pytest.mark.parametrize(
    ("path", "view"), [("/", None), ("/", "The neuron"), ("/network", None), ("/explore", None)]
)
def test_png_includes_the_side_panel(open_app, path, view):
    app = open_app(path, context_options={"device_scale_factor": 3}).press_keys("ArrowRight")
    if view:
        app.select_menu_item(view)
    png = Image.open(io.BytesIO(app.download_file("PNG"))).convert("L")
    screenshot = Image.open(io.BytesIO(app.page.screenshot())).convert("L")
    origin_x, origin_y = app.export_origin

    def get_thumbnail(image, left, top, box):
        edges = 3 * np.array([left, top, left + box["width"], top + box["height"]])
        return np.ravel(image.crop(edges.round().tolist()).resize((40, 20)))

    elements = app.page.locator(":is(.lab-side > :not(.lab-toolbar), .lab-metrics):visible").all()
    assert len(elements) >= 3
    for box in (element.bounding_box() for element in elements):
        on_screen = get_thumbnail(screenshot, box["x"], box["y"], box)
        in_png = get_thumbnail(png, box["x"] - origin_x, box["y"] - origin_y, box)
        assert np.corrcoef(on_screen, in_png)[0, 1] > 0.7


def test_pinch_adds_no_point(open_app):
    app = open_app("/?data=drawn", viewport=(390, 844), context_options={"has_touch": True})
    devtools = app.open_devtools()
    app.page.locator(".lab-editor-surface").scroll_into_view_if_needed()

    def dispatch_touch(event_type, *points):
        pixels = enumerate(app.to_pixel(*point) for point in points)
        touch_points = [{"id": index, "x": x, "y": y} for index, (x, y) in pixels]
        devtools.send("Input.dispatchTouchEvent", {"type": event_type, "touchPoints": touch_points})

    dispatch_touch("touchStart", (-1, 0))
    dispatch_touch("touchStart", (-1, 0), (1, 0))
    dispatch_touch("touchMove", (-2, 0), (2, 0))
    dispatch_touch("touchEnd")
    assert "points" not in app.wait_until_idle().query
    app.page.touchscreen.tap(*app.to_pixel(0, 2))
    wait_until(lambda: app.query.get("points", "").count("_"), 2)
