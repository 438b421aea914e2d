"""An uploaded table stays in the server's memory, and only while its session needs it."""

import os
import signal
import sys

import numpy as np
import psutil
import pytest
from app_page import TABLE_INPUT_SELECTOR, wait_until
from browser.latency_proxy import LatencyProxy
from harness import APP_COMMAND, ROOT, serve_app

SMALL_CSV = b"a,b,kind\n1,2,x\n2,3,x\n5,6,y\n6,8,y\n"
# The app, with a clock that SIGUSR1 advances by 16 minutes.
SKIPPING_CLOCK_SCRIPT = """
import signal, time
skips, monotonic = [], time.monotonic
time.monotonic = lambda: monotonic() + sum(skips)
signal.signal(signal.SIGUSR1, lambda *_: skips.append(16 * 60))
from perceptron_ui.hosts.streamlit.cli import main
main()
"""


@pytest.fixture(scope="module")
def large_file(tmp_path_factory):
    """A CSV of 15 MB, with few rows and distant classes so that training is fast."""
    rng, path = np.random.default_rng(0), tmp_path_factory.mktemp("large") / "large.csv"
    rows = (
        f"{5 * (index % 2) + u:.3f},{v:.3f},{'ab'[index % 2]},x{rng.bytes(385).hex()}\n"
        for index, (u, v) in enumerate(rng.random((20_000, 2)))
    )
    path.write_text("u,v,kind,remark\n" + "".join(rows))
    return path


def upload_large_file(app, path):
    uploader = app.page.get_by_test_id("stFileUploader").element_handle()
    app.page.locator(TABLE_INPUT_SELECTOR).set_input_files(path)
    uploader.wait_for_element_state("hidden")  # each file is followed by a new uploader
    app.wait_until_idle().expect_text("20,000 of 20,000 rows")


def test_replaced_and_abandoned_tables_are_freed(open_app, large_file):
    with serve_app([*APP_COMMAND, "--server.disconnectedSessionTTL=1"]) as server:

        def measure_megabytes():
            return psutil.Process(server.pid).memory_info().rss / 2**20

        app = open_app("/?data=table", base_url=server.url)
        app.upload_and_wait(SMALL_CSV, "small.csv")  # imports the table reader
        baseline, sizes = measure_megabytes(), []
        for _ in range(10):
            upload_large_file(app, large_file)
            sizes.append(measure_megabytes())
        assert min(sizes[-3:]) < min(sizes[0] + 30, baseline + 100)
        # The allocators keep up to 25 MB. With a rejected file too, the session holds twice that.
        app.upload_and_wait(b"%PDF" * (19 * 2**18), "paper.pdf")
        assert measure_megabytes() > baseline + 50
        app.page.goto("about:blank")
        wait_until(lambda: measure_megabytes() < baseline + 42)


def test_low_memory_server_rejects_a_large_upload_with_a_message(open_app, large_file):
    # As in Safari, a resource's timing entry has no status.
    script = "delete PerformanceResourceTiming.prototype.responseStatus;"
    with serve_app(env=os.environ | {"PERCEPTRON_LAB_MEGABYTES": "400"}) as server:
        app = open_app("/?data=table", base_url=server.url, init_script=script)
        app.page.locator(TABLE_INPUT_SELECTOR).set_input_files(large_file)
        app.expect_text("large.csv: The server has no room")
        assert "507" not in app.wait_until_idle().page.inner_text("body")
        app.upload_and_wait(SMALL_CSV, "small.csv")
        app.expect_text("4 of 4 rows")


def test_table_survives_a_disconnect_but_not_a_closed_tab(open_app, large_file):
    with (
        serve_app([sys.executable, "-c", SKIPPING_CLOCK_SCRIPT], cwd=ROOT) as server,
        LatencyProxy(server.port) as proxy,
    ):
        process = psutil.Process(server.pid)

        def skip_minutes_after_disconnect():
            wait_until(lambda: {socket.status for socket in process.net_connections()}, {"LISTEN"})
            process.send_signal(signal.SIGUSR1)

        app = open_app("/?data=table", base_url=proxy.url)
        upload_large_file(app, large_file)
        proxy.disconnect()
        skip_minutes_after_disconnect()
        proxy.restore()
        app.wait_until_idle().fill_input("Epochs", 3)
        app.expect_query(epochs="3")
        app.wait_until_idle().expect_text("20,000 of 20,000 rows")

        size_with_table = process.memory_info().rss
        app.page.goto("about:blank")
        skip_minutes_after_disconnect()
        wait_until(lambda: process.memory_info().rss < size_with_table - 15 * 2**20)


def test_expired_session_reports_its_missing_table(open_app):
    with (
        serve_app([*APP_COMMAND, "--server.disconnectedSessionTTL=0"]) as server,
        LatencyProxy(server.port) as proxy,
    ):
        app = open_app("/", base_url=proxy.url)
        app.select_option("Dataset", "Your table: classification")
        app.wait_until_idle().upload_and_wait(SMALL_CSV, "small.csv")
        app.fill_input("Epochs", 7)
        weights = app.wait_until_idle().press_keys("End").weights
        proxy.disconnect()
        app.wait_until_disconnected()
        proxy.restore()
        app.expect_text("The table of this run is not here")
        assert "small.csv" not in app.wait_until_idle().page.locator("body").inner_text()
        app.upload_and_wait(SMALL_CSV, "small.csv")
        app.expect_query(epochs="7")
        assert app.press_keys("End").weights == weights


def test_classroom_server_writes_no_file_and_contacts_no_other_host(open_app, large_file):
    command = [sys.executable, "-m", "tests.browser.audited_app", "--classroom"]
    with serve_app(command, cwd=ROOT) as server:
        upload_large_file(open_app("/?data=table", base_url=server.url), large_file)
        log = server.log.read_text().splitlines()
    assert [line for line in log if line.startswith("AUDIT")] == ["AUDIT started"]
