"""The player formats each frame's numbers, and Python all others. The formats must agree."""

import json
import subprocess

import numpy as np
from harness import NODE, ROOT

from perceptron_ui.i18n.formatting import format_number

FORMAT_SCRIPT = f"""
import {{ readFileSync }} from "node:fs";
import {{ formatNumber }} from "{(ROOT / "perceptron_ui/frontend/format.js").as_uri()}";
const cases = JSON.parse(readFileSync(0));
console.log(JSON.stringify(cases.map(([text, digits]) => formatNumber(Number(text), digits))));
"""


def generate_numbers():
    rng, tiny, huge = np.random.default_rng(0), 5e-324, np.finfo(float).max
    powers = 10.0 ** np.arange(-12, 24)
    halves = [12345678.5, 1234567.5, 999999999.5, 99999999.5, 1.00390625, 0.00048828125, 2**-20]
    halves += [*(rng.integers(10**6, 10**9, 200) + 0.5), *(rng.integers(1, 2**20, 500) / 2**10)]
    short_decimals = rng.integers(1, 10**8, 2000) / 10.0 ** rng.integers(0, 14, 2000)
    near_powers = [
        powers * (1 + offset) for offset in (0, 2e-16, -2e-16, 1e-9, -1e-9, -5e-5, -5e-8)
    ]
    log_uniform = [10 ** rng.uniform(-9, 11, 3000), 10 ** rng.uniform(-323, 308, 1000)]
    magnitudes = np.concatenate(
        [
            [0, tiny, huge, np.inf],
            halves,
            short_decimals,
            short_decimals * 0.1 * 10,
            *near_powers,
            *log_uniform,
        ]
    )
    return [*magnitudes.tolist(), *(-magnitudes).tolist(), float("nan")]


def test_javascript_and_python_format_numbers_identically():
    cases = [(value, digits) for value in generate_numbers() for digits in (3, 4, 8, 12)]
    serialized = json.dumps([(json.dumps(value), digits) for value, digits in cases])
    command = [NODE, "--input-type=module", "--eval", FORMAT_SCRIPT]
    formatted = json.loads(subprocess.check_output(command, input=serialized, encoding="utf-8"))
    pairs = zip(cases, formatted, strict=True)
    assert [
        (*case, text, format_number(*case)) for case, text in pairs if text != format_number(*case)
    ] == []
