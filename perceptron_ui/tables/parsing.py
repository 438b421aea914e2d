"""Split delimited text into a DataFrame of raw cells."""

import csv
import io
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from itertools import islice, zip_longest
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..i18n.translator import Message
from .errors import MAX_BYTES, MAX_CELLS, MAX_ROWS, TableError, check_size
from .layout import COMMENT, WHITESPACE, Layout, detect_separator, split_line
from .values import MISSING_VALUES, are_region_codes, find_required_marks, parse_number

_CHARACTERS = {"point": ".", "comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "pipe": "|"}
_SAMPLE_LENGTH, _SAMPLE_LINES = 400_000, 300  # the part of the text that determines the layout
# One record: a line, or several if a quoted cell contains a line break.
_RECORD = re.compile(r'(?:"[^"\n]*\n[^"]{0,200}"(?=[,;\t\n])|"[^"\n]*"|[^\n])*+\n')


class ReadOptions(NamedTuple):
    """Overrides of the reader's detection. Rows count from 1 below the header, without blanks."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str = ""  # a character, or its name in _CHARACTERS
    decimal: str = ""  # likewise
    header_line: int | None = None  # counts from 1; 0 means no header
    transpose: bool | None = None
    date_order: str | None = None  # "dmy" or "mdy"
    types: Iterable[tuple[int, str]] = ()  # (column index, type) pairs
    exclude: Collection[int] = ()  # row numbers
    include: Collection[int] = ()  # row numbers that are data, whatever they look like


def parse_text(
    text: str, options: ReadOptions, notes: list[Message]
) -> tuple[Layout, dict[str, "pd.Series[Any]"], str]:
    """Return the layout, the non-empty columns by unique name, and the decimal mark if known."""
    layout, body = _locate_table(text, options, notes)
    if layout.has_series_in_rows if options.transpose is None else options.transpose:
        check_size(layout.width, body.strip().count("\n"))
        rows = [layout.names, *(split_line(line, layout.separator) for line in body.split("\n"))]
        output, transposed = io.StringIO(), zip_longest(*filter(any, rows), fillvalue="?")
        csv.writer(output, delimiter=layout.separator, lineterminator="\n").writerows(transposed)
        notes.append(Message("read.transposed"))
        options = options._replace(separator=layout.separator, header_line=None)
        layout, body = _locate_table(output.getvalue(), options, notes)
    decimal = _CHARACTERS.get(options.decimal, options.decimal)
    sample = [parse_number(cell) for row in layout.sample[:40] for cell in row[:50]]
    marks = decimal or find_required_marks(*np.reshape(sample, (-1, 2)).T)
    decimal = marks if len(marks) == 1 else ""
    notes += [Message("read.no-header")] * (not layout.header_line)
    notes += [Message("read.decimal-comma")] * (decimal == ",")
    frame, columns = _parse_rows(body, layout, decimal), {}
    is_filled = frame.notna().to_numpy()
    row_indices, column_indices = (np.flatnonzero(is_filled.any(axis=axis)) for axis in (1, 0))
    check_size(len(frame) // 2, len(column_indices))  # half of the lines may be blank
    if not len(row_indices):
        raise TableError("header-only")
    if blank_count := len(frame) - len(row_indices):
        notes.append(Message("read.blank-rows", count=blank_count))
        frame = frame.take(row_indices)
    for position, index in enumerate(column_indices.tolist(), start=1):
        name = " ".join("".join(layout.names[index : index + 1]).split())
        while not name or name in columns:
            name = f"{name} #{position}".strip()
        columns[name] = frame[str(index)]
    return layout, columns, decimal


def _locate_table(text: str, options: ReadOptions, notes: list[Message]) -> tuple[Layout, str]:
    """Return the layout, and the text of the data lines without comments."""
    separator = _CHARACTERS.get(options.separator, options.separator)
    blank_count = text.count("\n", 0, len(text[:4000]) - len(text[:4000].lstrip()))
    matches = islice(_RECORD.finditer(text[:_SAMPLE_LENGTH] + "\n"), blank_count + _SAMPLE_LINES)
    lines = [match[0][:-1] for match in matches]
    if len(text) > _SAMPLE_LENGTH and 1 < len(lines) < _SAMPLE_LINES:
        lines.pop()  # truncated
    if (options.header_line or 0) > len(lines):
        raise TableError("header-line", lines=len(lines))
    try:
        layout = Layout(lines, separator or detect_separator(lines), options.header_line)
    except csv.Error:
        raise TableError("long-line") from None
    preamble = lines[: layout.data_start]
    if (count := sum(bool(line.strip(" ,;\t")) for line in preamble) - bool(layout.names)) > 0:
        notes.append(Message("read.skipped", count=count))
    body = text[sum(map(len, preamble)) + len(preamble) :]
    if "#" in body or ("/" in body and "//" in body):  # a one-character search is much faster
        body, count = COMMENT.subn("", body)
        notes += [Message("read.comments", count=count)] * bool(count)
    return layout, body


def _parse_rows(body: str, layout: Layout, decimal: str) -> pd.DataFrame:
    """Return `layout.width` columns. pandas converts those that hold only plain numbers."""
    separator, width = layout.separator, layout.width
    if width * (line_count := body.count("\n")) > MAX_BYTES:  # short rows would be padded
        check_size(line_count)
        raise TableError("cells", limit=MAX_CELLS)
    # A generated header fixes the width, with one spare column for a trailing separator.
    content = (separator.join(map(str, range(width + 1))) + "\n" + body).encode()

    def read_csv(missing_values: set[str], as_text: bool) -> pd.DataFrame:
        return pd.read_csv(
            io.BytesIO(content),
            sep=r"\s+" if separator == WHITESPACE else separator,
            dtype="str" if as_text else None,
            decimal=decimal or ".",
            na_values=list(missing_values),
            keep_default_na=False,
            skipinitialspace=True,
            low_memory=False,
            nrows=2 * MAX_ROWS + 2,
        )

    with suppress(pd.errors.ParserError, OverflowError):
        # While the decimal mark is unknown, 1.500 may mean 1500, so pandas must not convert it.
        frame = read_csv(MISSING_VALUES, separator != "," and not decimal and "." in body)
        # pandas would use the extra cells of a long first row as the index.
        if frame.iloc[:, -1].isna().all() and all(len(r) <= width + 1 for r in layout.sample[:1]):
            texts = {str(n): c for n, c in frame.items() if c.dtype == "str" and c.hasnans}
            if regions := [name for name in texts if are_region_codes(texts[name].dropna())]:
                frame[regions] = read_csv(MISSING_VALUES - {"NA"}, as_text=True)[regions]
            return frame.iloc[:, :-1]
    if separator == "\t" and not _find_ragged_line(body, WHITESPACE, width, min_width=width):
        layout.separator = WHITESPACE  # tabs were repeated for alignment
        return _parse_rows(body, layout, decimal)
    if line := _find_ragged_line(body, separator, width, min_width=0):
        raise TableError("ragged", line=layout.data_start + line, width=width)
    raise TableError("quote")


def _find_ragged_line(body: str, separator: str, width: int, min_width: int) -> int:
    """Return the number of the first line with too many or too few cells, or 0."""
    for line_number, line in enumerate(io.StringIO(body), start=1):
        cells = split_line(line[:100_000].rstrip(), separator)
        if len(cells) > width + (cells[-1:] == [""]) or 0 < len(cells) < min_width:
            return line_number
    return 0
