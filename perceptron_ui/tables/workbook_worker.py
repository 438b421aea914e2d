"""The subprocess of `workbooks.py`. It imports nothing from this package, so it starts quickly.

stdin: a JSON request line, then the workbook. stdout: a JSON line that lists the sheets, a JSON
status line, then one sheet as CSV. A damaged workbook gives a non-zero exit status.
"""

import csv
import io
import json
import sys
import zipfile
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

from python_calamine import CalamineWorkbook, SheetVisibleEnum

_MARGIN = 1_000  # rows and columns allowed for titles and spacing around a table at the limit
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"

Range = tuple[tuple[int, int], tuple[int, int]]  # first and last (row, column), from 0


def main() -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core dump would store the upload
    request, data = json.loads(sys.stdin.buffer.readline()), sys.stdin.buffer.read()
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    names = workbook.sheet_names
    visible = [
        metadata.name
        for metadata in workbook.sheets_metadata
        if metadata.visible == SheetVisibleEnum.Visible
    ]
    candidates = [request["sheet"]] if request["sheet"] in names else visible or names
    name = candidates[request["position"]]
    print(json.dumps([name, names, len(candidates)]), flush=True)  # loading it may exceed a limit
    status, text = convert_sheet(workbook, name, data, request["limits"])
    sys.stdout.buffer.write(json.dumps(status).encode() + b"\n" + text)


def convert_sheet(
    workbook: CalamineWorkbook, name: str, data: bytes, limits: dict[str, int]
) -> tuple[dict[str, Any], bytes]:
    """Return the status and the CSV. A merged cell's value is repeated in each of its data rows."""
    is_ods = data.startswith(b"PK") and b"META-INF/manifest.xml" in data
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=not is_ods)
    row_count = sheet.end[0] + 1 if sheet.end else 0
    sizes = {"rows": row_count - _MARGIN, "columns": sheet.width - _MARGIN}
    for limit, size in (sizes | {"cells": row_count * sheet.width}).items():
        if size > limits[limit]:
            return {"exceeded": limit}, b""
    spans: dict[int, list[tuple[int, int]]] = {}  # first row: (column, last row)
    ranges = iter_ods_merged_ranges(data, name) if is_ods else sheet.merged_cell_ranges
    for (top, column), (bottom, _) in ranges:
        if 0 <= (column := column - (sheet.start or (0, 0))[1]) < sheet.width:
            spans.setdefault(top, []).append((column, bottom))
    output, merged_count, fills = io.StringIO(), 0, dict[int, tuple[Any, int]]()
    writer = csv.writer(output, lineterminator="\n")
    for index, row in enumerate(sheet.iter_rows() if row_count else ()):
        for column, (value, bottom) in fills.items() if any(cell != "" for cell in row) else ():
            if index <= bottom and row[column] == "" != value:
                row[column], merged_count = value, merged_count + 1
        fills |= {column: (row[column], bottom) for column, bottom in spans.get(index, ())}
        writer.writerow(map(format_cell, row))
        if output.tell() > limits["text-size"] * 2**20:
            return {"exceeded": "text-size"}, b""
    return {"merged": merged_count}, output.getvalue().encode()


def format_cell(cell: object) -> str:
    """Format a stored number so that its decimal mark is unambiguous."""
    if not isinstance(cell, float):
        return " ".join(str(cell).split())
    text = repr(cell).removesuffix(".0")  # 950.0 would be evidence for a decimal point
    return text + "0" if text[-4:-3] == "." else text  # 1.125 could be read as 1125


def iter_ods_merged_ranges(data: bytes, sheet_name: str) -> Iterator[Range]:
    """calamine reports merged cells for Excel formats only."""
    content = zipfile.ZipFile(io.BytesIO(data)).read("content.xml")
    tables = ElementTree.fromstring(content).iter(f"{_ODS}table") if b"rows-sp" in content else ()
    for table in (table for table in tables if table.get(f"{_ODS}name") == sheet_name):
        top = 0
        for row in table.iter(f"{_ODS}table-row"):
            column = 0
            for cell in row:
                if (span := int(cell.get(f"{_ODS}number-rows-spanned", 1))) > 1:
                    yield (top, column), (top + span - 1, column)
                column += int(cell.get(f"{_ODS}number-columns-repeated", 1))
            top += int(row.get(f"{_ODS}number-rows-repeated", 1))


if __name__ == "__main__":
    main()
