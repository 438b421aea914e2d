"""The scheduler and the scene cache, with plain threads."""

import threading
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from app_page import wait_until
from samples import build_scene, open_url

from perceptron_ui.hosts.streamlit import memory, scheduler
from perceptron_ui.hosts.streamlit.scene_cache import SceneCache
from perceptron_ui.hosts.streamlit.scheduler import LONG_LEVEL, Job, run_queue

TIMEOUT_SECONDS = 20


class CancelledError(Exception):
    pass


@pytest.fixture(autouse=True)
def pool(monkeypatch):
    """Threads, on a server with free memory. Every test must leave the queue empty."""
    monkeypatch.setattr(memory, "measure_usage_bytes", lambda: 0)
    with ThreadPoolExecutor(12) as executor:
        yield executor
    assert run_queue.jobs == []


@contextmanager
def run_until_exit(pool, min_level):
    """Run a job that has reached `min_level`, and that is cancelled when the block exits."""
    is_cancelled = threading.Event()

    def check_cancelled(*_):
        if is_cancelled.is_set():
            raise CancelledError

    def run_forever():
        with job:
            while True:
                job(0.5)

    job = Job(check_cancelled)
    future = pool.submit(run_forever)
    try:
        wait_until(lambda: job.level >= min_level)
        yield job
    finally:
        is_cancelled.set()
    assert isinstance(future.exception(TIMEOUT_SECONDS), CancelledError)


def use_cpu(seconds, ahead_counts):
    """Run a job for `seconds` of CPU time, and record how many jobs were ahead of it."""
    with Job(lambda _, ahead_count: ahead_counts.append(ahead_count)) as job:
        deadline = time.thread_time() + seconds
        while time.thread_time() < deadline:
            job(0.5)


def test_a_short_run_preempts_a_long_one(pool):
    with run_until_exit(pool, min_level=3):
        pool.submit(use_cpu, 0.6, ahead_counts := []).result(TIMEOUT_SECONDS)
    assert set(ahead_counts) == {0}


def test_when_memory_is_low_long_jobs_run_to_completion_in_order(pool, monkeypatch):
    monkeypatch.setattr(memory, "measure_usage_bytes", lambda: 0.8 * memory.LIMIT_BYTES)
    first_counts, second_counts = [], []
    with run_until_exit(pool, min_level=3):
        first = pool.submit(use_cpu, 0.3, first_counts)
        wait_until(lambda: first_counts[-1:], [1])
        second = pool.submit(use_cpu, 0.3, second_counts)
        wait_until(lambda: second_counts[-1:], [2])
        pool.submit(use_cpu, 0.1, []).result(TIMEOUT_SECONDS)  # a short job still passes them
        assert not first.done()
    second.result(TIMEOUT_SECONDS)
    assert first.done()


def test_a_long_job_is_aborted_near_the_memory_limit(monkeypatch):
    monkeypatch.setattr(memory, "measure_usage_bytes", lambda: 0.95 * memory.LIMIT_BYTES)
    use_cpu(0.1, [])
    with pytest.raises(MemoryError):
        use_cpu(0.3, [])


def test_exclusive_work_is_serial_but_does_not_block_a_short_run(pool):
    ahead_counts = []

    def parse_file():
        with Job(lambda _, count: ahead_counts.append(count)) as job, job.run_exclusively():
            return "parsed"

    with Job() as job, job.run_exclusively():
        second_file = pool.submit(parse_file)
        wait_until(lambda: ahead_counts[-1:], [1])
        pool.submit(use_cpu, 0.3, []).result(TIMEOUT_SECONDS)
        assert not second_file.done()
    assert second_file.result(TIMEOUT_SECONDS) == "parsed"


def test_pages_are_rendered_serially_in_order_of_arrival(pool, monkeypatch):
    monkeypatch.setattr(scheduler, "LEVEL_CPU_SECONDS", (60,))
    rendered = []

    def render_page(name):
        with Job():
            rendered.append(name)

    with Job():
        for ahead_count, name in enumerate("abc", start=1):
            pool.submit(render_page, name)
            wait_until(lambda: len(run_queue.jobs), ahead_count + 1)
        assert rendered == []
    wait_until(lambda: rendered, ["a", "b", "c"])


def test_a_page_that_never_yields_blocks_no_other_job(pool):
    with Job():
        pool.submit(use_cpu, 0.2, []).result(TIMEOUT_SECONDS)


def test_pages_do_not_starve_a_long_job(pool, monkeypatch):
    with run_until_exit(pool, min_level=LONG_LEVEL) as long_job:
        monkeypatch.setattr(scheduler, "LEVEL_CPU_SECONDS", (60, 60))  # a page is never overdue
        monkeypatch.setattr(scheduler, "bisect", lambda *_: LONG_LEVEL)
        check_cancelled, ahead_counts = long_job.on_progress, []
        with Job():
            long_job.on_progress = lambda _, count: ahead_counts.append(count) or check_cancelled()
            wait_until(lambda: ahead_counts.count(0) > 3)


def test_concurrent_requests_for_a_scene_compute_it_once(pool):
    cache, computing_threads, waiting_threads = SceneCache(100), [], set()

    def compute_scene(progress):
        computing_threads.append(threading.get_ident())
        progress(0.5)
        wait_until(lambda: len(waiting_threads - {*computing_threads}), 9)
        return b"scene"

    def record_waiting(fraction, _):
        if fraction == 0.5:  # the computing job's progress
            waiting_threads.add(threading.get_ident())

    def request_scene(_):
        with Job(record_waiting) as job:
            return cache.get_or_compute("key", compute_scene, job)

    assert set(pool.map(request_scene, range(10))) == {b"scene"}
    assert request_scene(None) == b"scene"
    assert len(computing_threads) == 1


def test_another_job_takes_over_a_cancelled_computation(pool):
    cache, has_started, has_waiter = SceneCache(100), threading.Event(), threading.Event()

    def cancel_computation(progress):
        has_started.set()
        assert has_waiter.wait(TIMEOUT_SECONDS)
        raise CancelledError

    first = pool.submit(cache.get_or_compute, "key", cancel_computation, Job())
    assert has_started.wait(TIMEOUT_SECONDS)
    assert (
        cache.get_or_compute("key", lambda _: b"scene", Job(lambda *_: has_waiter.set()))
        == b"scene"
    )
    assert isinstance(first.exception(), CancelledError)


def test_a_scene_over_the_caches_capacity_is_returned_but_not_stored():
    cache = SceneCache(max_bytes=2)
    assert cache.get_or_compute("key", lambda _: b"large", Job()) == b"large"
    assert cache.get_or_compute("key", lambda _: b"again", Job()) == b"again"


def test_a_change_on_the_beans_page_is_small():
    assert len(zlib.compress(build_scene(open_url("/beans?eta=0.07")).pack(), level=1)) < 100_000
