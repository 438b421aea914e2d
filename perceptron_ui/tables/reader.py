"""Read a file's bytes as a typed table, with a note for everything skipped or assumed."""

import codecs
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import chardet
import pandas as pd

from ..i18n.formatting import truncate_text
from ..i18n.translator import Message
from . import workbooks
from .columns import Column, ColumnParser, infer_types
from .errors import MAX_BYTES, TableError, check_size
from .formats import convert_to_delimited
from .parsing import ReadOptions, parse_text
from .summaries import find_excluded_rows

_NOT_TABLES = {"pdf": (b"%PDF",), "picture": (b"\x89PNG", b"\xff\xd8\xff", b"GIF8")}


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame  # the data rows, indexed by row number - 1; missing values are NaN
    notes: list[Message]
    types: list[str]  # per column: "number", "category", "date", "identifier" or "text"
    row_count: int  # including the excluded rows
    excluded: Mapping[int, tuple[str, list[str]]]  # the first 100 by row number: (reason, cells)
    questions: list[TableError]  # to answer before training
    header_line: int  # counts from 1; 0 if there is no header
    sheet: str = ""
    sheets: list[str] = field(default_factory=list)


def read_table(data: bytes, name: str, **overrides: Any) -> Table:
    """Read delimited text or a workbook, or raise TableError.

    `overrides` are fields of ReadOptions. `name` only appears in messages.
    """
    options = ReadOptions(**overrides)
    if not data or len(data) > MAX_BYTES:
        raise TableError("bytes" if data else "empty", limit=MAX_BYTES // 2**20)
    for key, signatures in _NOT_TABLES.items():
        if data.startswith(signatures):
            raise TableError(key, name=truncate_text(name))
    if data.startswith(workbooks.SIGNATURES):
        return _read_workbook(data, options._replace(separator=","))
    era = chardet.EncodingEra.MODERN_WEB
    detect = partial(chardet.detect, max_bytes=len(data), prefer_superset=True, encoding_era=era)
    encoding = options.encoding or detect(data)["encoding"]
    try:
        if not encoding or "\0" in (text := data.decode(encoding)):
            raise TableError("not-text", name=truncate_text(name))
    except UnicodeError:
        raise TableError("encoding") from None
    text = text.lstrip("\ufeff").rstrip("\x1a")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    may_be_export = data.startswith(codecs.BOM_UTF8) and b"\r" not in data
    table = _read_text(convert_to_delimited(text), options, may_be_export)
    if not text.isascii() and not encoding.lower().startswith("utf"):
        table.notes.insert(0, Message("read.encoding", name=encoding))
    return table


def _read_workbook(data: bytes, options: ReadOptions) -> Table:
    """Read the named sheet, or else the first visible one with the highest `_rank_result`."""
    results: list[Table | TableError] = []
    for sheet in workbooks.iter_sheets(data, options.sheet):
        try:
            if sheet.error:
                raise sheet.error
            table = _read_text(sheet.text, options)
            table.notes.extend([Message("read.merged", count=sheet.merged)] * bool(sheet.merged))
            results.append(replace(table, sheet=sheet.name, sheets=sheet.names))
        except TableError as error:
            error.sheet, error.sheets = sheet.name, sheet.names
            results.append(error)
        results = [best := max(results, key=_rank_result)]
        if _rank_result(best) == 3:
            break
    if isinstance(best, TableError):
        raise best
    return best


def _rank_result(result: Table | TableError) -> int:
    """3: a table of numbers. 2: a sheet over a limit. 1: another table. 0: a cover or notes."""
    if isinstance(result, TableError):
        return 3 if result.answers else 2 if "limit" in result.message.values else 0
    if len(result.frame) > 1 and result.frame.select_dtypes("number").shape[1] > 1:
        return 3
    return int(sum(name not in ("identifier", "text") for name in result.types) > 1)


def _read_text(text: str, options: ReadOptions, may_be_export: bool = False) -> Table:
    notes: list[Message] = []
    layout, cells, decimal = parse_text(text, options, notes)
    parser = ColumnParser(decimal, layout.separator, notes)
    parser.questions += filter(None, [layout.question])
    columns = [parser.parse_column(name, column) for name, column in cells.items()]
    # In a file of `exports.files.write_points_csv`, every row is data and every column a number.
    is_export = may_be_export and (len(columns) == 2 or columns[-1].name.startswith("class"))
    is_export = is_export and not any(len(column.levels) for column in columns)
    excluded = _exclude_rows(columns, options, parser, is_export)
    row_count = len(columns[0].codes)
    index = pd.RangeIndex(row_count).delete(sorted(excluded))
    check_size(len(index))
    pairs = [(c, c.take_rows(index.to_numpy()) if excluded else c) for c in columns]
    pairs = [(original, column) for original, column in pairs if (column.codes >= 0).any()]
    if len(pairs) < 2:
        raise TableError("one-column" if len(index) else "header-only")
    originals, columns = map(list, zip(*pairs, strict=True))
    inferred = ["number"] * len(columns) if is_export else infer_types(columns)
    types = [dict(options.types).get(position, name) for position, name in enumerate(inferred)]
    arrays = map(partial(parser.convert_column, date_order=options.date_order), columns, types)
    frame = pd.DataFrame({column.name: next(arrays) for column in columns}, index, copy=False)
    rows = sorted(excluded)[:100]
    listed = {row + 1: (excluded[row], [c.get_text(row) for c in originals]) for row in rows}
    return Table(frame, notes, types, row_count, listed, parser.questions, layout.header_line)


def _exclude_rows(
    columns: list[Column], options: ReadOptions, parser: ColumnParser, is_export: bool
) -> dict[int, str]:
    """Return {row index: reason}. Adds notes, and a question for the first undecided row."""

    def describe_row(row: int) -> dict[str, Any]:
        texts = filter(None, (column.get_text(row) for column in columns[:10]))
        return {"row": row + 1, "cells": truncate_text("; ".join(texts))}

    exclude, include = options.exclude, options.include
    found, undecided = ({}, []) if is_export else find_excluded_rows(columns)
    excluded = {row: reason for row, reason in found.items() if row + 1 not in include}
    excluded |= {number - 1: "manual" for number in exclude if 0 < number <= len(columns[0].codes)}
    for row in sorted(excluded)[:10]:
        parser.notes.append(Message(f"read.{excluded[row]}", **describe_row(row)))
    for row in [row for row in undecided if row + 1 not in (*include, *exclude)][:1]:
        answers = {n: {n: (*getattr(options, n), row + 1)} for n in ("exclude", "include")}
        parser.questions.append(TableError("summary", answers, **describe_row(row)))
    return excluded
