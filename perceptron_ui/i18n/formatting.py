"""Numbers and names as they are displayed. They read the same in every language."""

import math
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Context


def format_number(value: float, digits: int = 4) -> str:
    """Write integers and short decimals in full, and others to `digits` significant digits.

    The player formats each frame's numbers itself. A test holds both to the same text.
    """
    if not math.isfinite(value):
        return "< −1e308" if value < 0 else "> 1e308"
    if math.isclose(float(f"{value:.7g}"), value, rel_tol=1e-11):
        digits = 7
    elif 1 <= abs(value) < 1e9:
        digits = max(digits, len(str(int(abs(value)))))
    rounded = Context(digits, ROUND_HALF_UP).create_decimal(float(value) + 0.0).normalize()
    text = f"{rounded:,f}" if -7 < rounded.adjusted() < 9 else f"{rounded:e}"
    return text.replace("e+", "e").replace("-", "−")


def format_operand(value: float) -> str:
    """Like `format_number`, with parentheses around a negative number."""
    return f"({format_number(value)})" if value < 0 else format_number(value)


def format_subscript(index: int) -> str:
    return str(index).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def format_vector(values: Iterable[float], digits: int = 4) -> str:
    return f"[{', '.join(format_number(value, digits) for value in values)}]"


def truncate_text(text: str, max_length: int = 40) -> str:
    return text if len(text) <= max_length else text[: max_length - 1] + "…"
