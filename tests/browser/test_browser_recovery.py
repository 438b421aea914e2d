"""No input or download is lost in an outage, over a restart, or under load."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from app_page import TABLE_INPUT_SELECTOR, wait_until
from browser.latency_proxy import LatencyProxy
from harness import find_free_port, serve_app
from playwright.sync_api import expect
from samples import open_url
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect


def compute_final_weights(url):
    return open_url(url).experiment.run().epoch_weights.values[-1].tolist()


def assert_trained_on(app, point_count):
    wait_until(lambda: app.query["points"].count("~") + 1, point_count)
    assert app.wait_until_idle().press_keys("End").weights == pytest.approx(
        compute_final_weights(app.url)
    )


def test_points_drawn_during_an_outage_or_restart_are_trained_on(open_app):
    port = find_free_port()
    with LatencyProxy(port) as proxy:
        with serve_app(port=port):
            app = open_app("/beans?data=drawn-beans&points=0.2_0.3", base_url=proxy.url)
            app.fill_input("Epochs", 7)
            app.wait_until_idle()
            proxy.disconnect()
            app.wait_until_disconnected()
            for point in [(0.5, 0.9), (0.7, 0.4)]:
                app.page.mouse.click(*app.to_pixel(*point))
            proxy.restore()
            assert_trained_on(app, 3)
        app.wait_until_disconnected()
        app.page.mouse.click(*app.to_pixel(0.9, 1.1))
        with serve_app(port=port):
            assert_trained_on(app, 4)
            app.expect_query(epochs="7")
            app.fill_input("Epochs", 8)
            app.expect_query(epochs="8")
            assert_trained_on(app, 4)


def test_restart_keeps_the_current_page_and_history(open_app):
    port = find_free_port()
    with serve_app(port=port) as first_server:
        app = open_app("/?eta=0.3", base_url=first_server.url).click_link("Regression")
        app.fill_input("Epochs", 9)
        url = app.wait_until_idle().press_keys("End").url
    app.wait_until_disconnected()
    with serve_app(port=port):
        app.wait_until_idle().expect_player(epoch=9, verdict="settled")
        assert app.url == url
        app.go_back().go_back().expect_query(data="iris", eta="0.3")


def test_undo_restores_the_drawing_that_a_dataset_replaced(open_app):
    app = open_app("/?data=drawn&points=1_2_-1~3_4_1")
    app.select_option("Dataset", "Ten flowers")
    app.wait_until_idle().toggle_expander("Data options")
    app.click_button("Edit these points")
    app.expect_query(data="drawn")
    assert_trained_on(app, 10)
    app.click_button("Undo")
    app.expect_query(points="1_2_-1~3_4_1", names=None)
    assert_trained_on(app, 2)


def request_reruns(port, stop_event):
    """Request script runs over a WebSocket until `stop_event` is set. Return their count."""
    url, request = f"ws://127.0.0.1:{port}/_stcore/stream", BackMsg(rerun_script={})
    with connect(url, subprotocols=["streamlit"], max_size=None, proxy=None) as socket:
        run_count = 0
        while run_count < 400 and not stop_event.wait(0.05):
            run_count += 1
            socket.send(request.SerializeToString())
            while ForwardMsg.FromString(socket.recv(60)).WhichOneof("type") != "script_finished":
                pass
    return run_count


def test_downloads_complete_under_load_and_latency(open_app, server, proxy):
    app, stop_event = open_app(base_url=proxy.url), Event()
    app.wait_until_idle()
    proxy.round_trip_seconds = 0.3
    with ThreadPoolExecutor() as pool:
        futures = [pool.submit(request_reruns, server.port, stop_event) for _ in range(2)]
        try:
            for _ in range(2):
                assert app.download_file("Every update, as CSV").count(b"\n") == 11
                assert b"import numpy" in app.download_file("Python script")
                assert app.download_file("Web page").endswith(b"</html>\n")
        finally:
            stop_event.set()
    assert sum(future.result() for future in futures) >= 12


@pytest.mark.parametrize("round_trip", [0, 0.4])
def test_click_that_commits_an_input_downloads_the_new_run(open_app, proxy, round_trip):
    app = open_app(base_url=proxy.url)
    app.wait_until_idle().page.get_by_label("Learning rate η", exact=True).fill("0.5")
    proxy.round_trip_seconds = round_trip
    script = app.download_file("Python script")
    result = subprocess.run([sys.executable, "-"], input=script, capture_output=True, check=True)
    assert json.loads(result.stdout) == pytest.approx([-2, -3.4, 9.1])


def test_oversized_file_shows_a_visible_translated_error(open_app, tmp_path):
    app = open_app("/?data=table", context_options={"locale": "zh-CN"})
    app.upload_and_wait(b"a,b,kind\n1,2,x\n2,3,x\n5,6,y\n6,8,y\n", "small.csv")
    (tmp_path / "large.csv").write_bytes(b"1,2\n" * (22 * 2**18))
    app.page.locator(TABLE_INPUT_SELECTOR).set_input_files(tmp_path / "large.csv")
    error = app.page.locator(".lab-error")
    expect(error).to_contain_text("large.csv: 文件超过 20 MB")
    app.wait_until_idle().expect_player(verdict="converged")
    expect(error).to_be_in_viewport(ratio=1)
    assert "large" not in app.page.get_by_test_id("stFileUploader").inner_text()


def test_file_of_exactly_the_size_limit_is_read(open_app, tmp_path):
    header, row_count = "u,v,kind,remark\n", 20_000
    row_bytes, longer_row_count = divmod(20 * 2**20 - len(header), row_count)
    rows = (
        f"{5 * (index % 2)},{index % 7},{'ab'[index % 2]},".ljust(
            row_bytes - 1 + (index < longer_row_count), "x"
        )
        for index in range(row_count)
    )
    path = tmp_path / "full.csv"
    assert path.write_bytes((header + "\n".join(rows) + "\n").encode()) == 20 * 2**20
    app = open_app("/?data=table")
    app.page.locator(TABLE_INPUT_SELECTOR).set_input_files(path)
    app.expect_text("20,000 of 20,000 rows")
    app.expect_player(rows=20_000)


def test_no_message_is_cacheable(create_app, server):
    """The browser can evict a message after reporting it as cached, which ends the session."""
    app, messages = create_app(server.url), []
    app.add_listener("websocket", lambda socket: socket.on("framereceived", messages.append))
    app.open_path("/beans").click_link("Lesson")
    assert max(map(len, messages)) > 20_000
    assert not any(ForwardMsg.FromString(message).metadata.cacheable for message in messages)


def test_table_preview_has_no_download_button(open_app):
    app = open_app("/?data=table")
    app.upload_and_wait(b"a,b,kind\n1,2,=2+2\n2,3,=2+2\n5,6,y\n6,8,y\n", "small.csv")
    preview = app.page.locator(".st-key-preview")
    preview.get_by_test_id("stDataFrame").hover()
    expect(preview.get_by_role("button", name="Search")).to_be_visible()
    expect(preview.get_by_role("button", name="Download")).to_have_count(0)
