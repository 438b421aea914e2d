"""Column types, and cells that have more than one reading."""

from datetime import datetime

import pytest
from table_fixtures import get_note_keys, read_content

from perceptron_ui.tables import TableError


@pytest.mark.parametrize("plain_rows", [2, 400])
def test_ambiguous_decimal_point_is_a_question(plain_rows: int) -> None:
    text = "km\tprice\n" + "3\t720\n" * plain_rows + "8\t1.250\n9\t2.075\n"
    with pytest.raises(TableError, match=r"1\.250 could separate decimals or thousands"):
        read_content(text)
    assert read_content(text, decimal=",").frame["price"].tolist()[-3:] == [720, 1250, 2075]
    assert read_content(text, decimal=".").frame["price"].tolist()[-3:] == [720, 1.25, 2.075]


def test_three_decimals_throughout_are_decimals_with_a_note() -> None:
    table = read_content("n\tvolts\n3\t1.250\n8\t2.075\n")
    assert table.frame["volts"].tolist() == [1.25, 2.075]
    assert get_note_keys(table) == ["read.point"]
    assert not read_content("n\tvolts\n3\t0.250\n8\t2.075\n").notes


@pytest.mark.parametrize(
    ("cells", "names"),
    [
        (["NA", "SA", "", "AF"], ["NA", "SA", "AF"]),
        (["male", "NA", "female", "male"], ["male", "female", "male"]),
        (["M", "NA", "F", "F"], ["M", "F", "F"]),
        (["YES", "NA", "NO", "NO"], ["YES", "NO", "NO"]),
    ],
)
def test_na_is_a_name_only_among_codes_like_it(cells: list[str], names: list[str]) -> None:
    table = read_content("u,v,w\nNA,1,\n" + "".join(f"2,3,{cell}\n" for cell in cells))
    assert table.frame["w"].dropna().tolist() == names
    assert table.frame["u"].isna().sum() == 1
    assert ("read.na" in get_note_keys(table)) == ("NA" in names)


@pytest.mark.parametrize("header", ["p,q,OR\n", ""])
def test_true_and_false_are_one_and_zero(header: str) -> None:
    table = read_content(header + "False,false,FALSE\nTrue,false,TRUE\nFalse,,TRUE\n")
    assert table.frame.fillna(9).to_numpy().tolist() == [[0, 0, 0], [1, 0, 1], [0, 9, 1]]
    assert "read.booleans" in get_note_keys(table)


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("c", "1.5|2|oops|4|8|9", "number"),
        ("c", "0|1|maybe|1|0|0", "category"),
        ("c", "red|blue|red|green|blue|red", "category"),
        ("c", "Ann|Bob|Cid|Dee|Ann|Fay", "identifier"),
        ("Student ID", "17|4|99|23|8|61", "identifier"),
        ("c", "late||ill||late|", "text"),
        ("c", "|".join(f"a remark of many words, and the number {n}" for n in "abcdef"), "text"),
        ("c", "|".join(f"2023-11-{day}" for day in range(11, 17)), "date"),
    ],
)
def test_each_column_has_one_type(name, cells, expected):
    rows = (f"{2.5 * i};{cell};{i * i}\n" for i, cell in enumerate(cells.split("|")))
    assert read_content(f"u;{name};v\n" + "".join(rows)).types == ["number", expected, "number"]


@pytest.mark.parametrize(
    "pattern",
    ["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%m/%d/%Y", "%d/%m/%y", "%d %b %Y", "%B %d, %Y",
     "%d-%b-%y", "%Y年%m月%d日", "%Y-%m-%dT%H:%M:%SZ", "%m/%d/%Y %H:%M"],
)  # fmt: skip
def test_date_formats(pattern):
    dates = [datetime(2023, 2, 27), datetime(2023, 3, 1), datetime(2023, 5, 14)]
    table = read_content("when\tv\n" + "".join(f"{d.strftime(pattern)}\t{d.day}\n" for d in dates))
    assert (table.frame["when"].tolist(), table.questions) == (dates, [])


@pytest.mark.parametrize("header", ["load,length,,", "load,length,name,value"])
def test_cells_beside_the_table_are_free_text(header):
    text = f"{header}\n2,7.5,fit,1.25\n4,10,zero,5\n6,12.4,r,0.9\n8,15.1,,\n9,16,,\n"
    assert read_content(text).types == ["number", "number", "text", "text"]
