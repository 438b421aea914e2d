"""What to change after a network's run has failed. Each suggestion has had a trial run."""

from collections.abc import Iterator
from typing import Any

from numpy.typing import ArrayLike

from ..arrays import Floats, Progress, ignore_progress, scale_progress
from ..curves import Curves, get_final_window
from ..network.activations import get_class_indices
from ..network.estimators import Network
from ..network.trace import NetworkTrace
from .network_metrics import CLEAR_RATIO, is_clearly_lower
from .outcomes import TrainingOutcome, classify_curves, judge
from .suggestions import Limits, Suggestion, list_round_epochs

MAX_TOTAL_COST = 120_000  # of all trials, in updates of a small network
MAX_UNITS = 8  # in a layer
MAX_SUGGESTIONS = 2

Candidate = tuple[str, dict[str, Any]]  # a suggestion's kind and its changes


def ways_to_solve(
    model: Network,
    limits: Limits,
    held_out: tuple[ArrayLike, ArrayLike] | None = None,
    progress: Progress = ignore_progress,
    outcome: TrainingOutcome | None = None,
) -> list[Suggestion]:
    """Return up to two suggestions for a fitted network, of different kinds.

    After each the run is solved or has converged. Failing that, return the one change that lowered
    the loss most, if it did so clearly. With a test set `held_out=(X, y)`, the loss is the test
    loss, no suggestion raises it or overfits, and any change that ends overfitting counts.
    Pass `outcome` if the run has been judged already.
    """
    trace = model.trace_
    test = trace.curves_on(*held_out) if held_out else None
    outcome = outcome or judge(trace, held_out=test, progress=lambda _: progress(0.0))
    if outcome.code in ("solved", "regularised"):
        return []
    loss, y = (test or trace.curves).loss, trace.targets
    labels = y if trace.classes is None else trace.classes.take(get_class_indices(y.T, 0.5))
    suggestions = {item.kind: item for item in _suggest_more_epochs(trace, test, outcome, limits)}
    fallbacks, total_cost = list[Suggestion](), 0.0
    for kind, changes in _list_candidates(model, outcome, limits):
        candidate = type(model)(**(model.get_params() | changes))
        cost = candidate.n_iter * trace.estimate_epoch_cost(candidate.hidden)
        if (
            len(suggestions) == MAX_SUGGESTIONS
            or kind in suggestions
            or total_cost + cost > MAX_TOTAL_COST
        ):
            continue
        report = scale_progress(progress, total_cost / MAX_TOTAL_COST, cost / MAX_TOTAL_COST)
        X = trace.inputs[:, 1:]
        trial = candidate.fit(X, labels, classes=trace.classes, progress=report).trace_
        total_cost += cost
        trial_test = test and trial.measure_curves(test.inputs, test.targets)
        trial_loss = (trial_test or trial.curves).loss
        result = judge(trial, held_out=trial_test, forecast=False)
        if result.code in ("overfitting", "diverged") or trial_loss[-1] >= loss[-1]:
            continue
        suggestion = Suggestion(kind, changes, result.code, float(trial_loss[-1]))
        if (result.is_success and result.code != outcome.code) or outcome.code == "overfitting":
            suggestions[kind] = suggestion
        elif is_clearly_lower(trial_loss, loss):
            fallbacks.append(suggestion)
    return list(suggestions.values()) or sorted(fallbacks, key=lambda fallback: fallback.loss)[:1]


def is_oscillating(outcome: TrainingOutcome, loss: Floats) -> bool:
    """Whether the run diverged, or its `loss` curve rose clearly within the final window."""
    window = get_final_window(loss)
    return outcome.code == "diverged" or bool((window[1:] > CLEAR_RATIO * window[:-1]).any())


def _suggest_more_epochs(
    trace: NetworkTrace, test: Curves | None, outcome: TrainingOutcome, limits: Limits
) -> Iterator[Suggestion]:
    """Yield the first round number of epochs at which the outcome's own trial has succeeded."""
    if (trial := outcome.trial) is None or trial.overflowed:
        return
    trial_test = test and trial.measure_curves(test.inputs, test.targets)
    for epochs in list_round_epochs(trace.n_epochs, min(trial.n_epochs, limits.most_epochs))[1:]:
        training, longer = trial.curves.truncate(epochs), trial_test and trial_test.truncate(epochs)
        result, loss = classify_curves(trial, training, longer), (longer or training).loss[-1]
        if result.is_success and loss < (test or trace.curves).loss[-1]:
            yield Suggestion("run-on", {"n_iter": epochs}, result.code, float(loss))
            return


def _list_candidates(
    model: Network, outcome: TrainingOutcome, limits: Limits
) -> Iterator[Candidate]:
    """Yield the changes that are worth a trial, the likeliest first."""

    def scale_rate(*factors: float) -> Iterator[Candidate]:
        for eta in dict.fromkeys(limits.round_rate(model.eta * factor) for factor in factors):
            if eta != model.eta:
                yield "lower-rate" if eta < model.eta else "higher-rate", {"eta": eta}

    if outcome.code == "overfitting":
        yield "stop-early", {"n_iter": outcome.epoch}
        yield from (("l2", {"l2": l2}) for l2 in (0.01, 0.03, 0.003, 0.1) if l2 > model.l2)
        return
    if outcome.code == "diverged":
        yield from scale_rate(*(0.1**power for power in range(1, 9)))
        return
    has_random_start = isinstance(model.w0, str)
    if model.hidden and not has_random_start:
        yield "random-start", {"w0": "random"}
    if not model.bias:
        yield "bias", {"bias": True}
    yield from (("lower-l2", {"l2": l2}) for l2 in (0.01, 0.001, 0.0) if l2 < model.l2)
    if model.decay and outcome.code != "converged":
        yield "no-decay", {"decay": 0.0}
    if outcome.code != "converged":  # at a convex minimum, only another model can do better
        is_fast = is_oscillating(outcome, model.trace_.curve)
        yield from scale_rate(0.1, 0.01) if is_fast else scale_rate(10, 3, 100, 10_000)
    seeds = [model.seed + offset for offset in range(1, 7) if has_random_start and model.hidden]
    yield from (("seed", {"seed": seed}) for seed in seeds[:2])
    doubled = tuple(max(n, min(2 * n, MAX_UNITS)) for n in model.hidden) or (4,)
    widest = tuple(max(n, MAX_UNITS) for n in doubled)
    for hidden in dict.fromkeys([doubled, widest, widest + (MAX_UNITS,) * (len(widest) < 3)]):
        if hidden != tuple(model.hidden):  # given weights would not fit the new layers
            yield "more-units", {"hidden": hidden} | ({} if has_random_start else {"w0": "random"})
    if outcome.code != "converged":
        yield from scale_rate(0.2, 0.04)
    yield from (("seed", {"seed": seed}) for seed in seeds[2:])
