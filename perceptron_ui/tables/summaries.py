"""Find the rows that are not data: summaries of other rows, and remarks.

A row is a summary if its numbers equal a statistic of other rows, and that is unlikely to be
chance: (3, 3) may simply follow (1, 1) and (2, 2). A label can support the arithmetic, but never
replaces it. Rows between the two cases are returned as undecided.
"""

from collections.abc import Iterator
from math import prod

import numpy as np

from perceptron_core.arrays import Bools, Floats

from .columns import Column
from .errors import MAX_MAGNITUDE

_STATISTIC = (
    r"(sub-? ?)?totals?|sums?|(zwischen)?summe|gesamt|somme|suma|mean|averages?|avg|mittelwert"
    r"|moyenne|promedio|median|highest|lowest|minimum|maximum|variance|standard (deviation|error)"
    r"|std?\.? ?dev\w*|(points|marks) (possible|available)|(possible|max) (points|marks?|score)"
    r"|out of|[合总總小][计計]|总和|求和|平均[值分数]?|均值|中位数|标准差|方差|最[高低大小].?|满分"
)
_SUMMARY_LABEL = rf"((grand|class|overall) )?({_STATISTIC})[ .:：]*"
# These may also be ordinary labels, such as the name Max, the state SD or "Total Recall".
_POSSIBLE_LABEL = rf"(.*[ (])?({_STATISTIC})([ ):].*)?|(min|max|s\.?t?d|sem?|var|n|count|range)\W*"
_MIN_ODDS_TO_EXCLUDE, _MIN_ODDS_TO_ASK = 20, 1  # against a coincidence
_LABEL_FACTORS = (1, 50, 50, 1000)  # by the number of signs in a row's label and position
_WEAK_MATCH_FACTOR = 0.005  # for a rounded match, and for a statistic that data rows often equal
_FOOTER_ROWS = 5


def find_excluded_rows(columns: list[Column]) -> tuple[dict[int, str], list[int]]:
    """Return {row index: "summary" or "remark"}, and the indices of the undecided rows."""
    numeric = [column for column in columns if column.numbers is not None][:8]
    cell_counts = np.array([column.codes >= 0 for column in columns]).sum(axis=0)
    values = np.array([c.numbers for c in numeric], dtype=float).reshape(-1, len(cell_counts))
    values[np.abs(values) > MAX_MAGNITUDE] = np.nan
    usual_count = np.median(cell_counts)
    is_lone_label = (cell_counts == 1) & columns[0].is_word & (usual_count > 1)
    is_repeated_header = sum(column.is_word for column in numeric) > 1
    is_remark = np.isnan(values).all(axis=0) & (is_lone_label | is_repeated_header)
    odds = dict(_iter_summary_odds(values, ~is_remark, *_classify_labels(columns)))
    summaries = [row for row in odds if odds[row] >= _MIN_ODDS_TO_EXCLUDE]
    # Incomplete rows that end the table after a summary annotate it, such as "Slope,,6.04".
    if summaries and (cell_counts[summaries[-1] + 1 :] < usual_count).all():
        is_remark[summaries[-1] + 1 :] = True
    excluded = dict.fromkeys(np.flatnonzero(is_remark).tolist(), "remark")
    excluded |= dict.fromkeys(summaries, "summary")
    return excluded, [row for row in odds if odds[row] >= _MIN_ODDS_TO_ASK and row not in excluded]


def _classify_labels(columns: list[Column]) -> tuple[Bools, Bools]:
    """Return per row whether its label names a statistic, and whether it is unusual in any way."""
    is_named, is_unusual = np.zeros(len(columns[0].codes), dtype=bool), columns[0].codes < 0
    for column in [column for column in columns if column.word_counts.any()][:3]:
        counts, patterns = column.word_counts, (_SUMMARY_LABEL, _POSSIBLE_LABEL, r".*\d.*")
        # Arrow compiles a pattern for each call, which pays only for many levels.
        levels = column.levels if len(counts) > 1000 else column.levels.astype(object)
        names, maybe, digits = (np.array(levels.str.fullmatch(p, case=False)) for p in patterns)
        is_category = 2 * counts[~names & (counts > 1)].sum() > counts[~names].sum()
        # Among categories, a repeated "average" or "n" is an ordinary value.
        is_suspect = (counts == 1) | (not is_category)
        is_named |= np.append(names & is_suspect, False)[column.codes]
        # A category is often blank or rare, so only its names count. Elsewhere a minority does.
        is_unusual |= np.append(names | (maybe & is_suspect), False)[column.codes]
        for trait in () if is_category else (digits, counts > 1, counts > 0):
            has_trait = np.append(trait, False)[column.codes]
            is_unusual |= has_trait if has_trait.mean() <= 0.5 else ~has_trait
    return is_named, is_unusual


