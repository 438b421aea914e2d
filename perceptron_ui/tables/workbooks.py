"""Convert Excel and OpenDocument sheets to CSV, in a subprocess with a time and a memory limit.

In the server process, a large workbook would hold the GIL for seconds, and a single distant cell
would make calamine allocate gigabytes.
"""

import json
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from .errors import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, TableError

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # ZIP (XLSX, ODS) and compound file (XLS)
TIMEOUT_SECONDS = 60  # for all sheets of one workbook
MAX_MEMORY_MB = 500  # resident, per subprocess. A sheet of MAX_CELLS numbers needs about 360.
_POLL_INTERVAL_SECONDS = 0.01
_LIMITS = {"rows": MAX_ROWS, "columns": MAX_COLUMNS, "cells": MAX_CELLS, "text-size": 120}
# -P keeps this directory off the subprocess's sys.path.
_COMMAND = [sys.executable, "-P", str(Path(__file__).with_name("workbook_worker.py"))]

_semaphore = threading.BoundedSemaphore(2)  # bounds the total memory of concurrent uploads


class Sheet(NamedTuple):
    name: str
    names: list[str]  # of all sheets
    text: str  # CSV with one line per sheet row, starting at row 1
    merged: int  # the number of cells filled from a merged cell
    error: TableError | None


def iter_sheets(data: bytes, sheet_name: str | None) -> Iterator[Sheet]:
    """Yield the sheet `sheet_name` if it exists, or else each visible sheet in turn."""
    deadline, position, sheet_count = None, 0, 1
    while position < sheet_count:
        request = {"sheet": sheet_name, "position": position, "limits": _LIMITS}
        with _semaphore:
            deadline = deadline or time.monotonic() + TIMEOUT_SECONDS
            output, error = _run_worker(json.dumps(request).encode() + b"\n" + data, deadline)
        if not output:
            raise error or TableError("workbook")
        listing, status, text = [*output.decode(errors="replace").split("\n", 2), ""][:3]
        name, names, sheet_count = json.loads(listing)
        result: dict[str, Any] = {} if error else json.loads(status)
        if limit := result.get("exceeded"):
            error = TableError(limit, limit=_LIMITS[limit])
        yield Sheet(name, names, text, result.get("merged", 0), error)
        position = position + 1 if time.monotonic() < deadline else sheet_count


def _run_worker(request: bytes, deadline: float) -> tuple[bytes, TableError | None]:
    """Return the worker's output, and the reason if it failed or was killed."""
    pipe, errors = subprocess.PIPE, list[TableError]()
    process = subprocess.Popen(_COMMAND, stdin=pipe, stdout=pipe, stderr=pipe)

    def enforce_limits() -> None:
        with suppress(psutil.Error):  # the process has exited
            worker = psutil.Process(process.pid)
            while process.returncode is None and not errors:
                # On Windows, a virtual environment's python.exe runs the interpreter as a child.
                tree = worker.children() if sys.platform == "win32" else []
                if sum(p.memory_info().rss for p in [worker, *tree]) > MAX_MEMORY_MB * 2**20:
                    errors.append(TableError("memory", limit=MAX_MEMORY_MB))
                elif time.monotonic() > deadline:
                    errors.append(TableError("timeout", limit=TIMEOUT_SECONDS))
                time.sleep(_POLL_INTERVAL_SECONDS * (not errors))
            process.kill()

    threading.Thread(target=enforce_limits, daemon=True).start()
    output, diagnostics = process.communicate(request)
    if b"Cell limit" in diagnostics or b"memory allocation" in diagnostics:  # calamine gave up
        errors.append(TableError("memory", limit=MAX_MEMORY_MB))
    return output, [*errors, TableError("workbook")][0] if process.returncode else None
