"""A network's outcome, in sentences, and the changes that were tried on it."""

from dataclasses import replace
from typing import Any

from perceptron_core import judge
from perceptron_core.analysis import network_metrics as metrics
from perceptron_core.analysis.convex_minimum import find_minimum_loss, get_converged_loss
from perceptron_core.analysis.network_advice import is_oscillating, ways_to_solve
from perceptron_core.analysis.outcomes import TrainingOutcome, classify_curves
from perceptron_core.analysis.suggestions import Suggestion
from perceptron_core.arrays import Progress
from perceptron_core.linear.least_squares import LossSurface
from perceptron_core.network.trace import NetworkTrace

from ..state.app_state import AppState
from ..state.limits import get_suggestion_limits
from ..state.network_shape import get_unit_names
from ..state.setting_values import Settings
from .base import OutcomeSummary


def describe_outcome(
    state: AppState, trace: NetworkTrace, outcome: TrainingOutcome
) -> OutcomeSummary:
    translate, training = state.translate, trace.curves
    result = translate("network.final-loss", loss=training.loss[-1])
    if training.wrong is not None:
        counts = {"wrong": training.wrong[-1], "count": training.points}
        result = translate("network.final-misclassified", loss=training.loss[-1], **counts)
    key, values = _choose_sentence(state, trace, outcome)
    sentences = [translate(key, epoch=outcome.epoch, state=result, updates=trace.n_steps, **values)]
    if _has_unreachable_targets(trace):
        low, high = trace.targets.min(), trace.targets.max()
        key = f"network.{'bipolar' if trace.config.output == 'bipolar' else 'output'}-range"
        sentences.append(translate(key, low=low, high=high))
    if not outcome.is_success or outcome.code == "converged":
        sentences += _describe_limits(state, trace, outcome)
    return OutcomeSummary(translate(f"outcome.{outcome.code}", epoch=outcome.epoch), sentences)


def _choose_sentence(
    state: AppState, trace: NetworkTrace, outcome: TrainingOutcome
) -> tuple[str, dict[str, Any]]:
    """Return the key of the verdict's sentence, and the values that only it needs."""
    code, trial, test = outcome.code, outcome.trial, state.measure_test_curves(trace)
    if trace.overflowed:
        return "verdict.overflow", {}
    if code == "solved":
        if (wrong := trace.curves.wrong) is None:
            return "network.solved-r-squared", {}
        return f"network.solved-{'accuracy' if wrong[outcome.epoch :].any() else 'all'}", {}
    if code == "converged":
        return "network.converged", {"least": find_minimum_loss(trace)}
    if code == "overfitting" and test:
        return "network.overfitting", {"best": test.loss[outcome.epoch], "last": test.loss[-1]}
    if code == "regularised" and test and trial:
        other = trial.measure_curves(test.inputs, test.targets).loss[-1]
        key = "network.early-stopping" if trial.n_epochs > trace.n_epochs else "network.l2-works"
        return key, {"last": test.loss[-1], "other": other, "epochs": trial.n_epochs}
    if code == "stuck" and trial:
        key = "network.plateau" if _matches_best_line(trace) else "network.stuck"
        return key, {"epochs": trial.n_epochs, "other": trial.curve[-1]}
    return f"network.{code}", {}


def _describe_limits(state: AppState, trace: NetworkTrace, outcome: TrainingOutcome) -> list[str]:
    """Return the checked facts that hold an unsolved run back."""
    translate, names, hidden = state.translate, get_unit_names(state), trace.config.sizes[1:-1]

    def join_names(units: list[metrics.UnitIndex]) -> str:
        indices = (sum(hidden[:layer]) + unit for layer, unit in units)
        return translate("list.comma").join(names[index] for index in indices)

    groups, dead = metrics.find_identical_units(trace), metrics.find_dead_units(trace)
    sentences = [translate("network.identical", names=join_names(group)) for group in groups[:1]]
    sentences += [translate("network.dead", names=join_names(dead))] if dead else []
    if outcome.code in ("stuck", "converged") and state.data.classes and not hidden:
        sentences.append(translate("network.linear-boundary"))
    trial = outcome.trial
    is_unfinished = outcome.code == "needs-more-epochs" and trial and not trial.overflowed
    if trial and is_unfinished and not classify_curves(trial, trial.curves, None).is_success:
        epochs, loss = trial.n_epochs, trial.curve[-1]
        sentences.append(translate("network.continued", epochs=epochs, other=loss))
    return sentences


def _has_unreachable_targets(trace: NetworkTrace) -> bool:
    lowest = {"sigmoid": 0, "bipolar": -1}.get(trace.config.output)
    return lowest is not None and not lowest <= trace.targets.min() <= trace.targets.max() <= 1


def _matches_best_line(trace: NetworkTrace) -> bool:
    if trace.classes is not None:
        return False
    min_loss = sum(LossSurface(trace.inputs, y).min_error for y in trace.targets.T)
    min_loss /= 2 if trace.config.loss == "squared" else 1
    baseline = metrics.get_baseline_loss(trace.config, trace.targets)
    return metrics.get_final_median(trace.curve) <= get_converged_loss(min_loss, baseline)


def suggest_changes(
    state: AppState, model: Any, outcome: TrainingOutcome, progress: Progress
) -> list[Suggestion]:
    trace: NetworkTrace = model.trace_
    if _has_unreachable_targets(trace):
        # The app scales the targets of a linear output, so this trial is not the core's to make.
        linear = replace(state, settings=Settings(state.settings, output="linear"))
        trial: Any = linear.experiment.run(progress)
        errors = [metrics.get_error_fractions(run.config, run.curves)[-1] for run in (trial, trace)]
        if errors[0] < errors[1]:
            return [Suggestion("output", {"output": "linear"}, judge(trial, forecast=False).code)]
    test = state.test_set
    test = test and (state.experiment.scale_features(test[0]), test[1])
    limits = get_suggestion_limits(state.epoch_cost)
    suggestions = ways_to_solve(model, limits, test, progress, outcome)
    has_hidden = state.algorithm.has_setting("hidden")
    return [item for item in suggestions if has_hidden or "hidden" not in item.changes]


def describe_cause(
    state: AppState, trace: NetworkTrace, outcome: TrainingOutcome, suggestions: list[Suggestion]
) -> list[str]:
    """Name the rate or the L2 penalty as the cause, if a trial with less of it did better."""
    for kind, changes, _, loss in suggestions:
        if kind == "lower-rate" and is_oscillating(outcome, trace.curve):
            key = "network.rate-too-high"
        elif kind == "lower-l2":
            key = "network.l2-too-strong"
        else:
            continue
        metric = state.translate(f"network.metric-{'test' if state.data.test_data else 'training'}")
        return [state.translate(key, metric=metric, loss=loss, **changes)]
    return []
