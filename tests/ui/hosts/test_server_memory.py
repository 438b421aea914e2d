"""The server's memory limit, and what counts towards it."""

import subprocess
import sys
import tracemalloc
from contextlib import contextmanager
from itertools import islice

import pytest
from app_page import wait_until
from samples import open_url

from perceptron_core.arrays import ignore_progress
from perceptron_ui.exports import files
from perceptron_ui.hosts.streamlit import memory

MEGABYTE = 2**20
UNLIMITED_V1 = "9223372036854771712"


@pytest.mark.parametrize(
    ("membership", "limit_files", "expected_megabytes"),
    [
        ("0::/", {"memory.max": 512 * MEGABYTE}, 512),
        ("0::/", {"memory.max": "max"}, 1000),
        ("0::/", {"memory.max": 4000 * MEGABYTE}, 1000),
        ("0::/pod/app", {"pod/memory.max": 600 * MEGABYTE, "pod/app/memory.max": "max"}, 600),
        ("4:memory:/docker/abc\n3:cpu:/", {"memory/memory.limit_in_bytes": 700 * MEGABYTE}, 700),
        ("4:memory:/", {"memory/memory.limit_in_bytes": UNLIMITED_V1}, 1000),
        (None, {}, 1000),
    ],
)
def test_the_limit_respects_the_container(tmp_path, membership, limit_files, expected_megabytes):
    contents = {f"sys/fs/cgroup/{name}": value for name, value in limit_files.items()}
    for name, value in (contents | {"proc/self/cgroup": membership} if membership else {}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{value}\n")
    assert memory.read_limit_bytes(tmp_path) == expected_megabytes * MEGABYTE


@contextmanager
def start_worker(megabytes):
    """Start a child process that holds `megabytes` until its input closes."""
    script = (
        f"import sys; data = b'x' * {megabytes * MEGABYTE}; print(flush=True); sys.stdin.read()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as worker:
        worker.stdout.readline()
        yield worker


def set_free_megabytes(monkeypatch, megabytes):
    memory.collect_garbage()
    memory.measure_usage_bytes.cache_clear()
    limit = (memory.measure_usage_bytes() + megabytes * MEGABYTE) / 0.9
    monkeypatch.setattr(memory, "LIMIT_BYTES", limit)
    monkeypatch.setattr(memory, "RESERVE_BYTES", 0.1 * limit)


def test_a_workers_memory_counts(monkeypatch):
    set_free_megabytes(monkeypatch, 100)
    assert memory.has_capacity()
    with start_worker(200):
        wait_until(memory.has_capacity, False)
    wait_until(memory.has_capacity)


def test_only_the_worker_that_exhausts_the_memory_is_killed(monkeypatch):
    set_free_megabytes(monkeypatch, 400)
    with (
        start_worker(250) as earlier,
        memory.limit_workers(),
        start_worker(1) as small,
        start_worker(200) as large,
    ):
        assert large.wait(20) != 0
        wait_until(memory.is_exhausted, False)
        assert (earlier.poll(), small.poll()) == (None, None)


def test_a_networks_csv_is_streamed_without_building_its_whole_table():
    state = open_url("/network?data=spirals&hidden=8_8_8&batch_size=1&epochs=100")
    tracemalloc.start()
    header, rows = islice(files.generate_export("csv", state, ignore_progress), 2)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert rows.startswith(b"1,1,")
    assert peak_bytes < 2 * 20_000 * header.count(b",") * 8  # two copies of the table


@pytest.mark.parametrize("url", ["/?data=xor&epochs=50", "/beans?epochs=3", "/network?epochs=30"])
def test_the_size_of_its_chunks_does_not_change_a_csv(monkeypatch, url):
    expected = files.write_updates_csv(open_url(url))
    monkeypatch.setattr(files, "CELLS_PER_TABLE", 500)
    monkeypatch.setattr(files, "CELLS_PER_CHUNK", 70)
    assert files.write_updates_csv(open_url(url)) == expected
