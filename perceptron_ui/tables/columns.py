"""Give each column one type, and convert its cells to values of that type."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from perceptron_core.arrays import Bools, Floats, Ints

from ..i18n.formatting import truncate_text
from ..i18n.translator import Message
from . import values
from .errors import TableError

TARGET_NAME = re.compile(
    r"(?i)label|class( #\d+)?|species|target|category|variety|outcome|result|diagnosis|survived"
    r"|pass(ed)?|类别|标签|分类|种类|结果"
)
_IDENTIFIER_NAME = re.compile(
    r"(?i:(.*[ _.-])?id|index|idx|no\.?|nr|#|unnamed: 0|row[ _]?(names?)?"
    r"|(row|student|roll|serial|case|sample)[ _]?(no\.?|nr|number))|.*[a-z]I[dD]|.*[编序学]号"
)


@dataclass(frozen=True, eq=False)
class Column:
    name: str  # "#3" for an unnamed third column
    codes: Ints  # each row's index into `levels`, or -1 for a missing value
    levels: "pd.Index[str]"  # the distinct cell texts; empty if pandas parsed the column
    numbers: Floats | None  # set if most cells are numbers; NaN for the other cells

    def take_rows(self, rows: Ints) -> "Column":
        numbers = None if self.numbers is None else self.numbers[rows]
        return replace(self, codes=self.codes[rows], numbers=numbers)

    @cached_property
    def is_word(self) -> Bools:
        return (self.codes >= 0) & (self.numbers is None or np.isnan(self.numbers))

    @cached_property
    def word_counts(self) -> Ints:
        """The number of rows in which each level occurs as a word."""
        return np.bincount(self.codes[self.is_word], minlength=len(self.levels))

    def get_text(self, row: int) -> str:
        if self.numbers is not None and not np.isnan(self.numbers[row]):
            return f"{self.numbers[row]:.15g}"
        return self.levels[self.codes[row]] if self.codes[row] >= 0 else ""


class ColumnParser:
    """Parses the columns of one table. Assumptions go to `notes`, open ones to `questions`."""

    def __init__(self, decimal: str | None, separator: str, notes: list[Message]) -> None:
        self.decimal, self.separator, self.notes = decimal, separator, notes
        self.questions: list[TableError] = []
        self._parse_number = lru_cache(2**16)(values.parse_number)

    def parse_column(self, name: str, cells: "pd.Series[Any]") -> Column:
        if cells.dtype.kind in "iuf":
            codes: Any = -cells.isna().to_numpy().astype(np.int8)
            return Column(name, codes, pd.Index([], dtype=str), cells.to_numpy())
        codes, levels = cells.astype("str").array.factorize()
        texts, missing = list(map(str.strip, levels.tolist())), values.MISSING_VALUES
        if "NA" in texts and values.are_region_codes(set(texts) - missing):
            missing = missing - {"NA"}
            self._add_note("na", name)
        is_missing = np.array([*map(missing.__contains__, texts), True])
        codes = np.where(is_missing[codes], -1, codes).astype(np.int32)
        filled, numbers = codes[codes >= 0], None
        sample = [texts[code] for code in filled[:: len(filled) // 40 + 1]]
        suffixes = {text.lstrip("-+0123456789., ") for text in sample if text[0].isdigit()}
        is_unit = len(suffixes) == 1 and len({*sample}) > 2 and values.UNIT.fullmatch(*suffixes)
        unit = suffixes.pop() if is_unit else ""
        is_word = np.isnan([self._parse_number(text.removesuffix(unit)) for text in sample])
        if sample and is_word.all(axis=1).mean() <= 0.5:
            if unit or any(map(values.SYMBOLS.search, sample)):
                self._add_note("symbols", name)
            if sample[0].lower() in values.BOOLEANS:
                self._add_note("booleans", name)
            numbers = self._parse_numbers(name, [text.removesuffix(unit) for text in texts])[codes]
        return Column(name, codes, pd.Index(texts, dtype="str"), numbers)

    def _parse_numbers(self, name: str, texts: list[str]) -> Floats:
        """Return the value of each text, followed by NaN for code -1."""
        pairs = chain.from_iterable(map(self._parse_number, [*texts, ""]))
        point, comma = np.fromiter(pairs, float).reshape(-1, 2).T
        marks = values.find_required_marks(point, comma)
        mark = marks if len(marks) == 1 else self.decimal
        indices = np.flatnonzero(((point < comma) | (point > comma)) & (not mark))
        if ambiguous := [texts[index] for index in indices]:
            # Comma-separated files use decimal points. Elsewhere, 1,500 may be 1.5, and 1.500
            # next to 850 is probably 1500.
            has_comma = any("," in text for text in ambiguous)
            is_likely_grouped = has_comma or any(
                len(text) == 3 and text.isdigit() for text in texts
            )
            if marks or self.separator == ";" or (self.separator != "," and is_likely_grouped):
                answers = {mark: {"decimal": mark} for mark in ("point", "comma")}
                raise TableError(
                    "decimal", answers, name=truncate_text(name), value=truncate_text(ambiguous[0])
                )
            if has_comma or self.separator != ",":
                self._add_note("thousands" if has_comma else "point", name, value=ambiguous[0])
        preferred, other = (comma, point) if mark == "," else (point, comma)
        return np.asarray(np.where(np.isnan(preferred), other, preferred))

    def convert_column(self, column: Column, column_type: str, date_order: str | None) -> Any:
        """Return an array of numbers, dates or strings, with NaN for missing values."""
        if column_type == "date" and (readings := values.parse_dates(column.levels)):
            dates = readings.get(date_order or "", next(iter(readings.values())))
            if not date_order and not all(map(dates.equals, readings.values())):
                answers = {order: {"date_order": order} for order in readings}
                self.questions.append(
                    TableError("date-order", answers, name=truncate_text(column.name))
                )
            return dates.array.take(column.codes, allow_fill=True)
        if column_type == "date" or (column_type == "number" and column.numbers is None):
            raise TableError(f"not-{column_type}", name=truncate_text(column.name))
        if column.numbers is not None and (column_type == "number" or not column.is_word.any()):
            if count := column.is_word.sum():
                example = truncate_text(column.get_text(int(column.is_word.argmax())))
                self._add_note("not-numbers", column.name, count=count, example=example)
            return column.numbers
        codes = self._merge_spellings(column) if column_type == "category" else column.codes
        return column.levels.array.take(codes, allow_fill=True)

    def _merge_spellings(self, column: Column) -> Ints:
        """Map texts that differ in case, spacing or final punctuation to the most frequent one."""
        counts = np.bincount(column.codes + 1)[1:]
        texts, canonical = column.levels.tolist(), dict[str, int]()
        mapping = np.full(len(texts) + 1, -1)
        for code in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist():
            key = "".join(unicodedata.normalize("NFKC", texts[code]).lower().split())
            mapping[code] = canonical.setdefault(key.rstrip(".,;!。") or key, code)
        for code in [c for c in np.flatnonzero(counts) if texts[mapping[c]] != texts[c]][:1]:
            old, new = truncate_text(texts[code]), truncate_text(texts[mapping[code]])
            self._add_note("spelling", column.name, old=old, new=new)
        return mapping[column.codes]

    def _add_note(self, key: str, name: str, **arguments: Any) -> None:
        self.notes.append(Message(f"read.{key}", name=truncate_text(name), **arguments))


def infer_types(columns: list[Column]) -> list[str]:
    """Return "number", "category", "date", "identifier" or "text" for each column."""
    types = list(map(_infer_type, columns))
    if types[0] == "number" and _is_row_key(*columns):
        types[0] = "identifier"
    # Cells beside the table end above its last row, and start with an unnamed or a label column.
    for index in range(len(columns) - 1, 1, -1):
        if columns[index].codes[-1] >= 0:
            break
        is_unnamed = columns[index].name[0] == "#" != columns[1].name[0]
        if is_unnamed or (types[index] in ("identifier", "text") and index < len(columns) - 1):
            types[index:] = ["text"] * len(types[index:])
    return types


def _infer_type(column: Column) -> str:
    filled_count, counts = np.count_nonzero(column.codes >= 0), column.word_counts
    if _IDENTIFIER_NAME.fullmatch(column.name):
        return "identifier"
    if column.numbers is not None:
        # A few words among many numbers are typing errors. Among 0 and 1, a word is a third class.
        has_words = counts.any() and "".join(column.levels[counts > 0]).strip("-–—.")
        return "category" if has_words and pd.Series(column.numbers).nunique() <= 2 else "number"
    if values.parse_dates(column.levels):
        return "date"
    is_sparse = 2 * filled_count <= len(column.codes)
    is_repeated = np.count_nonzero(counts) <= 2 or 2 * counts[counts > 1].sum() >= filled_count
    if TARGET_NAME.fullmatch(column.name) or (is_repeated and not is_sparse):
        return "category"
    return "text" if is_sparse or max(map(len, column.levels[:50])) > 30 else "identifier"


def _is_row_key(first: Column, *others: Column) -> bool:
    """Whether the first column holds row numbers or record codes, and is not needed as x."""
    keys = np.array(first.numbers, dtype=float)[:1000]
    if len(keys) < 3 or not (np.isfinite(keys) & (np.rint(keys) == keys)).all():
        return False
    if first.name == "#1" and others[0].name != "#2":  # R and pandas leave the index unnamed
        return len(set(keys)) == len(keys)
    if first.name == "#1" and keys.min() >= 10_000 and (keys % 10 == 0).mean() < 0.5:
        return 2 * len(set(keys)) > len(keys)  # long, distinct, and not rounded like prices
    is_counter = keys[0] in (0, 1) and np.diff(keys).min() > 0 and np.median(np.diff(keys)) == 1
    measured = (c for c in others if c.numbers is not None and len(set(c.numbers[:1000])) > 2)
    return bool(is_counter) and (len(others) > 2 or len(list(measured)) > 1)
