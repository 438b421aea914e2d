"""The actions on a drawing. The player handles clicks and drags, and sends the new points."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from ..i18n.formatting import truncate_text
from ..i18n.translator import Message
from .app_state import AppState, DraftInput, QueryParams
from .grid_draft import Rows, find_incomplete_rows, get_grid_rows, load_draft, save_draft
from .number_parsing import ValidationError, split_numbers
from .points import (
    MAX_FEATURES,
    MAX_MAGNITUDE,
    MAX_POINTS,
    Points,
    are_valid_labels,
    get_axis_ranges,
    round_for_url,
)
from .url_codec import VIEW_SETTINGS, change_settings, restart_playback, update_session
from .value_types import NumberType, serialize_value

DRAWING_SETTINGS = ("data", "points", "features", "window", "names")
MAX_UNDOS = 100
_TUPLE_PATTERN = r"[(\[（]+([^][()（）\n]*[,，;][^][()（）\n]*)[)\]）]+"


def can_convert_to_drawing(state: AppState) -> bool:
    rows, features = state.all_data.X.shape
    fits = 0 < rows <= MAX_POINTS and features <= MAX_FEATURES
    return fits and state.data.y.ndim == 1 and not state.dataset.is_drawing


def get_drawing_dataset(state: AppState, has_classes: bool) -> str:
    return next(
        name
        for name, dataset in state.registry.datasets.items()
        if dataset.is_drawing and dataset.has_classes == has_classes
    )


def convert_to_drawing(state: AppState, *_: Any) -> AppState:
    """Turn a small dataset into a drawing with the same run."""
    if not can_convert_to_drawing(state):
        return state
    data = state.all_data
    rows = np.column_stack([round_for_url(column) for column in (*data.X.T, data.y)])
    ranges = np.reshape(get_axis_ranges(data, origin=False), (2, 2))
    drawing = {
        "features": data.X.shape[1],
        "data": get_drawing_dataset(state, bool(data.classes)),
        "points": tuple(map(tuple, rows.tolist())),
        "window": tuple(np.concatenate([round_for_url(axis) for axis in ranges]).tolist()),
        "names": tuple(name.replace("_", " ") for name in data.short_axes + data.short_classes),
    }
    run = {
        name: state.settings[name] for name in state.registry.settings if name not in VIEW_SETTINGS
    }
    changes = {
        name: serialize_value(value) for name, value in (run | drawing).items() if value != ()
    }
    return restart_playback(save_draft(change_settings(state, changes), ()))


def set_drawn_points(state: AppState, data: str, text: str) -> AppState:
    """Apply the player's serialized points, unless their dataset `data` is no longer selected."""
    return change_settings(state, {"points": text}) if data == state.settings.data else state


def type_points(state: AppState, _: str, rows: Rows) -> AppState:
    """Use the grid's complete `rows` as the points, and keep all of them as a draft."""
    if not state.dataset.is_drawing:
        return state
    changes = {"features": str(state.settings.features)}
    with suppress(ValidationError):  # `validate_grid` reports it, and the points are unchanged
        changes["points"] = serialize_value(_parse_complete_rows(state, rows))
    return save_draft(change_settings(state, changes), rows)


def validate_grid(state: AppState) -> Message | None:
    """Return why some typed rows are not trained on, or None if all are."""
    if not load_draft(state):
        return None
    rows = get_grid_rows(state)
    try:
        _parse_complete_rows(state, rows)
    except ValidationError as error:
        return error.message
    numbers = ", ".join(str(index + 1) for index in find_incomplete_rows(rows))
    return Message("validation.incomplete-rows", rows=truncate_text(numbers)) if numbers else None


def _parse_complete_rows(state: AppState, rows: Rows) -> Points:
    return _parse_rows(state, [row for row in rows if all(cell.strip() for cell in row)])


def paste_points(state: AppState, _: str, texts: tuple[str]) -> AppState:
    """Replace the points by pasted rows, whose width sets the number of features."""
    text = re.sub(_TUPLE_PATTERN, _unwrap_tuple, texts[0].replace('"', ""))
    lines = [line for line in text.splitlines() if line.strip(" \t,;[]")]
    rows = [line.strip().split("\t") if "\t" in line else split_numbers(line) for line in lines]
    if rows and not any(re.fullmatch(r"[\d\W]+", cell) for cell in rows[0]):
        del rows[0]  # a header
    try:
        widths = {len(row) - 1 for row in rows}
        if len(widths) != 1 or not 1 <= min(widths) <= MAX_FEATURES:
            raise ValidationError("rows", maximum=MAX_FEATURES)
        points = _parse_rows(state, rows)
    except ValidationError as error:
        return update_session(state, drafts={"paste": DraftInput(texts, error.message)})
    after = change_settings(state, {"points": serialize_value(points), "names": None})
    return restart_playback(save_draft(after, ()))


def _unwrap_tuple(match: re.Match[str]) -> str:
    """Remove the brackets of "(2,1)", and add a space so that it is not parsed as one decimal."""
    inner = match[1]
    return f" {inner if re.search('[ ;]', inner) else inner.replace(',', ', ')} "


def set_features(state: AppState, _: str, count: str) -> AppState:
    """Pad each point with zeros, or truncate it, to `count` features."""
    rows, width = state.settings.points, int(count)
    resized = tuple((*(*row[:-1], *[0.0] * width)[:width], row[-1]) for row in rows)
    changes = {"points": serialize_value(resized), "features": count, "names": None}
    return change_settings(state, changes)


def _parse_rows(state: AppState, rows: Sequence[Sequence[str]]) -> Points:
    if len(rows) > MAX_POINTS:
        raise ValidationError("too-many-points", maximum=MAX_POINTS)
    parse = NumberType(-MAX_MAGNITUDE, MAX_MAGNITUDE).parse_input
    signs = {"+": "1", "-": "-1", "−": "-1"}
    cells = ((*row[:-1], signs.get(row[-1].strip(), row[-1])) for row in rows)
    points = tuple(tuple(map(parse, row)) for row in cells)
    if state.dataset.has_classes and not are_valid_labels({point[-1] for point in points}):
        raise ValidationError("class")
    return points


def _get_drawing_query(state: AppState) -> QueryParams | None:
    if not (state.page_config.has_run and state.dataset.is_drawing):
        return None
    return {name: state.query[name] for name in DRAWING_SETTINGS if name in state.query}


def record_undo_state(before: AppState, after: AppState) -> AppState:
    """Return `after`, with the drawings of both states in its history, unless they are there."""
    history = after.session.drawing_history
    for drawing in filter(None, map(_get_drawing_query, (before, after))):
        if [query for query in history if query["data"] == drawing["data"]][-1:] != [drawing]:
            history = (*history[-MAX_UNDOS:], drawing)
    is_unchanged = history is after.session.drawing_history
    return after if is_unchanged else update_session(after, drawing_history=history)


def get_undo_states(state: AppState) -> list[QueryParams]:
    """Return the earlier versions of the current drawing, oldest first."""
    history = state.session.drawing_history
    return [query for query in history if query["data"] == state.settings.data][:-1]


def undo_drawing(state: AppState, *_: Any) -> AppState:
    if not (undo_states := get_undo_states(state)):
        return state
    history = state.session.drawing_history
    others = [query for query in history if query["data"] != state.settings.data]
    after = change_settings(state, dict.fromkeys(DRAWING_SETTINGS) | undo_states[-1])
    return update_session(after, drawing_history=(*others, *undo_states))
