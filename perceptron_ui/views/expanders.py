"""The controls inside each expander. They are built only while it is open."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from perceptron_core.arrays import Progress
from perceptron_core.linear.perceptron import FORMS

from ..algorithms.base import get_algorithm
from ..algorithms.perceptron import build_corrections_table
from ..state.actions import Action
from ..state.app_state import AppState
from ..state.conventions import describe_convention
from ..state.drawing import can_convert_to_drawing, get_undo_states, validate_grid
from ..state.grid_draft import get_grid_rows
from ..state.network_shape import get_initial_unit_weights, get_unit_names
from ..state.notation import get_class_labels, get_weight_names, to_displayed
from ..state.number_parsing import ValidationError
from ..state.points import MAX_FEATURES, list_labels
from ..state.value_types import NumberType, serialize_value
from .controls import Button, Control, Form, Grid, Group, Input, Select, Table, TextBlock, TextInput
from .inputs import build_control, build_slider_control, build_text_input, list_setting_names

MAX_TABLE_ROWS = 10_000  # in the table of updates


def _build_setting_controls(state: AppState, expander: str) -> Iterator[Input]:
    return (build_slider_control(state, name) for name in list_setting_names(state, expander))


def build_edit_button(state: AppState) -> Iterator[Control]:
    if can_convert_to_drawing(state):
        label = state.translate("action.edit-points")
        yield Button("edit-points", label, Action("edit-points"), is_full_width=True)


def build_data_options(state: AppState) -> Iterator[Control]:
    translate = state.translate
    yield from _build_setting_controls(state, "data")
    yield from build_edit_button(state)
    if state.dataset.is_drawing:
        download, clear = Action("download", "points"), Action("set", "", {"points": None})
        yield Button(
            "get-points", translate("action.download-points"), download, is_full_width=True
        )
        yield Button("clear", translate("action.clear-points"), clear, is_full_width=True)


def build_more_settings(state: AppState) -> Iterator[Control]:
    has_units = state.algorithm.has_setting("weights")
    has_separate_inputs = state.data.X.shape[1] <= 2 and not state.has_threshold
    for control in _build_setting_controls(state, "more"):
        name = control.name
        if has_separate_inputs or name not in ("b", "w1", "w2"):
            yield control
        if name == "start" and state.settings.start == "hand" and has_units:
            yield from _build_unit_inputs(state)
        elif name == "start" and state.settings.start == "hand" and not has_separate_inputs:
            yield _build_weights_input(state, "all-weights")
    has_book = state.registry.settings["book"].is_visible(state)
    if has_book:
        yield build_control(state, "book")
    if not has_book or state.settings["book"] == "custom":
        yield from _build_setting_controls(state, "book")
    if has_book:
        lines = [TextBlock(line, "caption") for line in describe_convention(state)]
        yield Group("formulas", lines, is_inline=True)
    yield Button(
        "classic", state.translate("action.classic"), Action("start-over"), is_full_width=True
    )


def _build_weights_input(state: AppState, name: str) -> TextInput:
    shown = slice(not state.has_bias, 1 + MAX_FEATURES)
    names, start = get_weight_names(state)[shown], np.zeros(1 + state.data.X.shape[1])
    start = np.array(state.initial_weights) if state.settings.start == "hand" else start
    text = ", ".join(map(serialize_value, to_displayed(state, start)[: len(names)].tolist()))
    label = state.translate("setting.all-weights", names=", ".join(names))
    text = "" if state.settings.start == "random" else text
    return build_text_input(state, name, label, text, Action("type-start", name))


def _build_unit_inputs(state: AppState) -> Iterator[Control]:
    starts = get_initial_unit_weights(state) if state.is_trainable else []
    for index, (name, start) in enumerate(zip(get_unit_names(state), starts, strict=False)):
        label = state.translate(f"setting.unit{'-without-bias' * (not state.has_bias)}", name=name)
        text = ", ".join(map(serialize_value, start[not state.has_bias :].tolist()))
        action = Action("type-unit", f"unit-{index}")
        yield build_text_input(state, action.name, label, text, action)


def build_points_grid(state: AppState) -> Iterator[Control]:
    translate, data, drafts = state.translate, state.all_data, state.session.drafts
    counts = {str(count): str(count) for count in range(1, MAX_FEATURES + 1)}
    features = Select(
        name="features",
        label=translate("setting.features"),
        value=str(data.X.shape[1]),
        options=counts,
        action=Action("features"),
    )
    submit = Button("read-points", translate("table.read"), Action("paste-points"))
    fields, label = [translate("action.paste-rows")], translate("action.paste")
    paste = Form("paste-points", fields, [submit], lines=8, popover_label=label)
    undo_action = Action("undo") if get_undo_states(state) else None
    undo = Button("undo-points", translate("action.undo"), undo_action)
    has_units = state.algorithm.has_setting("weights")
    start = [] if has_units else [_build_weights_input(state, "grid-weights")]
    yield Group("question", [features, *start, paste, undo], is_horizontal=True)
    error = drafts.get("paste", (None, None))[1]
    has_two_labels = state.dataset.has_classes and list_labels(state.settings.points) == [-1, 1]
    key = "column.class-of" if has_two_labels else "column.target"
    class_column = translate(key, **get_class_labels(state))
    yield Grid(
        name="points",
        label=translate("expander.points"),
        columns=[*data.axes, class_column] if data.classes else data.axes,
        value=get_grid_rows(state),
        error=translate.translate_message(error) if error else "",
        action=Action("type-points"),
    )
    if error := validate_grid(state):
        # No alert, since the page's notices announce the same message.
        yield TextBlock(translate.translate_message(error))


def build_update_tables(state: AppState) -> Iterator[Control]:
    translate, first, error = state.translate, 1, ""
    max_updates = len(state.data.y) * state.settings.epochs
    text = state.session.drafts.get("first-update", ("1", None))[0]
    try:
        first = int(NumberType(1, max_updates, is_integer=True).parse_input(text))
    except ValidationError as exception:
        error = translate.translate_message(exception.message)
    if max_updates > MAX_TABLE_ROWS:
        label = translate("action.first-update", count=MAX_TABLE_ROWS)
        action = Action("first-update")
        yield TextInput(name="first-update", label=label, value=text, error=error, action=action)
    yield Table(partial(_compute_update_rows, state, first))
    if state.algorithm.has_setting("form"):
        factor = state.settings.eta * FORMS[state.form]
        key = "note.dual-binary" if state.form == "binary" else "note.dual"
        yield TextBlock(translate(key, factor=factor))
        yield Table(lambda progress: build_corrections_table(state, state.experiment.run(progress)))


def _compute_update_rows(state: AppState, first: int, progress: Progress) -> dict[str, object]:
    trace = state.experiment.run(progress)
    numbers = np.arange(first, min(first + MAX_TABLE_ROWS, trace.n_updates + 1))
    return get_algorithm(state).build_update_table(state, trace, numbers)
