"""The actions on a question. Each leads to the next question, or to feedback on this one."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from perceptron_core.arrays import Floats

from ..i18n.translator import Message
from ..state.app_state import ActionHandler, AppState, DraftInput
from ..state.number_parsing import ValidationError, parse_number
from ..state.url_codec import change_settings, update_session
from .exercise import Exercise


def _check_answer(state: AppState, exercise: Exercise, texts: tuple[str, ...]) -> AppState:
    """Text that is not a number gets a validation message, and no hint."""
    pairs = zip(exercise.question.names, texts, strict=True)
    if blank_names := [name for name, text in pairs if not text.strip()]:
        return _set_feedback(state, Message("practice.blank", names=", ".join(blank_names)), "text")
    try:
        return _grade_numbers(state, exercise, np.array([parse_number(text) for text in texts]))
    except ValidationError as error:
        return _set_feedback(state, error.message, "text")


def _check_no_mistake(state: AppState, exercise: Exercise, _: Any) -> AppState:
    question = exercise.question
    if question.unchanged is None:
        return state
    if exercise.trace.is_update(np.array([exercise.answered + 1]))[0]:
        return _set_feedback(state, question.hint(question.unchanged), "warning")
    return _accept_answer(state, exercise)


def _show_answer(state: AppState, exercise: Exercise, _: Any) -> AppState:
    after = _set_progress(state, exercise.answered + 1)
    return _set_feedback(after, Message("practice.shown"), "text")


def _skip_steps(state: AppState, exercise: Exercise, _: Any) -> AppState:
    after = _set_progress(state, exercise.skip_target)
    if exercise.question.unchanged is None:
        return after
    count = exercise.skip_target - exercise.answered
    key = "practice.skipped" if count else "practice.none-skipped"
    key += "-update" * exercise.run.updates_when_correct
    return _set_feedback(after, Message(key, count=count), "text")


def _grade_numbers(state: AppState, exercise: Exercise, numbers: Floats) -> AppState:
    question = exercise.question
    if question.rounding.accepts(numbers, question.answer).all():
        return _accept_answer(state, exercise)
    return _set_feedback(state, question.hint(numbers), "warning")


def _accept_answer(state: AppState, exercise: Exercise) -> AppState:
    after = _set_progress(state, exercise.answered + 1)
    return _set_feedback(after, Message("practice.right"), "success")


def get_progress_changes(answered: int) -> dict[str, str | None]:
    """Return the query changes for `answered` steps. They reset the lesson's `done`."""
    return {"answered": str(answered), "done": None}


def _set_progress(state: AppState, answered: int) -> AppState:
    return change_settings(state, get_progress_changes(answered))


def _set_feedback(state: AppState, message: Message, variant: str) -> AppState:
    return update_session(state, drafts={"answer": DraftInput(variant, message)})


# By action kind. Each takes the state, its exercise and the texts of the form's fields.
ANSWER_HANDLERS: dict[str, Callable[[AppState, Exercise, Any], AppState]] = {
    "check": _check_answer,
    "no-mistake": _check_no_mistake,
    "show-me": _show_answer,
    "skip": _skip_steps,
}


def create_answer_handlers(
    find_exercise: Callable[[AppState], Exercise | None],
) -> dict[str, ActionHandler]:
    """Return the action handlers of a page whose exercise `find_exercise` gives."""

    def handle_answer(kind: str, state: AppState, exercise_id: str, texts: Any) -> AppState:
        exercise = find_exercise(state)
        if not exercise or exercise.is_finished or exercise.id != exercise_id:
            return state  # a double click, or the run has changed since
        return ANSWER_HANDLERS[kind](state, exercise, texts)

    return {kind: partial(handle_answer, kind) for kind in ANSWER_HANDLERS}
