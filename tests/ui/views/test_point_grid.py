"""Rows in the grid of points are never dropped silently, and persist across actions."""

import pytest
from samples import ALL_EXPANDERS, get_page_text, iter_controls, open_url, use_control

from perceptron_ui.state.actions import Action
from perceptron_ui.state.reducer import apply_action
from perceptron_ui.views.controls import Grid

ROWS = (("1", "2", "1"), ("3", "", "1"), ("5", "6", "-1"))


def type_rows(rows, url="/?data=drawn"):
    return apply_action(
        open_url(url, open_expanders=ALL_EXPANDERS), Action("type-points", value=rows)
    )


def get_grid(state):
    return next(control for control in iter_controls(state) if isinstance(control, Grid))


def get_messages(state):
    return [item.text for item in iter_controls(state) if getattr(item, "variant", "") == "warning"]


def test_rows_with_a_blank_cell_are_named():
    state = type_rows((*ROWS, ("", " ", ""), ("7", "8", "")))
    assert state.settings.points == ((1, 2, 1), (5, 6, -1))
    assert "blank cell are not trained on: 2, 5." in get_messages(state)[0]
    assert "not trained on: 2, 5." in get_page_text(
        apply_action(state, Action("toggle-expander", "points", False))
    )
    assert get_messages(type_rows((ROWS[0], ("", "", "")))) == []


@pytest.mark.parametrize("rows", [ROWS, (*ROWS, ("o.5", "1", "1"))])
@pytest.mark.parametrize(
    "actions",
    [
        [("Textbook", "Li Hang")],
        [("Learning rate η", "0.5")],
        [("Dataset", "AND gate"), ("Dataset", "Draw two classes or more")],
        [("Lesson", None), ("Perceptron", None)],
    ],
)
def test_unfinished_rows_and_their_message_persist_across_other_actions(rows, actions):
    state = type_rows(rows)
    messages = get_messages(state)
    for label, value in actions:
        state = use_control(state, label, value)
    assert len(messages) == 1
    assert (get_grid(state).value, get_messages(state)) == (rows, messages)


def test_typed_classes_follow_the_textbook():
    state = type_rows((*ROWS, ("", "4", "−1")))
    state = use_control(state, "Textbook", "Russell and Norvig (0 and 1)")
    assert get_grid(state).value == (*ROWS[:2], ("5", "6", "0"), ("", "4", "0"))


def test_an_unfinished_row_persists_across_a_drawn_point_and_another_feature():
    state = apply_action(type_rows(ROWS), Action("draw", "drawn", "1_2_1~5_6_-1~7_8_1"))
    assert get_grid(state).value == (*ROWS, ("7", "8", "1"))
    assert get_grid(use_control(state, "Features", "3")).value[1] == ("3", "", "", "1")


def test_a_pasted_question_replaces_unfinished_rows():
    state = apply_action(type_rows(ROWS), Action("paste-points", value=("1 2 1\n5 6 -1",)))
    assert (get_grid(state).value, get_messages(state)) == (ROWS[::2], [])
