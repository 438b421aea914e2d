"""Labels and captions describe what is drawn, at every size and in every animation frame."""

import re
from collections import Counter
from itertools import product

import numpy as np
import pytest
from app_page import CANVAS_LOG_SCRIPT
from samples import build_scene, open_url

from perceptron_ui.lesson.facts import create_screen_run
from perceptron_ui.state.network_shape import get_unit_names
from perceptron_ui.state.notation import get_displayed_inputs

VIEWPORTS = [(1280, 720), (1024, 768), (1366, 768), (1920, 1080), (800, 600), (390, 844)]
# For each animation frame of a playback: the caption, and the boundary in the data's units.
RECORD_PLAYBACK = """async () => {
  const [player, samples] = [document.querySelector(".lab-player"), []];
  const { xaxis, yaxis } = player.querySelector(".lab-main .lab-figure")._fullLayout;
  const toData = ([x, y]) => [xaxis.p2c(x - xaxis._offset), yaxis.p2c(y - yaxis._offset)];
  player.querySelector(".lab-play").click();
  for (let idleFrames = 0; idleFrames < 40; idleFrames += player.dataset.playing === "false") {
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const { lines } = getCanvasLog(".lab-main .lab-frame-layer");
    const boundary = lines.find(({ width }) => width === 3);
    const isFinished = player.querySelector(".lab-status").dataset.finished === "true";
    const caption = player.querySelector("[data-metric=error_counts] b").textContent;
    const isMoving = player.querySelector(".lab-metrics").dataset.inTransition === "true";
    if (boundary) samples.push([caption, isMoving, isFinished, boundary.ends.map(toData)]);
  }
  return samples;
}"""


def compute_distance(point, ends):
    """Return the distance from `point` to the segment between `ends`, which may coincide."""
    start, direction = np.array(ends[0]), np.subtract(ends[1], ends[0])
    fraction = np.clip((point - start) @ direction / (direction @ direction or 1), 0, 1)
    return np.linalg.norm(start + fraction * direction - point)


def find_nearest(point, segments):
    return min(segments, key=lambda key: compute_distance(np.array(point), segments[key]))


def read_diagram(app):
    """Return the texts, and each layer's connections by (unit, source). The bias is the last."""
    log = app.page.evaluate("getCanvasLog('.lab-network-diagram canvas')")
    lines, layers = [line["ends"] for line in log["lines"]], []
    for left in sorted({start[0] for start, _ in lines}):
        members = [line for line in lines if line[0][0] == left]
        sources, units = (sorted({line[end][1] for line in members}) for end in (0, 1))
        layers.append({(units.index(b[1]), sources.index(a[1])): (a, b) for a, b in members})
    return log["texts"], layers


def parse_number(text):
    return pytest.approx(float(text.replace("−", "-")), rel=0.006)


def assert_labels_match(app, state, details):
    """Assert that each text belongs to its nearest element. Return the count of each kind."""
    (texts, layers), counts = read_diagram(app), Counter()
    unit_names = iter(get_unit_names(state))
    names = [get_displayed_inputs(state), *([next(unit_names) for _ in m] for m in details.before)]
    outputs = [details.inputs[:, 1:], *details.outputs]
    for label in texts:
        text, (x, y) = label["text"], label["centre"]
        message = f"{text!r} at {app.page.viewport_size}"
        if text.startswith(("gradient", "‖")):
            continue
        column = sum(x > layer[0, 0][0][0] for layer in layers)
        if column and x < layers[column - 1][0, 0][1][0]:
            unit, source = find_nearest((x, y), layers[column - 1])
            weights = np.roll(details.before[column - 1][unit], -1)
            assert weights[source] == parse_number(text), message
            counts["weight"] += 1
            continue
        end = 0 if column < len(layers) else 1  # of the connections that touch this column
        distances = {
            key[1 - end]: abs(line[end][1] - y) for key, line in layers[column - end].items()
        }
        row = min(distances, key=distances.get)
        if row == len(names[column]):
            assert text == "1", message
            continue
        *prefix, number = text.removeprefix(names[column][row]).split() or [None]
        if number:
            kind = prefix[0] if prefix else "output"
            tables = {
                "output": outputs[column],
                "δ": details.deltas[column - 1],
                "y": details.targets,
            }
            assert tables[kind][0, row] == parse_number(number), message
            counts[kind] += 1
    return counts


