"""Locate the table in delimited text: its separator, its header and its first data line."""

import csv
import re
from itertools import pairwise, zip_longest
from statistics import median_high, mode

from .errors import TableError, check_size
from .values import MISSING_VALUES, UNIT, is_number, is_word

WHITESPACE = " "  # as a separator: any run of spaces and tabs
# Cells such as #12 and #N/A, and column names such as "# of hours" or "% fat", are not comments.
_NOT_A_COMMENT = r"[\w/!?]+[,;\t]|[A-Z][A-Z/0]+[!?A] | of .*[,;\t]|.*[,;\t] *# ?\w"
COMMENT = re.compile(rf"^ *(#(?!{_NOT_A_COMMENT})|//|%(?![^\n]*[,;\t])).*$", re.M)
_STARTS_AS_NUMBER = re.compile(r"[-+−$(.]*\d").match
_UNSPLIT_CELL = re.compile(r"^[-+\d.]+[,;\t|]|[,;\t|][-+]?\d|^[-+\d.,e]*\d +[-+]?[\d.]|[,;|]$")


def split_line(line: str, separator: str) -> list[str]:
    if separator == WHITESPACE:
        line = line.replace("\t", " ").strip()
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def detect_separator(lines: list[str]) -> str:
    """Return the separator that gives the most rows of equal width with no number left unsplit."""
    lines = [line for line in lines if line.strip(" \t;,") and not COMMENT.match(line)][:60]

    def score_separator(separator: str) -> tuple[int, bool, int]:
        rows = [split_line(re.sub(r'"[^"]*"', "x", line), separator) for line in lines]
        widths = [len(row) for row in rows if len(row) > 1]
        width = mode(widths or [0])
        clean_count = sum(
            not any(_UNSPLIT_CELL.search(cell[:64]) and not is_number(cell) for cell in row[:20])
            for row in rows[len(rows) // 3 :]  # earlier lines may be titles
            if len(row) == width
        )
        is_explicit = separator != WHITESPACE and 2 * len(widths) > len(rows)
        return clean_count, is_explicit, widths.count(width)

    return max("\t;,|" + WHITESPACE, key=score_separator)


class Layout:
    """The structure of a table, inferred from its first `lines`.

    `header_line` counts from 1, is 0 without a header, and is detected if None is passed.
    `data_start` is the index of the first data line. `question` is set if the header is in doubt.
    """

    def __init__(self, lines: list[str], separator: str, header_line: int | None) -> None:
        self.separator = separator
        self.question: TableError | None = None
        self._comments = {index for index, line in enumerate(lines) if COMMENT.match(line)}
        lines = [line.lstrip("#/% " * (i in self._comments)) for i, line in enumerate(lines)]
        self._rows = rows = [split_line(line, separator) for line in lines]
        self._filled = [i for i, row in enumerate(rows) if any(row) and i not in self._comments]
        if not self._filled:
            raise TableError("empty")
        # Titles and headers come first, so later rows show what a data row looks like.
        indices = [i for i in self._filled if any(map(is_number, rows[i][:20]))]
        indices = indices if 4 * len(indices) > len(self._filled) else self._filled
        typical = [rows[index] for index in indices[len(indices) // 3 :][:30]]
        self.width = mode(map(len, typical))
        self._cell_count = median_high(sum(map(bool, row)) for row in typical)
        check_size(column_count=self._cell_count)
        columns = enumerate(list(zip_longest(*typical, fillvalue=""))[: self.width])
        filled = [(index, cells) for index, cells in columns if any(cells)][:100]
        self._numeric = [i for i, c in filled if sum(map(is_number, c)) > sum(map(is_word, c))]
        self.header_line, self.data_start = self._locate_header(header_line)
        self.names = rows[self.header_line - 1] if self.header_line else []
        if self.names and len(self.names) == self.width - 1 and all(row[-1] for row in typical):
            self.names = ["", *self.names]  # R omits the name of the row-name column
        self.sample = [rows[index] for index in self._filled if index >= self.data_start]
        self.width = max(self.width, len(self.names))

    @property
    def has_series_in_rows(self) -> bool:
        """Whether each line is a name followed by values, with more values than lines."""
        names = {row[0] for row in self.sample if is_word(row[0])}
        is_wide = 1 < len(names) == len(self.sample) < self.width - 1
        return is_wide and not self.header_line and not any(map(is_word, self.sample[0][1:]))

    def _locate_header(self, header_line: int | None) -> tuple[int, int]:
        """Return `header_line` and `data_start`."""
        if header_line is not None:
            full_rows = (i for i in self._filled if len(self._rows[i]) >= self.width)
            return header_line, header_line or next(full_rows, 0)
        data = [i for i in self._filled[:100] if self._is_data(i)] or self._filled[-1:]
        # Data starts with two consecutive data rows, which skips "Year,2024" above a header.
        successor = dict(pairwise(self._filled))
        first = next((index for index in data if successor.get(index, index) in data), data[0])
        above = [i for i in range(first) if i not in data and self._can_be_names(i)]
        if not above or not self._numeric:
            return (first + 1, first + 1) if self._is_header_in_data(first) else (0, data[0])
        # A line with a number or a date is more likely a data row with typing errors.
        numeric = {i for i in range(first) if any(map(_STARTS_AS_NUMBER, self._rows[i]))}
        header = max(above, key=lambda i: (i not in numeric, i not in self._comments, i))
        if header - 1 in above and self._is_subheader(header):
            header -= 1
        partial_rows = (i for i in self._filled if i > header and i in numeric)
        return header + 1, next(partial_rows, first)

    def _get_numeric_cells(self, index: int) -> list[str]:
        cells = (self._rows[index][i] for i in self._numeric if i < len(self._rows[index]))
        return [cell for cell in cells if cell not in MISSING_VALUES]

    def _is_data(self, index: int) -> bool:
        row, cells = self._rows[index], self._get_numeric_cells(index)
        count = sum(map(is_number, cells))
        if sum(map(bool, row)) < 2 <= self._cell_count:  # a single cell is usually a title
            return count > 0 and len(row) >= self.width
        return 2 * len(row) > self.width and (not cells or 2 * count > len(cells))

    def _can_be_names(self, index: int) -> bool:
        row = self._rows[index]
        name_count = sum(bool(cell.strip("-=:+")) for cell in row)  # not Markdown's delimiter row
        # A line of another width is a title, unless it is directly above the data.
        is_adjacent = any(self._rows[index + 1]) and index not in self._comments
        is_longer = len(row) > self.width and self.separator != WHITESPACE
        fits = len(row) == self.width or (is_adjacent and (len(row) == self.width - 1 or is_longer))
        return fits and name_count >= max(min(2, self._cell_count), self._cell_count / 2)

    def _is_subheader(self, index: int) -> bool:
        """Whether the line holds units or repeated qualifiers for the names on the line above."""
        upper, lower = (list(filter(None, row)) for row in self._rows[index - 1 : index + 1])
        units = [c[0] in "([（" or UNIT.fullmatch(c) for c in self._get_numeric_cells(index)]
        are_units = len(upper) >= len(lower) and bool(units) and all(units)
        return index - 1 not in self._comments and (are_units or len({*lower}) < len({*upper}))

    def _is_header_in_data(self, index: int) -> bool:
        """Decide for a first row that has numbers wherever the later rows do.

        A header shows in numbers that count upwards, and in words that are foreign to their
        columns. Both signs together decide, and one alone sets `question`.
        """
        row, numbers = self._rows[index], self._get_numeric_cells(index)
        later = zip_longest(*(self._rows[i] for i in self._filled if i > index), fillvalue="")
        columns = list(zip(row, later, strict=False))
        words = [(c, rest) for c, rest in columns if is_word(c) and 2 * len({*rest}) < len(rest)]
        is_foreign = bool(words) and all(cell not in cells for cell, cells in words)
        if not self._numeric or row[-1] == "class":  # "class" ends the header of exported points
            return is_foreign or not words
        start = int(numbers[0]) if numbers and re.fullmatch("[0-9]{1,4}", numbers[0]) else -1
        is_counting = len(numbers) > 1 and numbers == [str(start + i) for i in range(len(numbers))]
        differs = any(c.isdigit() and len(c) not in map(len, cells) for c, cells in columns)
        is_numbered = is_counting and differs and len(numbers) > 2
        if (is_counting and is_foreign) or (is_numbered and start == 0):  # pandas counts from 0
            return True
        if is_foreign or is_numbered:
            answers = {"header": {"header_line": index + 1}, "no-header": {"header_line": 0}}
            self.question = TableError("header", answers, line=index + 1)
        return False
