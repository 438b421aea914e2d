"""The parts of a downloaded script. `exports/script.py` puts them together."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from perceptron_core.arrays import Floats
from perceptron_core.fixed_point import FixedPointArray
from perceptron_core.linear.trace import RowTrace

from ..state.app_state import AppState

ROW_LOOP = "for x, target in zip(X[order[epoch]], y[order[epoch]]):"


class Script(NamedTuple):
    weight_names: str  # for its docstring
    targets: Floats  # (rows,) or (rows, outputs)
    initial_weights: str  # an expression for `w`
    row_order: list[str]  # the lines that define `order`
    # The body of `for epoch in range(epochs)`. It may use `X` (rows of inputs as they are
    # displayed), `y`, `w`, `eta`, and `order[epoch]`, the indices of the rows to visit.
    loop: list[str]
    rows_per_step: int = 1
    imports: Sequence[str] = ()
    definitions: Sequence[str] = ()  # lines before the loop
    results: Mapping[str, str] = {"w": ""}  # the expressions to print, each with its comment
    to_list: str = "{}.tolist()"  # a template that turns such an expression into a list


def generate_batch_loop(batch_size: int, body: list[str]) -> list[str]:
    """Return a loop over an epoch's batches. `body` may use `rows`, their indices."""
    rows = f"rows = order[epoch][first : first + {batch_size}]"
    loop = f"for first in range(0, len(order[epoch]), {batch_size}):"
    return [loop, *(f"    {line}" for line in (rows, *body))]


def generate_row_order(state: AppState) -> Iterator[str]:
    """Yield the lines that define `order`, as `create_row_order` does."""
    experiment = state.experiment
    if not experiment.batch:
        yield "order = np.tile(np.arange(len(X)), (epochs, 1))"
    if experiment.shuffle and not experiment.batch:
        yield f"order = np.random.default_rng([{experiment.seed}, 2]).permuted(order, axis=1)"


def add_exact_arithmetic(script: Script, state: AppState, trace: RowTrace) -> Script:
    """Make `script` round as the app does, since the sign of z decides the path of a run.

    The app is exact on short decimals. On other inputs it adds floats, in the weights' unit.
    """
    script = script._replace(imports=["from decimal import Decimal", ""])
    to_decimal = 'exact = np.vectorize(lambda v: Decimal(f"{v:.15g}"))'
    margin = f"margin = Decimal('{state.margin!r}')"
    if not np.any(FixedPointArray.from_floats(trace.inputs).counts % 1):
        conversion = "X, y, w, eta = exact(X), exact(y), exact(w), exact(eta)"
        lines = ["", f"# {state.translate('export.decimals')}", to_decimal, conversion]
        lines += [margin] * bool(state.margin)
        return script._replace(definitions=lines, to_list="{}.astype(float).tolist()")
    numerator, denominator = trace.epoch_weights.unit.as_integer_ratio()
    lines = [
        "",
        f"# {state.translate('export.unit')}",
        to_decimal,
        f"unit = Decimal({numerator}) / {denominator}",
        "w, eta = (exact(w) / unit).astype(float), float(exact(eta) / unit)",
        *[margin, "margin = float(margin / unit)"] * bool(state.margin),
    ]
    return script._replace(definitions=lines, to_list="({} * float(unit)).tolist()")
