"""Timing, and the rows of the report."""

import statistics
import time


def time_interleaved(*functions, seconds=1.5):
    """Return the median seconds of each function. Calls alternate, so that noise affects all."""
    times, deadline = [[] for _ in functions], time.perf_counter() + seconds
    while len(times[0]) < 3 or time.perf_counter() < deadline:
        for function, samples in zip(functions, times, strict=True):
            started_at = time.perf_counter()
            function()
            samples.append(time.perf_counter() - started_at)
    return [statistics.median(samples) for samples in times]


def format_duration(seconds):
    return f"{1000 * seconds:,.{2 if seconds < 0.01 else 0}f} ms"


def print_row(label, our_value, other_value="", result="", target="", met=None):
    status = {True: "met", False: "**MISS**", None: ""}[met if met is None else bool(met)]
    print(f"| {label} | {our_value} | {other_value} | {result} | {target} | {status} |", flush=True)


def report_speedup(label, our_seconds, other_seconds, target=None):
    met = target and other_seconds / our_seconds >= target
    result = (
        f"{other_seconds / our_seconds:.1f}x faster"
        if our_seconds < other_seconds
        else f"{our_seconds / other_seconds:.1f}x slower"
    )
    print_row(
        label,
        format_duration(our_seconds),
        format_duration(other_seconds),
        result,
        f"{target}x" if target else "",
        met,
    )


def report_time_ratio(label, our_seconds, other_seconds, target):
    print_row(
        label,
        format_duration(our_seconds),
        format_duration(other_seconds),
        f"{our_seconds / other_seconds:.2f}x the time",
        f"at most {target}x",
        our_seconds / other_seconds <= target,
    )
