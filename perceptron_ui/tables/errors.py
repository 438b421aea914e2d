"""The limits of a table, and the error raised for a table that cannot be used."""

from collections.abc import Mapping
from typing import Any

from ..i18n.translator import Message

MAX_BYTES = 20 * 2**20
MAX_ROWS, MAX_COLUMNS, MAX_CELLS = 200_000, 1_000, 5_000_000
MAX_CLASSES, MAX_FEATURES = 50, 100
MAX_MAGNITUDE = 1e15

Options = Mapping[str, Any]  # keyword arguments of `read_table`


class TableError(ValueError):
    """Names the cause and the remedy. `message` is the translatable text.

    An error with `answers` is a question: each answer's translation key maps to the options that
    resolve it. `sheet` and `sheets` are set if a workbook's sheets could be listed.
    """

    def __init__(self, key: str, /, answers: Options | None = None, **values: Any) -> None:
        self.key, self.answers = key, answers or {}
        self.message = Message(f"table-error.{key}", **values)
        self.sheet, self.sheets = "", list[str]()
        super().__init__(self.message)


def check_size(row_count: int = 0, column_count: int = 0) -> None:
    if row_count > MAX_ROWS:
        raise TableError("rows", limit=MAX_ROWS)
    if column_count > MAX_COLUMNS:
        raise TableError("columns", limit=MAX_COLUMNS)