@pytest.mark.parametrize("present", [0, 1])
@pytest.mark.parametrize(
    "url",
    [
        "/lesson?screen=blame&answer=shown",
        "/network?data=mazur",
        "/network?data=moons&hidden=8_3&epochs=1&by=part",
        "/network?data=iris&all=1&hidden=0&epochs=1&by=part",
    ],
)
def test_each_diagram_label_is_nearest_to_its_own_element(open_app, url, present):
    app, state = open_app(f"{url}&present={present}", init_script=CANVAS_LOG_SCRIPT), open_url(url)
    state = create_screen_run(state) if state.page == "lesson" else state
    details = state.experiment.run().working(1)
    for viewport in VIEWPORTS:
        app.resize_viewport(*viewport)
        app.press_keys("Home")
        for _ in range(2 * len(details.deltas) + 1):  # forward pass, loss, backward pass
            app.page.get_by_label("Step forward").dispatch_event("click")
            app.wait_for_render()
            assert assert_labels_match(app, state, details)["output"] > 0


def test_lesson_labels_every_weight_and_delta_at_every_viewport(open_app):
    url = "/lesson?screen=blame&answer=shown&present=1"
    app, state = open_app(url, init_script=CANVAS_LOG_SCRIPT), create_screen_run(open_url(url))
    app.click_button("Step forward")
    for viewport in VIEWPORTS:
        app.resize_viewport(*viewport)
        counts = assert_labels_match(app, state, state.experiment.run().working(1))
        assert (counts["weight"], counts["δ"]) == (9, 3), viewport


@pytest.mark.parametrize(("query", "weight_count"), [("data=mazur", 12), ("data=circles", 17)])
def test_every_weight_and_bias_is_labelled(open_scene, query, weight_count):
    url = f"/network?{query}&by=part&epochs=1"
    app, state = open_scene(url, init_script=CANVAS_LOG_SCRIPT), open_url(url)
    app.press_keys("ArrowRight")
    assert (
        assert_labels_match(app, state, state.experiment.run().working(1))["weight"] == weight_count
    )


def test_line_label_stays_on_its_line(open_app):
    app = open_app(
        "/explore?data=beans&vary=w1&values=0.2_0.25_0.3_0.35&present=1&focus=plane",
        init_script=CANVAS_LOG_SCRIPT,
    )
    for viewport, key in product(VIEWPORTS, ("Home", "End")):
        app.resize_viewport(*viewport)
        log = app.press_keys(key).page.evaluate("getCanvasLog('.lab-main .lab-frame-layer')")
        lines = {line["colour"]: line["ends"] for line in log["lines"] if line["width"] >= 3.5}
        labels = [label for label in log["texts"] if label["colour"] in lines]
        assert len(labels) == 4
        for label in labels:
            distance = compute_distance(np.array(label["centre"]), lines[label["colour"]])
            assert distance < 12, (label, viewport)


@pytest.mark.parametrize("url", ["/?data=iris", "/?data=blobs&flip=0.1&epochs=12&by=update"])
def test_caption_count_matches_the_drawn_boundary(open_app, url):
    app = open_app(f"{url}&step=0", init_script=CANVAS_LOG_SCRIPT, allow_motion=True)
    data = open_url(url).data
    app.page.locator(".lab-menu select").select_option("4", force=True)
    checked_counts = set()
    for caption, is_moving, is_finished, (start, end) in app.page.evaluate(RECORD_PLAYBACK):
        match = re.fullmatch(r"(\d+) of \d+", caption)
        if not is_moving:
            (dx, dy), (x, y) = np.subtract(end, start), (data.X - start).T
            sides = (dx * y - dy * x) * data.y
            # The ends give no orientation, and a point on the boundary may count either way.
            ranges = [range(sum(z < -1e-6), sum(z < 1e-6) + 1) for z in (sides, -sides)]
            assert any(int(match[1]) in counts for counts in ranges), caption
            checked_counts.add(int(match[1]))
        else:
            assert not is_finished
    assert checked_counts


def test_png_caption_gives_the_pockets_equation(open_app):
    app = open_app("/?all=1&neg=virginica&pocket=1", init_script=CANVAS_LOG_SCRIPT).press_keys(
        "End"
    )
    app.page.evaluate(
        """() => { const { toDataURL } = HTMLCanvasElement.prototype;
        HTMLCanvasElement.prototype.toDataURL = function (...values) {
          document.body.append(Object.assign(this, { className: "exported", hidden: true }));
          return toDataURL.apply(this, values); }; }"""
    )
    app.download_file("PNG")
    text = app.page.evaluate("getCanvasLog('.exported:last-child').texts.at(-1).text")
    arrays = build_scene(open_url(app.url)).arrays
    numbers = re.findall(r"(?:− ?)?[\d.]+", text.replace(",", ""))
    numbers = [float(re.sub("− ?", "-", number)) for number in numbers]
    expected = [arrays["pocket_error_counts"][-1], *arrays["pocket_lines"][-1]]
    assert text.startswith("pocket")
    assert [number for number in numbers if number] == [value for value in expected if value]
