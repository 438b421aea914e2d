"""A video of the run, decoded by the browser itself."""

import base64
import io
import json
import re
from typing import NamedTuple

import numpy as np
import pytest
from app_page import open_html_file, wait_until
from PIL import Image
from playwright.sync_api import expect

DECODE_VIDEO = """async (src) => {
  const video = document.createElement("video");
  const waitForEvent = (type) => new Promise((resolve, reject) => {
    video.addEventListener(type, resolve, { once: true });
    video.onerror = () => reject(new Error(video.error.message));
  });
  const getFrame = async (time) => {
    video.currentTime = time;
    await waitForEvent("seeked");
    const canvas = document.createElement("canvas");
    Object.assign(canvas, { width: video.videoWidth, height: video.videoHeight });
    canvas.getContext("2d").drawImage(video, 0, 0);
    return canvas.toDataURL().split(",")[1];
  };
  video.src = URL.createObjectURL(await (await fetch(src)).blob());
  await waitForEvent("loadeddata");
  const { duration } = video;
  const frames = [];
  for (const time of [0.01, 0.7, duration - 1, duration - 0.01]) frames.push(await getFrame(time));
  return [duration, frames];
}"""
NO_MP4_SCRIPT = """{
  const isSupported = MediaRecorder.isTypeSupported;
  MediaRecorder.isTypeSupported = (type) => !type.includes("mp4") && isSupported(type);
}"""
SIMULATE_STALL = """() => {
  const now = performance.now.bind(performance);
  performance.now = () => now() + 30_000;
}"""
SET_DOCUMENT_HIDDEN = """(value) => {
  Object.defineProperty(document, "hidden", { value, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


class Video(NamedTuple):
    name: str
    content: bytes
    seconds: float
    first_frames: list[Image.Image]  # two frames from the pause at each end
    last_frames: list[Image.Image]


def locate_dialog(app):
    return app.page.locator(".lab-video-dialog")


def start_recording(app):
    app.click_button("Record")
    wait_until(lambda: get_progress(app) > 0)


def get_progress(app):
    return locate_dialog(app).locator("progress").evaluate("bar => bar.value")


def record_video(app, trigger):
    with app.page.expect_download() as download:
        trigger()
    content = download.value.path().read_bytes()
    expect(locate_dialog(app)).to_have_count(0)
    data_url = "data:;base64," + base64.b64encode(content).decode()
    seconds, frames = app.page.evaluate(DECODE_VIDEO, data_url)
    frames = [Image.open(io.BytesIO(base64.b64decode(frame))).convert("RGB") for frame in frames]
    return Video(download.value.suggested_filename, content, seconds, frames[:2], frames[2:])


class StepSnapshot:
    """The current step's PNG, with the pixel positions of its boundary and its readout."""

    def __init__(self, app):
        self.png = Image.open(io.BytesIO(app.download_file("PNG")))
        bias, *weights = json.loads(app.player.get_attribute("data-line"))
        axis = app.page.evaluate("document.querySelector('.lab-figure').layout.xaxis.range")
        xs = axis[0] + np.ptp(axis) * np.array([0.3, 0.45, 0.6])
        ys = bias + weights[0] * xs if len(weights) == 1 else -(bias + weights[0] * xs) / weights[1]
        origin = app.export_origin
        self.line = np.array(app.to_pixels(zip(xs, ys, strict=True))) - origin
        readout_box = app.page.locator(".lab-details").bounding_box()
        left, top = [readout_box["x"], readout_box["y"]] - origin
        self.readout_box = np.array(
            [left, top, left + readout_box["width"], top + readout_box["height"]]
        )

    def get_scale(self, frame):
        return 3 * frame.width / self.png.width

    def has_line(self, frame):
        pixels = (self.get_scale(frame) * self.line).astype(int).tolist()
        return all(max(frame.getpixel(tuple(pixel))) < 110 for pixel in pixels)

    def correlate_readout(self, frame):
        def get_thumbnail(image):
            thumbnail = image.convert("L").resize(
                (175, 100), box=(*self.get_scale(image) * self.readout_box,)
            )
            return np.ravel(thumbnail)

        return np.corrcoef(get_thumbnail(frame), get_thumbnail(self.png))[0, 1]


def assert_first_and_last_frames(video, first, last):
    for frames, expected, other in [
        (video.first_frames, first, last),
        (video.last_frames, last, first),
    ]:
        for frame in frames:
            assert (expected.has_line(frame), other.has_line(frame)) == (True, False)
            assert expected.correlate_readout(frame) > max(0.9, other.correlate_readout(frame))
            assert frame.width >= 1280
            assert frame.width % 2 == frame.height % 2 == 0


