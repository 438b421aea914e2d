"""The server's memory limit, and its usage, including the child processes that read workbooks."""

import ctypes
import gc
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pyarrow
from cachetools.func import ttl_cache

CGROUP_LIMIT_FILES = {"": "memory.max", "memory": "memory.limit_in_bytes"}  # cgroup v2 and v1
FILE_EXPANSION_FACTOR = 17  # peak memory while a table is parsed, as a multiple of its file's size
POLL_INTERVAL_SECONDS = 0.05


def read_limit_bytes(root: Path = Path("/")) -> int:
    """Return the least of PERCEPTRON_LAB_MEGABYTES and the limits of this process's cgroups."""
    limits = [int(os.environ.get("PERCEPTRON_LAB_MEGABYTES", 1000)) * 2**20]
    membership = root / "proc/self/cgroup"
    for line in membership.read_text().splitlines() if membership.exists() else []:
        _, controller, group = line.split(":", 2)
        if name := CGROUP_LIMIT_FILES.get(controller):
            for directory in (Path(group), *Path(group).parents):
                file = root / f"sys/fs/cgroup/{controller}{directory}/{name}"
                with suppress(OSError, ValueError):  # not mounted, or "max"
                    limits.append(int(file.read_text()))
    return min(limits)


LIMIT_BYTES = read_limit_bytes()
RESERVE_BYTES = min(350 * 2**20, 0.35 * LIMIT_BYTES)  # for one long job or one file being parsed


def has_capacity(file_bytes: int = 0, incoming_bytes: int = 0) -> bool:
    """Whether the reserve is free, and suffices for a file, once `incoming_bytes` have arrived."""
    required_bytes = max(RESERVE_BYTES, FILE_EXPANSION_FACTOR * file_bytes)
    return measure_usage_bytes() + incoming_bytes + required_bytes <= LIMIT_BYTES


def is_exhausted() -> bool:
    """Whether work must be aborted. The last tenth of the limit is for growth between two polls."""
    return measure_usage_bytes() > 0.9 * LIMIT_BYTES


@ttl_cache(ttl=POLL_INTERVAL_SECONDS)
def measure_usage_bytes() -> int:
    """Return the resident memory of this process and its workers."""
    server, worker_bytes = psutil.Process(), sum(_measure_workers().values())
    if server.memory_info().rss + worker_bytes > LIMIT_BYTES - RESERVE_BYTES:
        _release_free_pages()
    return server.memory_info().rss + worker_bytes


@ttl_cache(ttl=1)  # it scans the system's process table
def _list_descendants() -> list[psutil.Process]:
    return psutil.Process().children(recursive=True)


def _measure_workers() -> dict[psutil.Process, int]:
    """Return the resident bytes of each Python descendant, so not of a browser that we opened."""
    sizes = {}
    for child in _list_descendants():
        with suppress(psutil.Error):
            if child.exe() == psutil.Process().exe():
                sizes[child] = child.memory_info().rss
    return sizes


@contextmanager
def limit_workers() -> Iterator[threading.Event]:
    """Kill the largest worker started in this block if memory is exhausted, and set the event."""
    is_finished, has_killed = threading.Event(), threading.Event()
    earlier_workers = psutil.Process().children(recursive=True)

    def monitor_workers() -> None:
        while not is_finished.wait(POLL_INTERVAL_SECONDS):
            _list_descendants.cache_clear()
            if is_exhausted():
                sizes = _measure_workers()
                with suppress(ValueError, psutil.Error):  # no worker, or it has just ended
                    largest = max(sizes.keys() - earlier_workers, key=sizes.__getitem__)
                    has_killed.set()
                    largest.kill()
                    measure_usage_bytes.cache_clear()

    threading.Thread(target=monitor_workers, daemon=True).start()
    try:
        yield has_killed
    finally:
        is_finished.set()


def collect_garbage() -> None:
    """Free a session's reference cycles. This pauses every thread."""
    gc.collect()
    _release_free_pages()


def _release_free_pages() -> None:
    """Return to the system the free pages that Arrow and glibc retain."""
    pyarrow.default_memory_pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
