"""The text in the grid of points, which may hold rows that are not points yet."""

from collections.abc import Sequence
from typing import Any

from .app_state import AppState
from .notation import to_class_number
from .url_codec import load_value, store_value
from .value_types import serialize_value

Rows = tuple[tuple[str, ...], ...]

_NEGATIVE_CLASS_TEXTS = ("0", "-1", "−1", "-", "−")


def save_draft(state: AppState, rows: Rows) -> AppState:
    """Keep the typed `rows` for this dataset, with the points and class labels they belong to."""
    draft = [rows, serialize_value(state.settings.points), _get_negative_class(state)]
    return store_value(state, "grid-draft", (state.settings.data,), draft if rows else None)


def load_draft(state: AppState) -> Any:
    """Return the rows, the points and the negative class that `save_draft` kept, or None."""
    return load_value(state, "grid-draft", (state.settings.data,))


def get_grid_rows(state: AppState) -> Rows:
    """Return the rows as typed or, if the points have changed since, with the incomplete ones."""
    settings, has_classes = state.settings, state.dataset.has_classes
    typed_rows, typed_points, typed_class = load_draft(state) or ([], None, None)
    if has_classes and typed_class != (negative_class := _get_negative_class(state)):
        for row in typed_rows:
            row[-1] = negative_class if row[-1].strip() in _NEGATIVE_CLASS_TEXTS else row[-1]
    if typed_points == serialize_value(settings.points):
        return tuple(_resize_row(row, settings.features) for row in typed_rows)
    first_label = to_class_number(state, -1) if has_classes else -1
    rows = [
        tuple(map(serialize_value, (*features, first_label if y == -1 else y)))
        for *features, y in settings.points
    ]
    for index in find_incomplete_rows(typed_rows):
        rows.insert(index, _resize_row(typed_rows[index], settings.features))
    return tuple(rows)


def find_incomplete_rows(rows: Sequence[Sequence[str]]) -> list[int]:
    """Return the index of each row that has both blank and filled cells."""
    return [index for index, row in enumerate(rows) if len({not cell.strip() for cell in row}) == 2]


def _get_negative_class(state: AppState) -> str:
    return serialize_value(to_class_number(state, -1))


def _resize_row(row: Sequence[str], feature_count: int) -> tuple[str, ...]:
    return *(*row[:-1], *[""] * feature_count)[:feature_count], row[-1]
