"""Text tables as people save them: their layout, names, encodings and formats."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal
from table_fixtures import CSV_TEXT, EXPECTED_FRAME, read_content

from perceptron_ui.i18n.translator import LANGUAGES, Translator
from perceptron_ui.state.data import ENCODINGS
from perceptron_ui.tables import TableError


@pytest.mark.parametrize(
    "text",
    [
        "Survey, spring 2024\n\nby the lab\n" + CSV_TEXT,
        "Survey,,\n,,\n" + CSV_TEXT + ",,\nSource: the lab,,\n",
        "# made by a script\n" + CSV_TEXT.replace("0.7", "# checked\n0.7"),
        "# " + CSV_TEXT.replace(",", " "),
        "sep=;\n" + CSV_TEXT.replace(",", ";"),
        CSV_TEXT.replace("kind\n", "kind\n(cm),(g),\n"),
        CSV_TEXT.replace("\n", ",\n"),
        CSV_TEXT.replace(",", ",,"),
        CSV_TEXT.replace(",", "，"),
        CSV_TEXT.replace(",", "\t").replace("950\t", "950\t\t"),
        CSV_TEXT.replace(",", "\t").replace("5.1\t", "5.1\t\t"),
        re.sub(r",(\w+)\n", r"\t\1\n", CSV_TEXT).replace(",", " "),
        CSV_TEXT.replace("3750", '"3,750"').replace("12000", '"12,000"'),
        CSV_TEXT.replace(",", ";")
        .replace(".", ",")
        .replace("3750", "3.750")
        .replace("12000", "12 000"),
        CSV_TEXT.replace("-4.9", "(4.9)").replace("950", "$950"),
        CSV_TEXT.replace("-", "−").replace("950,a", "950, A "),
        CSV_TEXT + "Total,21200,\n",
        CSV_TEXT + "len,mass,kind\n",
        CSV_TEXT.replace("0,a", "0 g,a").replace("0,b", "0 g,b"),
        CSV_TEXT.replace("950,a", "950,a."),
    ],
)
def test_format_variant_gives_expected_frame(text: str) -> None:
    assert_frame_equal(read_content(text).frame, EXPECTED_FRAME, check_dtype=False)


@settings(max_examples=400)
@given(
    seed=st.integers(0, 10**6),
    separator=st.sampled_from([",", ", ", ";", " ; ", "\t", " ", "   "]),
    comma=st.booleans(),
    header=st.booleans(),
    title=st.sampled_from(
        [
            "",
            "Results of the spring survey at our lab, part two\n\n",
            "# made by a script of ours today\n",
        ]
    ),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "gbk", "cp1252"]),
    quote=st.sampled_from(["", '"']),
    missing_value=st.sampled_from(["NA", "?"]),
)
def test_round_trip(
    seed: int,
    separator: str,
    comma: bool,
    header: bool,
    title: str,
    newline: str,
    encoding: str,
    quote: str,
    missing_value: str,
) -> None:
    rng = np.random.default_rng(seed)
    rows = rng.integers(6, 60)
    names, kinds = ["length", "width", "species"], ["café", "thé"]
    if encoding != "cp1252":
        names, kinds = ["长度", "宽度", "类别"], ["山鸢尾", "变色鸢尾"]
    numbers = rng.normal(0, 50, (rows, 2)).round(2)
    numbers[rng.integers(rows), 1] = np.nan
    labels = rng.permutation(np.resize(kinds, rows))

    def format_cell(value: float) -> str:
        text = missing_value if np.isnan(value) else str(value)
        if not comma:
            return text
        return '"' * ("," in separator) + text.replace(".", ",") + '"' * ("," in separator)

    lines = [
        separator.join([*map(format_cell, row), quote + label + quote])
        for row, label in zip(numbers, labels, strict=True)
    ]
    lines.insert(rng.integers(1, rows), "")
    text = title + "\n".join(
        [separator.join(quote + name + quote for name in names)] * header + lines
    )
    frame = read_content(text.replace("\n", newline).encode(encoding)).frame
    np.testing.assert_array_equal(frame.iloc[:, :2], numbers)
    # A few letters are too little evidence for an old encoding: the classes must still be right.
    assert pd.factorize(frame.iloc[:, 2])[0].tolist() == pd.factorize(labels)[0].tolist()
    if encoding.startswith("utf"):
        assert frame.iloc[:, 2].tolist() == labels.tolist()
        assert list(frame.columns) == (names if header else ["#1", "#2", "#3"])


def test_every_skipped_or_changed_cell_has_a_note() -> None:
    table = read_content("Title\n" + CSV_TEXT.replace("950", "ca. 950") + ",,\n7,1,B\n")
    assert len(table.frame) == 5
    for expected in ("1 line", "blank row", "“ca. 950”", "“B” is read as “b”"):
        assert any(expected in note for note in table.notes)


def test_options_override_detection() -> None:
    assert list(read_content("2019,2020\n1,2\n3,5\n", header_line=1).frame.columns) == [
        "2019",
        "2020",
    ]
    assert read_content("a;b\n1,500;2\n2,500;3\n", decimal=",").frame["a"].tolist() == [1.5, 2.5]
    assert read_content("a;b\n1.500;2\n2.500;3\n", decimal=",").frame["a"].tolist() == [1500, 2500]
    assert (
        read_content("密度,b\n1,2\n".encode("gbk"), encoding="gb18030").frame.columns[0] == "密度"
    )


@pytest.mark.parametrize(
    ("top", "names"),
    [
        ("Load,Stretch\nnewtons,mm\n", ["Load", "Stretch"]),
        ("时间,速度\n秒,m/s\n", ["时间", "速度"]),
        ("Experiment,Springs\nLoad,Stretch\n", ["Load", "Stretch"]),
        ("Experiment,Springs\nhours,score\n", ["hours", "score"]),
        ("# of pets,cost\n", ["# of pets", "cost"]),
        ("# rooms,# baths\n", ["# rooms", "# baths"]),
        ("# rooms,baths\n", ["rooms", "baths"]),
    ],
)
def test_header_names_are_detected_unmodified(top: str, names: list[str]) -> None:
    frame = read_content(top + "2,4.5\n4,8.5\n7,15\n").frame
    assert (list(frame.columns), len(frame)) == (names, 3)


ROWS = EXPECTED_FRAME.to_numpy().tolist()
ARFF = (
    "% a remark\n@RELATION r\n@ATTRIBUTE 'len' REAL\n@attribute mass real\n@attribute kind {a,b}\n"
)


@pytest.mark.parametrize(
    "text",
    [
        re.sub(
            "(?m)^(.+)$", r"|\1|", CSV_TEXT.replace("kind", "kind\n:-:,:--,--:").replace(",", "|")
        ),
        CSV_TEXT.replace("kind", "kind\n:---,---:,:---:").replace(",", " | "),
        ARFF + "\n@DATA\n% rows\n" + CSV_TEXT.partition("\n")[2].replace("b", "'b'"),
        str([list(EXPECTED_FRAME), *ROWS]),
        "rows = [\n"
        + "".join(f"    {tuple(row)},\n" for row in [list(EXPECTED_FRAME), *ROWS])
        + "]\n",
    ],
)
def test_other_notation_gives_expected_frame(text: str) -> None:
    assert_frame_equal(read_content(text).frame, EXPECTED_FRAME, check_dtype=False)


@pytest.mark.parametrize(
    "text",
    ["np.array([[1, 2, 0], [7, 5, 1]])", "[[1 2 0]\n [7 5 1]]", "[([1, 2], 0), ([7, 5], 1)]"],
)
def test_a_list_gives_a_row_for_each_item(text: str) -> None:
    assert read_content(text).frame.to_numpy().tolist() == [[1, 2, 0], [7, 5, 1]]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("\\begin{tabular}{cc}\nu & v \\\\\n3 & 4 \\\\\n\\end{tabular}\n", "LaTeX"),
        ("1 1:0.5 3:2\n0 2:1.5\n", "LIBSVM"),
        (ARFF + "@data\n{0 1.5, 2 a}\n", "sparse ARFF"),
        ('[{"u": 1, "v": 2},\n {"u": 3, "v": 4}]', "JSON"),
        ("X = [[1, 2], [3, 4]]\ny = [0, 1]\n", "Python"),
    ],
)
def test_unsupported_format_is_named(text: str, name: str) -> None:
    with pytest.raises(TableError, match=name) as error:
        read_content(text)
    assert (error.value.sheet, error.value.sheets) == ("", [])


def test_times_are_not_detected_as_libsvm() -> None:
    assert read_content("1 9:30 4.5\n2 9:45 5.5\n3 10:15 7\n").frame.shape == (3, 3)


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("cp950", "體重"), ("cp932", "重さ"), ("cp949", "무게"), ("cp1251", "Масса")],
)
def test_regional_encoding_can_be_selected(encoding: str, name: str) -> None:
    data = CSV_TEXT.replace("mass", name).encode(encoding)
    assert encoding in ENCODINGS
    assert all(Translator(lang)(f"table-encoding.{encoding}") for lang in LANGUAGES)
    assert read_content(data, encoding=encoding).frame.columns[1] == name


def test_blank_lines_at_the_top_count_as_lines() -> None:
    assert read_content("\n" * 400 + CSV_TEXT).header_line == 401
    assert list(read_content("\n" * 400 + CSV_TEXT, header_line=401).frame.columns) == list(
        EXPECTED_FRAME
    )


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", ["длина", "масса", "сорт"]),
        ("gbk", ["长度", "重量", "种类"]),
        ("big5", ["長度", "重量", "種類"]),
        ("cp932", ["ながさ", "おもさ", "種類"]),
    ],
)
def test_encoding_is_detected(encoding, names):
    content = CSV_TEXT.replace("len,mass,kind", ",".join(names)).encode(encoding)
    assert list(read_content(content).frame.columns) == names


@pytest.mark.parametrize(
    ("text", "separator"),
    [
        ("u,v,unit\n1,2.5,x;y\n3,4,p;q\n5,6,x;y\n7,8,p;q\n", ","),
        ("1,2.5,x;y\n3,4,p;q\n5,6,x;y\n7,8,p;q\n", ","),
        ("1,5;2,5;p\n3,5;4,5;q\n5,5;6,5;p\n7,5;8,5;q\n", ";"),
        ("Plot 1\t1\t2\nPlot 2\t4\t3\nPlot 3\t6\t9\nPlot 4\t2\t2\n", "\t"),
        ("who;u;v\nLi, A;1;2\nWu, B;4;3\nXu, C;6;9\nHe, D;2;2\n", ";"),
    ],
)
def test_separator_inside_cells_does_not_mislead(text, separator):
    frame = read_content(text).frame
    assert frame.shape == (4, 3)
    assert_frame_equal(frame, read_content(text, separator=separator).frame)


@pytest.mark.parametrize("names", [["1", "2", "3"], ["2021", "2022", "2023"]])
def test_counting_numbers_above_a_category_are_a_header(names):
    rows = "".join(f"{20 + 7 * i},{90 - i * i},{40 + i % 4},{'pq'[i % 2]}\n" for i in range(6))
    table = read_content(",".join([*names, "group"]) + "\n" + rows)
    assert (list(table.frame.columns), len(table.frame)) == ([*names, "group"], 6)


def test_doubtful_header_is_a_question():
    table = read_content("who,1,2,3\nAnn,40,55,48\nBob,80,75,91\nCid,35,42,50\nDee,61,70,66\n")
    assert [question.key for question in table.questions] == ["header"]
    assert not read_content("1,2,3\n4,6,5\n9,8,7\n2,9,4\n").questions


def test_series_in_rows_are_transposed():
    text = "dose,2,4,6,9\nyield,11,15,22,30\n"
    assert read_content(text).frame.to_dict("list") == {
        "dose": [2, 4, 6, 9],
        "yield": [11, 15, 22, 30],
    }
    assert read_content(text, transpose=False).frame.shape == (2, 5)


@pytest.mark.parametrize("header", ["sky,wind,go\n", ""])
def test_header_of_a_table_without_numbers(header):
    table = read_content(
        header + "sun,low,y\nsun,high,y\nrain,low,n\nrain,high,n\nsun,low,y\nrain,low,n\n"
    )
    assert (len(table.frame), table.header_line) == (6, bool(header))


def test_first_row_with_a_typing_error_is_not_the_header():
    table = read_content("day,v\n2023-03-01,about 5\n2023-03-02,7\n2023-03-04,8\n2023-03-09,12\n")
    assert (list(table.frame.columns), len(table.frame)) == (["day", "v"], 4)
