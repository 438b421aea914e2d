"""`read_table` against `pandas.read_csv`, which is told the right options."""

import io
import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
from pandas.testing import assert_frame_equal

from perceptron_ui.tables import read_table

from .report import format_duration, print_row, report_time_ratio, time_interleaved


def generate_csv(row_count, **options):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(5, 2, (row_count, 4)).round(4), columns=list("abcd"))
    frame["kind"] = rng.choice(["setosa", "versicolor"], row_count)
    return frame.to_csv(index=False, **options).encode()


def measure_peak_bytes(function):
    tracemalloc.start()
    function()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def run_benchmarks():
    for name, options in (("commas", {}), ("semicolons", {"sep": ";", "decimal": ","})):
        data = generate_csv(100_000, **options)
        read_with_app = partial(read_table, data, "table.csv")

        def read_with_pandas(data=data, options=options):
            return pd.read_csv(io.BytesIO(data), **options)

        assert_frame_equal(read_with_app().frame, read_with_pandas())
        report_time_ratio(
            f"Reading 100,000 rows, {name}", *time_interleaved(read_with_app, read_with_pandas), 4
        )
    large, small = (
        partial(read_table, generate_csv(row_count), "table.csv") for row_count in (200_000, 20_000)
    )
    times, peaks = (
        time_interleaved(large, small),
        [measure_peak_bytes(large), measure_peak_bytes(small)],
    )
    for name, (large_value, small_value), formatted in (
        ("Time", times, map(format_duration, times)),
        ("Traced memory", peaks, (f"{peak / 2**20:.0f} MB" for peak in peaks)),
    ):
        ratio = large_value / small_value
        print_row(
            f"{name}, 200,000 against 20,000 rows",
            *formatted,
            f"{ratio:.1f}x",
            "linear: 10x, within a fifth",
            ratio <= 12,
        )