def _iter_summary_odds(
    values: Floats, is_data: Bools, is_named: Bools, is_unusual: Bools
) -> Iterator[tuple[int, float]]:
    """Yield each candidate row with the odds that it is a summary. `values` is (columns, rows)."""
    # A subtotal with an ordinary label is at least the sum of the three rows above it.
    sizes, row_count = values[~(values < 0).any(axis=1)], len(is_data)
    excess = sizes[:, 3:] * 1.000001 - sizes[:, 2:-1] - sizes[:, 1:-2] - sizes[:, :-3]
    is_candidate = is_unusual.copy()
    is_candidate[3:] |= (excess >= 0).all(axis=0) & (excess > 0).any(axis=0)
    is_candidate[0] = is_candidate[-_FOOTER_ROWS:] = True
    candidates = np.flatnonzero(is_candidate & is_data & ~np.isnan(values).all(axis=0))
    boundaries, table = np.append(np.flatnonzero(is_unusual), row_count), slice(0, row_count)
    start, above = 0, table  # the row after the last summary, and the block that a row may cover
    budget = 10 * row_count + 100_000  # rows compared, which keeps the search linear
    for row in candidates.tolist():
        follows_summary, is_last = 0 < start == row, row >= row_count - _FOOTER_ROWS
        above = above if follows_summary else slice(start, row)
        below = slice(row + 1, boundaries[boundaries.searchsorted(row + 1)])
        # An ordinary label is suspect only in the footer, directly below a summary.
        is_marked = is_unusual[row] or (follows_summary and is_last and below.stop == row_count)
        # The signs: 1 for an unusual label, 2 in the footer, 3 next to another such row.
        has_neighbor = follows_summary or (is_last and is_unusual[row : row + 2].sum() > 1)
        sign_count = 0 if not is_marked else 3 if has_neighbor else 2 if is_last else 1
        groups = [above, below] if is_marked else [above]
        groups += [table] * int(is_marked or row in (0, row_count - 1))
        odds = float(is_named[row] * _MIN_ODDS_TO_ASK)
        for group in groups if budget > 0 or is_named[row] or is_last else ():
            is_member = is_data[group].copy()
            if group is table:
                is_member[is_unusual] = is_member[row] = False
            budget -= len(is_member)
            if is_member.sum() >= (2 if is_marked else 3):
                members = values[:, group]
                members = members if is_member.all() else members.compress(is_member, axis=1)
                ratio = _compare_row(values[:, row], members, sign_count, is_named[row])
                odds = max(odds, ratio / len(candidates))
            if odds >= _MIN_ODDS_TO_EXCLUDE:
                is_data[row], start = False, row + 1
                break
        yield row, odds


def _compare_row(numbers: Floats, members: Floats, sign_count: int, is_named: bool) -> float:
    """Return the odds against a chance match between `numbers` and a statistic of `members`."""
    if not (is_used := ~np.isnan(numbers) & ~np.isnan(members).all(axis=1)).all():
        numbers, members = numbers[is_used], members[is_used]
    units, best = _find_units(numbers), 0.0
    if is_named and is_used.any() and (numbers >= np.nanmax(members, axis=1)).all():
        return np.inf  # an upper bound, such as the points possible
    all_kinds = sign_count > 1 or is_named
    for index, statistic in enumerate(_iter_statistics(members, all_kinds)):
        errors = np.abs(statistic - numbers)
        is_match = errors <= np.maximum(0.5001 * units, 1e-9 * np.abs(numbers))
        if is_named and is_match.any():
            return np.inf
        if is_match.any() and is_match.mean() > (0.5 if sign_count and index < 2 else 0.99):
            count = _count_combinations(np.c_[members[is_match, :1000], numbers[is_match]])
            # Rounding weakens a match, unless the row has more decimals than the data.
            is_finer = units.min() < _find_units(members[:, :20].ravel()).min()
            is_rounded = not is_finer and (errors > 1e-9 * np.abs(numbers))[is_match].any()
            factor = min(count, _LABEL_FACTORS[sign_count])  # never more than the arithmetic
            best = max(best, count * factor * _WEAK_MATCH_FACTOR ** (int(is_rounded) + (index > 1)))
    return best


def _find_units(numbers: Floats) -> Floats:
    """Return the value of each number's last decimal, such as 0.01 for 2.25."""
    return np.array([0.1 ** len(np.format_float_positional(x).partition(".")[2]) for x in numbers])


def _iter_statistics(members: Floats, all_kinds: bool) -> Iterator[Floats]:
    """Yield the sum and the mean of each column, then other statistics if `all_kinds` is set."""
    is_known = ~np.isnan(members)
    count = np.array([np.count_nonzero(column) for column in is_known], dtype=int)
    total = members.sum(axis=1, where=is_known.all() or is_known)
    yield from (total, total / count)
    if all_kinds:
        low, high = np.fmin.reduce(members, axis=1), np.fmax.reduce(members, axis=1)
        squares = np.square(members - (total / count)[:, None]).sum(axis=1, where=is_known)
        variance, ordered = squares / (count - 1).clip(1), np.sort(members, axis=1)
        median = np.mean([ordered[np.arange(len(count)), (count - i) // 2] for i in (0, 1)], axis=0)
        yield from (low, high, high - low, count, median, variance)
        yield from np.sqrt([variance, squares / count, variance / count])


def _count_combinations(values: Floats) -> int:
    """Count the rows that fit each column's range and resolution. Proportional ones count once."""
    offsets = np.nan_to_num(values - np.fmin.reduce(values, axis=1, keepdims=True))
    scale = 10.0 ** (8 - np.ceil(np.log10(offsets.max(axis=1, keepdims=True).clip(1e-100))))
    units = np.rint(offsets * scale).astype(np.int64)
    return prod({int(row.max() // max(1, np.gcd.reduce(row))) or 1 for row in units})
