"""An uploaded file with its read options, and the cached results of reading it."""

import uuid
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from typing import Any

from ..i18n.formatting import truncate_text
from ..i18n.translator import Translator
from ..state.data import Data, OtherColumns
from ..state.value_types import serialize_value
from .errors import MAX_BYTES, Options, TableError
from .features import ALL_CLASSES, Pick, Selection
from .reader import Table, read_table
from .selection import ColumnSelector


@dataclass(frozen=True, eq=False)
class Upload:
    """Lives in one session's memory and nowhere else."""

    name: str
    content: bytes | None  # None if the server did not receive it
    options: Options = field(default_factory=dict)
    is_server_full: bool = False
    token: str = field(default_factory=lambda: uuid.uuid4().hex)  # identifies the file
    _variants: list["Upload"] = field(default_factory=list, init=False)
    _results: dict[Any, Data | TableError] = field(default_factory=dict, init=False)

    @cached_property
    def result(self) -> Table | TableError:
        if self.content is None:
            return TableError("full" if self.is_server_full else "bytes", limit=MAX_BYTES // 2**20)
        try:
            return read_table(self.content, self.name, **self.options)
        except TableError as error:
            error.__context__ = None  # its frames would keep the decoded file in memory
            return error.with_traceback(None)

    @property
    def table(self) -> Table | None:
        return self.result if isinstance(self.result, Table) else None

    @property
    def url_options(self) -> Options:
        """`options`, and the sheet even if it was detected."""
        sheet = {"sheet": self.result.sheet} if len(self.result.sheets) > 1 else {}
        return {name: value for name, value in self.options.items() if name != "sheet"} | sheet

    @cached_property
    def selector(self) -> ColumnSelector:
        assert self.table
        return ColumnSelector(self.table)

    def apply_options(self, options: Options) -> "Upload":
        """Return the same file read with `options`. The latest variant is cached."""
        for upload in (self, *self._variants):
            if options in (upload.options, upload.url_options):
                return upload
        self._variants[:] = [replace(self, options=options)]
        return self._variants[0]

    def get_data(
        self, pick: Pick, has_classes: bool, translator: Translator, all_classes: bool = False
    ) -> Data | TableError:
        """Return the data for `pick`, or for the default selection if `pick` does not fit.

        The default has two classes, unless `all_classes` is set.
        """
        if isinstance(self.result, TableError):
            return self.result
        if (key := (pick, has_classes, translator, all_classes)) not in self._results:
            for old_key in list(self._results)[:-2]:
                del self._results[old_key]
            try:
                data = self._build_data(*key)
                self._results[key] = self._results[data.pick, *key[1:]] = data
            except TableError as error:
                self._results[key] = error.with_traceback(None)
        result = self._results[key]
        uses_dates = isinstance(result, TableError) or result.date_origins
        questions = (q for q in self.result.questions if q.key != "date-order" or uses_dates)
        return next(questions, result)

    def _build_data(
        self, pick: Pick, has_classes: bool, translator: Translator, all_classes: bool
    ) -> Data:
        selector = self.selector
        try:
            data = selector.build_data(Selection.from_pick(pick or (-1,), has_classes), translator)
        except TableError:
            default = selector.select_columns(has_classes, all_classes=all_classes)
            data = selector.build_data(default, translator)
        selection = Selection.from_pick(data.pick, has_classes)
        everything = selector.get_all_features(selection)
        if has_classes and len(everything.features) > len(selection.features):
            find_columns = cache(partial(_find_other_columns, selector, selection))
            all_columns = {"pick": serialize_value(everything.to_pick())}
            data = replace(data, find_separating=find_columns, all_columns=all_columns)
        if has_classes and selector.value_counts[selection.target] > 2:
            data = replace(data, class_picks=_list_class_picks(selector, selection))
        return replace(data, digest=self.token)

    def match_selection(self, data: Data) -> Pick:
        """Return the pick with the column and class names of `data`, or () if one is missing."""
        with suppress(ValueError):
            names = self.selector.names if self.table else []
            target, *features = map(names.index, (data.target_name, *data.source_columns))
            codes = zip(data.pick[-2:], data.classes, strict=False)
            values = self.selector.get_categories(target)[1] if data.classes else []
            classes = tuple(code if code < 0 else values.index(name) for code, name in codes)
            return Selection(target, tuple(features), classes).to_pick()
        return ()


def _list_class_picks(selector: ColumnSelector, selection: Selection) -> tuple[str, ...]:
    """Return `Data.class_picks`."""
    choices = selector.find_default_classes(selection), ALL_CLASSES
    picks = (selection._replace(classes=classes).to_pick() for classes in choices)
    return tuple(map(serialize_value, picks)) if selection.classes in choices else ()


def _find_other_columns(selector: ColumnSelector, selection: Selection) -> OtherColumns | None:
    other = selector.find_separating(selection)
    names = tuple(truncate_text(selector.names[index]) for index in other.features) if other else ()
    return OtherColumns(names, {"pick": serialize_value(other.to_pick())}) if other else None
