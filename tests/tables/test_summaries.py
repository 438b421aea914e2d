"""Summary rows are excluded wherever they are. Data rows never are."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from table_fixtures import get_note_keys, read_content, upload_classes, upload_regression

from perceptron_ui.exports.files import write_points_csv
from perceptron_ui.state.data import Data

PLANTS = "plant;water;height\nfern;2;10\nivy;4;30\nmoss;5;20\nreed;9;41\n"


@pytest.mark.parametrize(
    "footer",
    [
        ";20;101\n",
        ";;101\n",
        ";5;25,3\n",
        ";20;101\n;5;25,25\n",
        "Average:;5;25\nStd. dev.;2,9;13,3\nn;4;4\n",
        "Min;2;10\nMax;9;41\nMean;5;25,25\nSource: the garden;;\n",
        "Mean;5;25,25\nRange;7;31\n",
        "Total;20;101\nGrowth;;4,4\n",
        "Yhteensä;20;101\nKasvu;;4,4\n",
        "Gemiddelde;5;25,25\nHoogste;9;41\nLaagste;2;10\n",
        "Class average;5;25\nHighest;9;41\nLowest;2;10\n",
        "Garden total;20;101\n",
        "平均分：;5;25,25\n标准差;2,94;13,3\n",
    ],
)
def test_footer_is_excluded_with_a_note(footer):
    table = read_content(PLANTS + footer)
    assert (table.frame["height"].tolist(), table.questions) == ([10, 30, 20, 41], [])
    keys = [key for key in get_note_keys(table) if key in ("read.summary", "read.remark")]
    assert len(keys) == len(table.excluded) == footer.count("\n")


@pytest.mark.parametrize("position", range(5))
@pytest.mark.parametrize("row", ["Total;20;101", "Mean;5;25,25", ";20;101", "Out of;10;50"])
def test_summary_is_excluded_at_any_position(row, position):
    header, *rows = PLANTS.splitlines()
    rows.insert(position, row)
    table = read_content("\n".join([header, *rows]))
    assert (list(table.excluded), table.questions) == ([position + 1], [])


@pytest.mark.parametrize(
    "labels", [("Subtotal", "Subtotal", "Total"), ("", "", ""), ("North", "South", "Both")]
)
def test_subtotals_and_grand_total_are_excluded(labels):
    text = PLANTS + "{};20;101\nelm;3;12\nfir;8;33\nyew;6;29\n{};17;74\n{};37;175\n".format(*labels)
    table = read_content(text)
    assert (list(table.excluded), table.questions) == ([5, 9, 10], [])


def test_subtotals_above_their_groups_are_excluded():
    text = "item,n,cost\nA,9,61\na1,2,13\na2,3,22\na3,4,26\nB,14,90\nb1,6,41\nb2,1,8\nb3,7,41\n"
    assert list(read_content(text).excluded) == [1, 5]


def test_thousands_of_subtotals_are_excluded():
    blocks = np.random.default_rng(0).integers(10, 999, (3000, 4, 2))
    rows = np.concatenate([blocks, blocks.sum(axis=1, keepdims=True)], axis=1).reshape(-1, 2)
    lines = (f"{'' if i % 5 == 4 else f'r{i}'},{u},{v}\n" for i, (u, v) in enumerate(rows))
    assert (
        read_content("k,u,v\n" + "".join(lines)).frame["v"].tolist()
        == blocks[..., 1].ravel().tolist()
    )


def test_unlabelled_sum_is_excluded():
    assert list(read_content("u,v\n2,10\n4,31\n5,20\n11,61\n").excluded) == [4]


@pytest.mark.parametrize("row", [";20;7", "oak;20;100", "SD;3;12", "Max;5;24", "Total Recall;3;8"])
def test_row_that_only_resembles_a_summary_is_data(row):
    table = read_content(PLANTS + row)
    assert (len(table.frame), table.questions) == (5, [])


@pytest.mark.parametrize("row", ["Max;9;41", "Total;6;17"])
def test_undecided_row_is_kept_with_a_question(row):
    table = read_content(PLANTS + row)
    assert (len(table.frame), [question.key for question in table.questions]) == (5, ["summary"])


def test_data_row_named_max_stays_above_the_mean():
    assert len(read_content(PLANTS + "Max;5;24\nMean;5;25\n").frame) == 5


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n" + "".join(f"{x},{3 * x}\n" for x in range(1, 6)),
        "a,b,c,k\n" + "".join(f"{n >> 2},{n >> 1 & 1},{n & 1},{int(n == 7)}\n" for n in range(8)),
        "k,u,v\ngood,1,7\naverage,4,2\npoor,8,3\naverage,6,6\ngood,2,9\npoor,9,1\n",
        "k,u,year\np,1.5,2007\np,2.5,2008\n,,2007\n,3.5,2009\nq,7,2007\nq,8,2009\n",
    ],
)
def test_regular_data_has_no_summary(text):
    table = read_content(text)
    assert (table.excluded, table.questions) == ({}, [])


def test_random_tables_lose_no_rows_and_rarely_raise_a_question():
    rng, question_count = np.random.default_rng(0), 0
    for _ in range(500):
        values = rng.integers(
            0, rng.choice([5, 10, 100]), (rng.integers(4, 30), rng.integers(2, 4))
        )
        header = ",".join("uvw"[: values.shape[1]])
        table = read_content("\n".join([header, *(",".join(map(str, row)) for row in values)]))
        assert not table.excluded
        question_count += len(table.questions)
    assert question_count <= 10


NAMES = ["x₁", "=2+2", "-v", "#1", "#3", "id", "Total", "# of pets", "m", "class", "a, b", "长度"]


@settings(max_examples=200, deadline=None)
@given(
    st.lists(st.tuples(st.integers(-3, 6), st.integers(-3, 6)), min_size=2, max_size=8),
    st.lists(st.sampled_from(NAMES), min_size=2, max_size=2),
    st.booleans(),
)
@example([(1, 1), (2, 2), (3, 3)], ["x", "y"], False)
@example([(1, 1), (2, 2), (3, 3), (6, 6)], ["x", "y"], False)
@example([(1, 5), (2, 5), (3, 5), (2, 5)], ["2019", "2020"], True)
def test_exported_points_round_trip(
    points: list[tuple[int, int]], names: list[str], has_classes: bool
) -> None:
    values = np.array(points, dtype=float)
    X, y = (values, np.resize([-1.0, 1.0], len(values))) if has_classes else np.hsplit(values, 2)
    file = write_points_csv(Data(X, y.ravel(), tuple(names), ("a", "b") * has_classes))
    data = (upload_classes if has_classes else upload_regression)(file).data
    assert (data.X.tolist(), data.y.tolist()) == (X.tolist(), y.ravel().tolist())
