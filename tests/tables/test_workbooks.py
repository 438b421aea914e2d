"""Workbooks: sheet selection, merged cells, and the limits of the worker process."""

import io
import subprocess
import sys
from typing import Any

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from table_fixtures import (
    EXPECTED_FRAME,
    build_workbook,
    build_xls,
    read_content,
    replace_zip_member,
)

from perceptron_ui.tables import TableError, workbooks

ENGINES = pytest.mark.parametrize("engine", ["openpyxl", "odf"])
SQUARE = {(row, column): row * 1.5 + 2 * column for row in range(4) for column in range(3)}


@ENGINES
def test_workbooks(engine: str) -> None:
    data = build_workbook(
        engine,
        About=pd.DataFrame({"note": ["read me"]}),
        One=EXPECTED_FRAME,
        Two=EXPECTED_FRAME[:2],
    )
    table = read_content(data)
    assert (table.sheet, table.sheets) == ("One", ["About", "One", "Two"])
    assert_frame_equal(table.frame, EXPECTED_FRAME, check_dtype=False)
    assert len(read_content(data, sheet="Two").frame) == 2


def test_a_hidden_sheet_is_read_only_when_chosen() -> None:
    data = replace_zip_member(
        build_workbook("openpyxl", A=EXPECTED_FRAME, B=EXPECTED_FRAME),
        "workbook.xml",
        lambda xml: xml.replace(b'state="visible"', b'state="hidden"', 1),
    )
    assert (read_content(data).sheet, read_content(data, sheet="A").sheet) == ("B", "A")


def test_cover_sheet_is_skipped_and_its_error_lists_the_sheets() -> None:
    data = build_workbook("openpyxl", Front=pd.DataFrame({"weeks": [4, 5, 6]}), Rows=EXPECTED_FRAME)
    assert read_content(data).sheet == "Rows"
    with pytest.raises(TableError, match="only one column") as error:
        read_content(data, sheet="Front")
    assert (error.value.sheet, error.value.sheets) == ("Front", ["Front", "Rows"])


@ENGINES
def test_lines_count_as_in_the_spreadsheet(engine: str) -> None:
    data = build_workbook(engine, One=EXPECTED_FRAME)
    assert read_content(data).header_line == 3
    assert_frame_equal(read_content(data, header_line=3).frame, EXPECTED_FRAME, check_dtype=False)


@ENGINES
def test_a_merged_cell_counts_for_each_of_its_rows(engine: Any) -> None:
    file = io.BytesIO()
    EXPECTED_FRAME.set_index(["kind", "len"]).to_excel(file, engine=engine, startrow=2, startcol=1)
    table = read_content(file.getvalue())
    assert table.frame["kind"].tolist() == list("aabb")
    assert "read.merged" in [note.key for note in table.notes]


def test_merged_cells_in_xls() -> None:
    cells = {index: value for index, value in SQUARE.items() if index != (1, 2)}
    assert read_content(build_xls(merged=[(0, 1, 2)], One=cells)).frame["#3"].tolist() == [
        4,
        4,
        7,
        8.5,
    ]


def modify_first_sheet(engine: str, part: str, old: bytes, new: bytes) -> bytes:
    data = build_workbook(engine, Big=EXPECTED_FRAME, Good=EXPECTED_FRAME)
    return replace_zip_member(data, part, lambda xml: xml.replace(old, new, 1))


@pytest.mark.parametrize(
    ("cell", "expected"),
    [("XFD7", "columns"), ("D900000", "rows"), ("CZ90000", "cells"), ("XFD1048576", "memory")],
)
def test_oversized_sheet_is_rejected_without_affecting_others(cell, expected):
    data = modify_first_sheet("openpyxl", "sheet1.xml", b'"D7"', f'"{cell}"'.encode())
    assert read_content(data).sheet == "Good"
    with pytest.raises(TableError) as error:
        read_content(data, sheet="Big")
    assert (error.value.key, error.value.sheet, error.value.sheets) == (
        expected,
        "Big",
        ["Big", "Good"],
    )


MEASURE_MEMORY = """
import resource, sys
from perceptron_ui.tables import TableError, read_table
try:
    read_table(sys.stdin.buffer.read(), "book")
except TableError as error:
    print(error.key, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="ru_maxrss has other units elsewhere")
@pytest.mark.parametrize("extension", ["xls", "xlsx"])
def test_worker_is_killed_at_the_memory_limit(extension):
    data = build_xls(One=SQUARE | {(65535, 255): 1})
    if extension == "xlsx":  # 100 million cells of 32 bytes
        data = replace_zip_member(
            build_workbook("openpyxl", One=EXPECTED_FRAME),
            "sheet1.xml",
            lambda xml: xml.replace(b'"D7"', b'"CV999999"'),
        )
    command = [sys.executable, "-c", MEASURE_MEMORY]
    key, megabytes = subprocess.run(
        command, input=data, capture_output=True, check=True
    ).stdout.split()
    assert key == b"memory"
    assert int(megabytes) < 1.5 * workbooks.MAX_MEMORY_MB  # it grows between two polls


def test_worker_is_killed_at_the_timeout(monkeypatch):
    monkeypatch.setattr(
        workbooks, "_COMMAND", [sys.executable, "-c", "import time; time.sleep(600)"]
    )
    monkeypatch.setattr(workbooks, "TIMEOUT_SECONDS", 0.2)
    with pytest.raises(TableError, match=r"more than 0\.2 seconds"):
        read_content(build_xls(One=SQUARE))


def test_sheet_text_is_limited(monkeypatch):
    monkeypatch.setitem(workbooks._LIMITS, "text-size", 0.01)
    with pytest.raises(TableError, match="MB of text"):
        read_content(build_workbook("openpyxl", One=EXPECTED_FRAME.assign(kind="x" * 9000)))


@pytest.mark.parametrize("padded", [True, False])
def test_xls_sheet_can_be_selected(padded):
    data = build_xls(padded, One=SQUARE, Two={position: 7 * v for position, v in SQUARE.items()})
    assert read_content(data, sheet="Two").frame["#3"].tolist() == [28, 38.5, 49, 59.5]


@ENGINES
def test_stored_dates_are_dates(engine):
    frame = pd.DataFrame({"day": pd.to_datetime(["2023-01-02", "2023-02-01"]), "v": [3, 5]})
    table = read_content(build_workbook(engine, One=frame))
    assert (table.frame["day"].tolist(), table.questions) == (frame["day"].tolist(), [])


def test_only_text_cells_follow_the_decimal_mark() -> None:
    typed = pd.DataFrame({"u": ["1,5", "2,25"], "v": ["1.200", 950]})
    assert read_content(build_workbook("openpyxl", One=typed)).frame["v"].tolist() == [1200, 950]
    stored = build_workbook("openpyxl", One=typed.assign(v=[1.125, 950]))
    assert read_content(stored, decimal=",").frame["v"].tolist() == [1.125, 950]
