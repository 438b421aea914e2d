"""Parse cell text as a number or a date."""

import re
import unicodedata
from collections.abc import Iterable
from functools import partial
from math import isnan, nan
from typing import Any

import numpy as np
import pandas as pd

from perceptron_core.arrays import Floats

MISSING_VALUES = {"", "?", "NA", "na", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"}
MISSING_VALUES |= {"#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"}  # spreadsheet errors
BOOLEANS = {"false": 0.0, "true": 1.0}
SYMBOLS = re.compile(r"[$€£¥￥%％]")
_BASE_UNIT = (
    r"([kcmµμn]?(m|g|s|l|mol|Hz|Pa|N|J|W|V|A|Ω)|mL|L|K|h|min|secs?|hrs?|yrs?|in|ft|lbs?|oz|mph|rad"
    r"|°[CF]?|[%$€£¥℃]|USD|EUR|GBP|ppm|rpm|dB|kWh|k?cal"
    r"|(?i:(kilo|centi|milli|micro)?(met(re|er)|gram|second|lit(re|er)|newton|joule|watt|volt|amp)s?"
    r"|(minute|hour|day|week|month|year|degree|pound|mile|dollar|euro|ohm|ampere)s"
    r"|inches|feet|percent|celsius|kelvin)"
    r"|[千厘毫]?[米克秒升]|公[里斤]|分钟?|小时|天|年|岁|万?元|摄氏度|度|牛顿?)(\^?[23²³])?"
)
UNIT = re.compile(f"{_BASE_UNIT}(/{_BASE_UNIT})?")

_PLAIN_NUMBER = re.compile(r"(?a)[$€£¥]?(-?\d+(\.(\d\d?|\d{4,}))?)%?")  # has no digit groups
_ACCOUNTING_MINUS = re.compile(r"\(([\d.,]+)\)|([\d.,]+)-")
_NUMBER = (  # with {0} as the decimal mark and {1} as the group separator
    r"(?ai)[-+]?(((\d+|\d\d?\d?([ '’]\d\d\d)+|[1-9]\d?\d?([{1}]\d\d\d)+)([{0}]\d*)?|[{0}]\d+)"
    r"(e[-+]?\d+)?|inf|infinity)"
)
_WITH_POINT, _WITH_COMMA = (re.compile(_NUMBER.format(*marks)) for marks in (".,", ",."))
_FROM_POINT, _FROM_COMMA = str.maketrans("", "", " '’,"), str.maketrans(",", ".", " '’.")
_DATE = re.compile(r"(\d+|[A-Za-z]{3,9})[-/.年 ]+\w+[-/.,月 ]+\d.*|\d{4}[-/年]\d\d?月?|\w{3} \d{4}")
_DATE_FORMATS = {  # by date order; "" is unambiguous. Separators are normalized to spaces.
    "": ("%Y %m %d", "%Y %m", "%d %b %Y", "%d %B %Y", "%d %b %y", "%b %d %Y", "%B %d %Y", "%b %Y"),
    "dmy": ("%d %m %Y", "%d %m %y"),
    "mdy": ("%m %d %Y", "%m %d %y"),
}


def parse_number(cell: str) -> tuple[float, float]:
    """Return the value with a decimal point and with a decimal comma, each NaN if invalid.

    "1.5" gives (1.5, NaN), "15" gives (15, 15), and "1,500" gives (1500, 1.5).
    """
    if match := _PLAIN_NUMBER.fullmatch(cell):
        return (value := float(match[1])), nan if match[2] else value
    cell = SYMBOLS.sub("", unicodedata.normalize("NFKC", cell[:64])).replace("−", "-").strip()
    if match := _ACCOUNTING_MINUS.fullmatch(cell):
        cell = f"-{match[1] or match[2]}"
    default = BOOLEANS.get(cell.lower(), nan)
    point = float(cell.translate(_FROM_POINT)) if _WITH_POINT.fullmatch(cell) else default
    return point, float(cell.translate(_FROM_COMMA)) if _WITH_COMMA.fullmatch(cell) else default


def is_number(cell: str) -> bool:
    return not all(map(isnan, parse_number(cell)))


def is_word(cell: str) -> bool:
    return cell not in MISSING_VALUES and not is_number(cell)


def find_required_marks(point: Floats, comma: Floats) -> str:
    """Return the decimal marks without which some results of `parse_number` are not numbers."""
    difference = np.isnan(comma).astype(int) - np.isnan(point)
    return "." * (1 in difference) + "," * (-1 in difference)


def are_region_codes(cells: Iterable[str]) -> bool:
    """Among codes such as EU and AS, NA is North America or Namibia, not a missing value."""
    matches = (re.fullmatch(r"\s*([A-Z]{2}|APAC|EMEA|LATAM)\s*", cell) for cell in cells)
    return bool(next(matches, None)) and all(matches)


def parse_dates(cells: "pd.Index[str]") -> dict[str, pd.DatetimeIndex]:
    """Return the best readings of `cells` as dates, keyed by date order. Empty if there is none."""
    if not len(cells) or not _DATE.fullmatch(example := cells[len(cells) // 2][:40]):
        return {}
    time = ("", " %H:%M", " %H:%M:%S")[min(2, example.count(":"))]
    formats = [(order, date + time) for order in _DATE_FORMATS for date in _DATE_FORMATS[order]]
    if re.match(r"\d{4}-\d\d-\d\d", example):
        formats = [("", "ISO8601")]
    else:
        cells = cells.str.replace(r"[-/.,年月日\s]+", " ", regex=True).str.strip()
    parse: Any = partial(pd.to_datetime, errors="coerce", utc=True)
    formats = [(order, f) for order, f in formats if parse(cells[:5], format=f).notna().any()]
    readings = [(order, parse(cells, format=f).tz_localize(None)) for order, f in formats]
    readings = [(order, dates.where(dates.year > 0)) for order, dates in readings]
    best_count = max([len(cells) // 2 + 1, *(dates.notna().sum() for _, dates in readings)])
    return {order: dates for order, dates in readings if dates.notna().sum() == best_count}
