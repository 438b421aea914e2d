"""A function of `textbook.py` beside its run, with the lines that each step executes."""

import inspect

from perceptron_core import textbook

from ..scenes.scene import Scene
from ..state.app_state import AppState
from .screens import Screen


def add_listing(scene: Scene, run: AppState, screen: Screen) -> None:
    source = inspect.getsource(getattr(textbook, screen.code)).splitlines()[1:-1]
    lines = [line[4:].replace("    ", "  ") for line in source if '"""' not in line]
    lines[:0] = ["from decimal import Decimal"] * any("Decimal" in line for line in lines)
    loop_start = next(index for index, line in enumerate(lines) if "for x, target" in line)
    if_ends = (index + 1 for index, line in enumerate(lines) if line.lstrip().startswith("if "))
    condition_end = next(if_ends, len(lines))
    cases = zip(scene.arrays["case"].tolist(), scene.arrays["is_update"].tolist(), strict=True)
    ends = {case: len(lines) if is_update else condition_end for case, is_update in cases}
    paths = [[*range(loop_start, ends[case])] for case in range(len(ends))]
    scene.code = {"lines": lines, "paths": paths, "variables": screen.variables}
    scene.arrays["output"] = run.experiment.run().steps(scene.arrays["step"]).output
    scene.panels = scene.panels[:1]  # the listing replaces the charts
