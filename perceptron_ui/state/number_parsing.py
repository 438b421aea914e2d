"""Numbers as people type them: with a decimal comma, as a fraction, or on a Chinese keyboard."""

import re
import unicodedata
from typing import Any

from ..i18n.formatting import truncate_text
from ..i18n.translator import Message

_LOOKALIKES = str.maketrans("。−–—", ".---")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([, ]\d{3})+(\.\d*)?", re.ASCII)
_DECIMAL = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,3})?", re.ASCII | re.IGNORECASE)


class ValidationError(ValueError):
    """Invalid user input. `message` is the text `validation.<key>`, filled with `values`."""

    def __init__(self, key: str, /, **values: Any) -> None:
        self.message = Message(f"validation.{key}", **values)
        super().__init__(self.message)


def parse_number(typed: str, *, is_integer: bool = False) -> float:
    """Return the number in `typed`. Raise a ValidationError if it is invalid or ambiguous."""
    text = unicodedata.normalize("NFKC", typed).translate(_LOOKALIKES).strip()
    numerator, slash, denominator = text.partition("/")
    is_fraction = bool(slash) and not is_integer and "/" not in denominator
    if is_fraction and (divisor := parse_number(denominator)):
        return parse_number(numerator) / divisor
    if _GROUPED.fullmatch(text):
        if not is_integer and text.count(",") == 1 and "." not in text:
            readings = {"large": text.replace(",", ""), "small": text.replace(",", ".")}
            raise ValidationError("ambiguous", typed=text, **readings)
        text = re.sub("[, ]", "", text)
    text = text.replace(",", ".")
    if not _DECIMAL.fullmatch(text) or (is_integer and ("." in text or float(text) % 1)):
        key = "not-whole" if is_integer else "not-a-number"
        raise ValidationError(key, typed=truncate_text(typed.strip()))
    return float(text)


def split_numbers(typed: str) -> list[str]:
    """Split a list of numbers. If spaces or semicolons separate them, "1,500" is one number."""
    parts = re.split(r"\s*[，、;；]\s*|\s*,?\s+,?\s*", typed.strip(" ,，、;；"))
    if len(parts) == 1:
        return parts[0].split(",")
    # But no number has a comma after its decimal point.
    return [
        number
        for part in parts
        for number in (part.split(",") if re.search(r"\..*,", part) else [part])
    ]
