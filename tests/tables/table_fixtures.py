"""Builders for the small tables and workbooks that the tests read."""

import io
import struct
import zipfile
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd
from samples import open_url, upload_file

from perceptron_ui.tables import Table, read_table

EXPECTED_FRAME = pd.DataFrame(
    {"len": [5.1, -4.9, 0.7, 6.4], "mass": [3750, 950, 12000, 4500], "kind": ["a", "a", "b", "b"]}
)
CSV_TEXT = EXPECTED_FRAME.to_csv(index=False, lineterminator="\n")


def read_content(text: str | bytes, **options: Any) -> Table:
    return read_table(text.encode() if isinstance(text, str) else text, "table.csv", **options)


def upload_classes(content, query=""):
    return upload_file(open_url(f"/?data=table{query}"), content)


def upload_regression(content, query=""):
    return upload_file(open_url(f"/beans?data=table-line{query}"), content)


def get_note_keys(table):
    return [note.key for note in table.notes]


def build_workbook(engine: Any, **sheets: pd.DataFrame) -> bytes:
    file = io.BytesIO()
    with pd.ExcelWriter(file, engine=engine) as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False, startrow=2, startcol=1)
    return file.getvalue()


def replace_zip_member(data: bytes, suffix: str, transform: Callable[[bytes], bytes]) -> bytes:
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(data)) as old,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            new.writestr(
                name, transform(old.read(name)) if name.endswith(suffix) else old.read(name)
            )
    return file.getvalue()


def build_xls(
    padded: bool = True,
    merged: Sequence[tuple[int, int, int]] = (),
    **sheets: Mapping[tuple[int, int], float],
) -> bytes:
    """An .xls file. Each sheet is {(row, column): number}; `merged` is (top, bottom, column)s."""

    def pack_record(record_type: int, body: bytes = b"") -> bytes:
        return struct.pack("<HH", record_type, len(body)) + body

    def pack_bof(record_type: int) -> bytes:
        return pack_record(0x809, struct.pack("<HH12x", 0x600, record_type))

    def pack_directory_entry(
        name: str, record_type: int, child: int, start: int, size: int
    ) -> bytes:
        title = f"{name}\0".encode("utf-16-le")
        return struct.pack(
            "<64sHBB3i36xiQ", title, len(title), record_type, 1, -1, -1, child, start, size
        )

    def build_chain(first: int, count: int) -> list[int]:
        return [*range(first + 1, first + count), -2]

    def pack_fat_sector(links: list[int]) -> bytes:
        return struct.pack("<128i", *links, *[-1] * (128 - len(links)))

    start, contents, bodies = 24 + sum(12 + len(name) for name in sheets), b"", b""
    for name, cells in sheets.items():
        position = struct.pack("<I2xBx", start + len(bodies), len(name))
        contents += pack_record(0x85, position + name.encode())
        bodies += pack_bof(0x10)
        for (row, column), value in sorted(cells.items()):
            bodies += pack_record(0x203, struct.pack("<HH2xd", row, column, value))
        for top, bottom, column in merged:
            bodies += pack_record(0xE5, struct.pack("<5H", 1, top, bottom, column, column))
        bodies += pack_record(0x0A)
    # A stream under 4,096 bytes is kept in small sectors, inside the stream of the root entry.
    stream = (pack_bof(5) + contents + pack_record(0x0A) + bodies).ljust(
        4096 if padded else 0, b"\0"
    )
    sectors = -(-len(stream) // 512)
    header = struct.pack(
        "<8s16x5H10x8i", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", 62, 3, 0xFFFE, 9, 6,
        1, 1, 0, 4096, 2, 1, -2, 0,
    )  # fmt: skip
    root = pack_directory_entry("Root Entry", 5, 1, *((-2, 0) if padded else (3, 512 * sectors)))
    return (
        (header + bytes(4)).ljust(512, b"\xff")
        + pack_fat_sector([-3, -2, -2, *build_chain(3, sectors)])
        + (root + pack_directory_entry("Workbook", 2, -1, 3 if padded else 0, len(stream))).ljust(
            512, b"\0"
        )
        + pack_fat_sector([] if padded else build_chain(0, 8 * sectors))
        + stream.ljust(512 * sectors, b"\0")
    )