def test_long_run_on_a_slow_cpu_is_an_mp4_of_at_most_30_seconds(open_scene):
    app = open_scene("/beans?by=sample", allow_motion=True)
    first, last = StepSnapshot(app.press_keys("Home")), StepSnapshot(app.press_keys("End"))
    app.press_keys("Home", "ArrowRight").select_menu_item("Video…")
    devtools = app.open_devtools()
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": 4})
    video = record_video(app, lambda: app.click_button("Record"))
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": 1})
    assert re.fullmatch(r"perceptron-lab-\w{6}\.mp4", video.name)
    assert video.content[4:8] == b"ftyp"
    assert b"avc1" in video.content[:1000]
    assert 20 < video.seconds <= 30
    assert_first_and_last_frames(video, first, last)
    app.expect_player(update=1, playing="false")


def test_selected_range_is_a_webm_without_mp4_support_offline(open_app, browser, tmp_path):
    file = tmp_path / "run.html"
    file.write_bytes(open_app("/beans?by=epoch&eta=0.005").download_file("Web page"))
    with open_html_file(browser, file, init_script=NO_MP4_SCRIPT) as app:
        snapshots = []
        for slider_value in ("1", "9"):
            app.page.locator(".lab-playback-controls input").fill(slider_value)
            snapshots.append((StepSnapshot(app), app.page.locator(".lab-heading").inner_text()))
        app.press_keys("End").select_menu_item("Video…")
        for name, slider_value, (_, heading) in zip(
            ("First step", "Last step"), "19", snapshots, strict=True
        ):
            app.page.get_by_role("slider", name=name).fill(slider_value)
            expect(locate_dialog(app).locator("label", has_text=name)).to_contain_text(heading)
        video = record_video(app, lambda: app.click_button("Record"))
        assert re.fullmatch(r"perceptron-lab-\w{6}\.webm", video.name)
        assert video.content[:4] == b"\x1a\x45\xdf\xa3"
        assert 5 < video.seconds < 10
        assert_first_and_last_frames(video, *(step for step, _ in snapshots))


def test_double_click_keys_and_a_hidden_tab_do_not_affect_the_recording(open_scene):
    app, downloads = open_scene(), []
    app.add_listener("download", lambda download: downloads.append(download))
    weights = app.press_keys("ArrowRight").weights
    app.select_menu_item("Video…").page.get_by_role("slider", name="Last step").fill("2")
    expect(locate_dialog(app)).to_contain_text("about 5 seconds")

    def record_with_interruptions():
        locate_dialog(app).get_by_role("button", name="Record").dblclick()
        wait_until(lambda: get_progress(app) > 0)
        app.press_keys("Enter", "End", " ", "PageDown")
        app.page.evaluate(SET_DOCUMENT_HIDDEN, True)
        app.wait_for_render()
        before = get_progress(app)
        app.page.wait_for_timeout(
            3000
        )  # the time for which the tab is hidden, which must not be recorded
        assert get_progress(app) == before
        app.page.evaluate(SET_DOCUMENT_HIDDEN, False)

    assert 4.5 < record_video(app, record_with_interruptions).seconds < 7
    assert (len(downloads), app.weights) == (1, weights)


@pytest.mark.parametrize("path", ["/", "/network", "/explore", "/explore?mode=sweep"])
def test_cancel_and_escape_save_nothing_and_restore_the_position(open_app, path):
    app, downloads = open_app(path, viewport=(390, 844)), []
    app.add_listener("download", lambda download: downloads.append(download))
    heading = app.press_keys("ArrowRight").page.locator(".lab-heading").inner_text()
    for cancel in (lambda: app.click_button("Cancel"), lambda: app.press_keys("Escape")):
        start_recording(app.select_menu_item("Video…"))
        expect(locate_dialog(app)).to_be_in_viewport(ratio=1)
        cancel()
        expect(locate_dialog(app)).to_have_count(0)
        expect(app.page.locator(".lab-heading")).to_have_text(heading)
    assert downloads == []


def test_new_scene_stops_the_recording_with_a_message(open_app):
    app = open_app()
    app.fill_input("Epochs", 3)
    start_recording(app.wait_until_idle().select_menu_item("Video…"))
    app.go_back()
    expect(locate_dialog(app)).to_contain_text("The run has changed")
    expect(locate_dialog(app).get_by_role("button", name="Record")).to_be_enabled()


def test_long_stall_fails_the_recording(open_scene):
    app = open_scene()
    start_recording(app.select_menu_item("Video…"))
    app.page.evaluate(SIMULATE_STALL)
    expect(locate_dialog(app)).to_contain_text("The recording failed")
    expect(locate_dialog(app).get_by_role("button", name="Record")).to_be_enabled()


def test_video_item_requires_media_recorder(open_app):
    app = open_app()
    expect(app.page.locator(".lab-menu", has_text="Video…")).to_have_count(1)
    app.add_init_script("delete window.MediaRecorder")
    expect(app.open_path("/").page.locator(".lab-menu", has_text="PNG")).not_to_contain_text(
        "Video"
    )
