"""Hebb's rule in the app."""

from collections.abc import Mapping
from typing import ClassVar

from perceptron_core import Hebb
from perceptron_core.analysis.outcomes import TrainingOutcome
from perceptron_core.linear.trace import LinearTrace

from ..i18n.formatting import format_number, format_operand
from ..scenes.calculation import StepCase, describe_classification
from ..scenes.scene import Calculation
from ..state.app_state import AppState
from .base import OutcomeSummary
from .linear import LinearAlgorithm, describe_linear_rule, describe_separability
from .script import ROW_LOOP


class HebbAlgorithm(LinearAlgorithm):
    estimator_class, lesson_screen, table_columns = Hebb, "hebb", ()
    seed_outcome_names: ClassVar[Mapping[str, str]] = {"settled": "finished"}

    def describe_step(self, state: AppState, case: StepCase) -> Calculation:
        factor = f"{format_number(state.settings.eta, 12)} × {format_operand(case.y)}"
        change = state.translate("calculation.always", factor=factor)
        return describe_classification(state, case, case.z_sign or 1, change)

    def describe_outcome(
        self, state: AppState, trace: LinearTrace, outcome: TrainingOutcome
    ) -> OutcomeSummary:
        translate, wrong = state.translate, trace.wrong_per_epoch[-1]
        sentences = [translate("verdict.hebb", wrong=wrong), *describe_separability(state, outcome)]
        return OutcomeSummary(translate("outcome.hebb", wrong=wrong), sentences)

    def describe_formulas(self, state: AppState) -> list[str]:
        return describe_linear_rule(state, "y")

    def generate_loop(self, state: AppState) -> list[str]:
        return [ROW_LOOP, "    w = w + eta * target * x"]
