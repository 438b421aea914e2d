"""Choose the settings that an upload opens on, by trial runs."""

from dataclasses import replace

from perceptron_core.analysis.suggestions import list_round_epochs

from ..algorithms.base import get_algorithm
from ..state.app_state import AppState
from ..state.url_codec import change_settings
from ..state.value_types import serialize_values


def apply_initial_settings(state: AppState) -> AppState:
    """Return `state` with the first trial's settings that reach the algorithm's goal, if any do."""
    trials = get_algorithm(state).list_upload_trials(state)
    for changes, max_epochs in trials if len(trials) > 1 else ():
        if epochs := _find_goal_epochs(
            change_settings(state, serialize_values(changes)), max_epochs
        ):
            return change_settings(state, serialize_values(changes | {"epochs": epochs}))
    return change_settings(state, serialize_values(trials[0].changes))


def _find_goal_epochs(state: AppState, max_epochs: int) -> int | None:
    """Return a round number of epochs, at least the current one, that reaches the goal."""
    choices = list_round_epochs(state.settings.epochs, max(state.settings.epochs, max_epochs))
    trace = replace(state.experiment, n_iter=choices[-1]).run()
    is_reached = get_algorithm(state).mark_goal_epochs(state, trace)
    return next((n for n in choices if n < len(is_reached) and is_reached[n]), None)
