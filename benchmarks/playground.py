"""TensorFlow Playground as the other side, if PLAYGROUND_DIRECTORY names a built copy of it."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.harness import serve_directory

from .report import format_duration, print_row, report_time_ratio

READY_SELECTOR = "#heatmap circle"
SLIDER_SELECTOR = "#batchSize"  # its rate is a menu. Either starts a new network.
SPIRALS_PATH = "/#dataset=spiral&networkShape=8,8"
# Its page asks other hosts for fonts and analytics. This blocks those requests.
POLICY_TAG = """<meta http-equiv="Content-Security-Policy"
  content="default-src 'self' 'unsafe-inline' 'unsafe-eval' data:">"""


@contextmanager
def serve_playground():
    """Yield its URL, on the same kind of file server as the site's, or None."""
    if not (source_directory := os.environ.get("PLAYGROUND_DIRECTORY")):
        yield None
        return
    with TemporaryDirectory() as directory:
        shutil.copytree(source_directory, directory, dirs_exist_ok=True)
        index = Path(directory, "index.html")
        before, head_tag, after = index.read_text("utf-8").partition("<head")
        assert head_tag, f"PLAYGROUND_DIRECTORY: index.html in {source_directory} has no <head>"
        index.write_text(before + head_tag + after.replace(">", f">{POLICY_TAG}", 1), "utf-8")
        with serve_directory(directory) as server:
            yield server.url


def report_against_playground(label, our_seconds, playground_seconds, target):
    label += ", against Playground"
    if playground_seconds is None:
        print_row(label, format_duration(our_seconds), "not measured", target=f"at most {target}x")
    else:
        report_time_ratio(label, our_seconds, playground_seconds, target)
