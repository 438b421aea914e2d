"""A run as a Python script that needs only NumPy."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from perceptron_core import Trace
from perceptron_core.arrays import Floats, Progress, ignore_progress

from ..algorithms.base import get_algorithm
from ..state.app_state import AppState
from ..state.value_types import serialize_value


def generate_script(state: AppState, progress: Progress = ignore_progress) -> bytes:
    """Return a script that repeats the run, and prints its final weights."""
    algorithm, settings = get_algorithm(state), state.settings
    trace = replace(state.experiment, n_iter=algorithm.count_script_epochs(state)).run(progress)
    script = algorithm.generate_script(state, trace)
    lines = [
        f'"""{state.translate("export.script", names=script.weight_names)}"""',
        "",
        *script.imports,
        "import numpy as np",
        "",
        *_generate_data(state, script.targets),
        f"w, eta, epochs = {script.initial_weights}, {settings.eta!r}, {settings.epochs}",
        *script.row_order,
        *(_generate_overflow_limit(state, trace, script.rows_per_step) if trace.overflowed else ()),
        *script.definitions,
        "",
        "for epoch in range(epochs):",
        *(f"    {line}" for line in script.loop),
        "",
    ]
    for expression, comment in script.results.items():
        suffix = f"  # {comment}" if comment else ""
        lines.append(f"print({script.to_list.format(expression)}){suffix}")
    return "\n".join([*lines, ""]).encode()


def _generate_data(state: AppState, targets: Floats) -> Iterator[str]:
    """Yield the lines that define `X` and `y`, bit for bit as the app trains on them."""
    data, feature_count = state.data, state.data.X.shape[1]
    yield f"columns = {[*data.axes, 'class'] if data.classes else list(data.axes)!r}"
    # One string, because Python takes seconds to compile a literal list of 200,000 rows.
    yield 'rows = """'
    for row in np.column_stack([data.X, targets]).tolist():
        yield ",".join(map(serialize_value, row))
    yield '"""'
    yield 'table = np.loadtxt(rows.split(), delimiter=",", ndmin=2)'
    target_columns = f"{feature_count}{':' * (targets.ndim == 2)}"
    yield f"X, y = table[:, :{feature_count}], table[:, {target_columns}]"
    if state.experiment.standardise:  # the same operations as `Scaling`
        yield "mean = np.array([column.mean() for column in X.T])"
        yield "deviation = np.array([column.std() if np.ptp(column) else 1 for column in X.T])"
        yield "X = np.where(np.isclose(X, mean, rtol=1e-15, atol=0), 0, X - mean) / deviation"
    if state.has_bias:
        yield f"X = np.column_stack([{'-' * state.has_threshold}np.ones(len(X)), X])"


def _generate_overflow_limit(state: AppState, trace: Trace, rows_per_step: int) -> Iterator[str]:
    """Yield the lines that end the run at `trace.n_steps`, its last step with finite weights."""
    epoch_count, step_count = divmod(trace.n_steps, trace.steps_per_epoch)
    yield f"# {state.translate('export.overflow', count=trace.n_steps)}"
    yield f"epochs = {epoch_count + bool(step_count)}"
    if step_count:
        yield f"order = [*order[: epochs - 1], order[epochs - 1][:{step_count * rows_per_step}]]"
