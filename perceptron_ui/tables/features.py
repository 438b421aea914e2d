"""Encode selected columns of a table as a feature matrix and a target vector."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from perceptron_core.arrays import Bools, Floats, Ints

from ..i18n.formatting import format_number, truncate_text
from ..i18n.translator import Translator
from ..state.data import Data
from ..state.limits import MAX_CLASSES as MAX_SELECTED_CLASSES
from .errors import MAX_BYTES, MAX_CLASSES, MAX_FEATURES, MAX_MAGNITUDE, TableError
from .reader import Table

OTHER_CLASSES = -1  # as the first class index: all classes that are not selected
ALL_CLASSES = (-1, -1)  # as the class indices: every class, or the MAX_SELECTED_CLASSES largest
Pick = tuple[int, ...]  # in a URL: (target, *features, negative, positive) or (*features, target)


class Selection(NamedTuple):
    target: int  # column index
    features: tuple[int, ...] = ()  # column indices
    classes: tuple[int, ...] = ()  # indices into the target's sorted values; empty for regression

    @classmethod
    def from_pick(cls, pick: Pick, has_classes: bool) -> Self:
        return cls(pick[0], pick[1:-2], pick[-2:]) if has_classes else cls(pick[-1], pick[:-1])

    def to_pick(self) -> Pick:
        target, features, classes = self
        return (target, *features, *classes) if classes else (*features, target)


class TableEncoder:
    """Columns are addressed by index. Rows are positions in `table.frame`."""

    def __init__(self, table: Table) -> None:
        self.table, self.types, self.names = table, table.types, list(table.frame.columns)
        self.columns = [column for _, column in table.frame.items()]
        self.value_counts = [column.nunique() for column in self.columns]
        self.widths = [  # the number of features that each column encodes to
            count if column_type == "category" and count > 2 else 1
            for count, column_type in zip(self.value_counts, self.types, strict=True)
        ]
        # One-hot encoding must not need more memory than the largest numeric file does.
        self.max_features = min(MAX_FEATURES, MAX_BYTES // 2 // len(table.frame))
        self._categories: dict[int, tuple[Ints, list[str]]] = {}

    def get_categories(self, index: int) -> tuple[Ints, list[str]]:
        """Return each row's index into the sorted value names (-1 if missing), and those names."""
        if index not in self._categories:
            codes, values = pd.factorize(self.columns[index], sort=True)
            names = [
                value if isinstance(value, str) else format_number(value, 9) for value in values
            ]
            self._categories[index] = codes.astype(np.int16), names
        return self._categories[index]

    def can_be_target(self, index: int, has_classes: bool) -> bool:
        if has_classes and not 2 <= self.value_counts[index] <= MAX_CLASSES:
            return False
        return self.types[index] == "number" or (has_classes and self.types[index] == "category")

    def can_be_feature(self, index: int) -> bool:
        return self.types[index] not in ("identifier", "text") and self.widths[index] <= MAX_CLASSES

    def encode_columns(self, indices: Sequence[int], rows: Ints | slice = np.s_[:]) -> Floats:
        """Return shape (rows, features), with NaN for missing values.

        A date becomes days since the column's first day. A category becomes one 0/1 feature per
        value, or with two values a single feature for the second.
        """
        features: list[Floats] = []
        for index in indices:
            column = self.columns[index]
            if self.types[index] == "date":
                column = (column - column.min().normalize()) / pd.Timedelta(days=1)
            if self.types[index] == "category":
                codes = self.get_categories(index)[0][rows]
                encoded = range(self.value_counts[index])[-self.widths[index] :]
                features += [np.where(codes < 0, np.nan, codes == code) for code in encoded]
            else:
                features.append(column.to_numpy()[rows])
        return np.array(features, dtype=float).T

    def list_classes(self, selection: Selection) -> tuple[int, ...]:
        """Return the class indices of `selection`, with ALL_CLASSES resolved."""
        if selection.classes != ALL_CLASSES:
            return selection.classes
        return self.find_largest_classes(selection.target, slice(None), MAX_SELECTED_CLASSES)

    def find_largest_classes(self, target: int, rows: Bools | slice, count: int) -> tuple[int, ...]:
        """Return the sorted indices of up to `count` classes that are most frequent in `rows`."""
        codes = self.get_categories(target)[0][rows]
        sizes = np.bincount(codes[codes >= 0])
        if (class_count := np.count_nonzero(sizes)) < 2:
            raise TableError("no-rows")
        return tuple(sorted(np.argsort(-sizes, kind="stable")[: min(count, class_count)].tolist()))

    def encode_target(self, selection: Selection) -> Floats:
        """Return y: -1 and +1 for two classes, 0, 1, 2, ... for more, and NaN for unused rows."""
        if not (classes := self.list_classes(selection)):
            return self.encode_columns([selection.target])[:, 0]
        codes, names = self.get_categories(selection.target)
        labels = {code: label for label, code in enumerate(classes)}
        labels |= {classes[0]: -1} if len(classes) == 2 else {}
        default = labels.get(OTHER_CLASSES, np.nan)
        return np.array([*(labels.get(code, default) for code in range(len(names))), np.nan])[codes]

    def build_data(self, selection: Selection, translator: Translator) -> Data:
        """Return the selected data without incomplete rows, or raise TableError."""
        target, features, classes = selection
        if not (
            features
            and all(0 <= index < len(self.names) for index in (target, *features))
            and self.can_be_target(target, bool(classes))
            and all(map(self.can_be_feature, features))
            and max(classes, default=-1) < self.value_counts[target]
        ):
            raise TableError("few-features")
        if sum(self.widths[index] for index in features) > self.max_features:
            raise TableError("many-features", limit=self.max_features)
        axes, origins = list[str](), {}
        for index in features:
            if self.types[index] == "date":
                origins[len(axes)] = self.columns[index].min().date()
            values = self.get_categories(index)[1] if self.types[index] == "category" else []
            name, values = self.names[index], values[-self.widths[index] :]
            axes += [f"{name} = {value}" for value in values] or [name]
        axes += [] if classes else [self.names[target]]
        X, rows = self.encode_columns(features), self.table.frame.index.to_numpy()
        is_complete = np.asarray(~np.isnan(X).any(axis=1))
        if classes == ALL_CLASSES:  # a class without a complete row is left out
            classes = self.find_largest_classes(target, is_complete, MAX_SELECTED_CLASSES)
        y = self.encode_target(selection._replace(classes=classes))
        is_used = ~np.isnan(y) & is_complete
        if not is_used.any() or len(np.unique(y[is_used])) < len(classes):
            raise TableError("no-rows")
        if len(cells := np.argwhere((np.abs(np.c_[X, y]) > MAX_MAGNITUDE) & is_used[:, None])):
            row, name = rows[cells[0, 0]] + 1, truncate_text(axes[cells[0, 1]])
            raise TableError("huge", name=name, row=row, limit=MAX_MAGNITUDE)
        values = self.get_categories(target)[1] if classes else []
        names = [[*values, translator("table.rest")][code] for code in classes]
        notes = [translator("table.used", used=is_used.sum(), rows=self.table.row_count)]
        if (is_other := np.isnan(y) & self.columns[target].notna().to_numpy()).any():
            others = truncate_text(translator.join_names([v for v in values if v not in names]), 80)
            notes.append(translator("table.others", count=is_other.sum(), names=others))
        if len(incomplete := rows[~is_used & ~is_other] + 1):
            listing = ", ".join(map(str, incomplete[:20])) + ", …" * (len(incomplete) > 20)
            notes.append(translator("table.left-out", count=len(incomplete), rows=listing))
        data = Data(X[is_used], y[is_used], tuple(axes), tuple(names), rows[is_used], notes=notes)
        short = (*shorten_names(axes, 40), *shorten_names(names, 20))
        sources = tuple(self.names[index] for index in features)
        data = replace(data, pick=selection.to_pick(), short_names=short, date_origins=origins)
        return replace(data, source_columns=sources, target_name=self.names[target])


def shorten_names(names: Sequence[str], max_length: int) -> list[str]:
    """Truncate `names` to distinct labels. Those that would collide omit their shared words."""
    labels = [truncate_text(name, max_length) for name in names]
    for head in {label[: max_length // 3] for label, n in Counter(labels).items() if n > 1}:
        words = {i: name.split(" ") for i, name in enumerate(names) if name.startswith(head)}
        shared = set.intersection(*map(set, words.values()))
        for index, name in words.items():
            rest = " ".join(word for word in name if word not in shared)[-2 * max_length // 3 + 2 :]
            labels[index] = f"{head}…{rest}" if rest else labels[index]
    counts, length = Counter(labels), max_length - 6
    return [n if counts[n] == 1 else f"{n[:length]} #{i + 1}" for i, n in enumerate(labels)]
