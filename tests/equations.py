"""Evaluates the equations that a calculation displays, as a student with a calculator would."""

import math
import re

import pytest

SYMBOLS = {"−": "-", "×": "*", "²": "**2", "^": "**", "½": "0.5", "\u00a0": " ", "[": "(", "]": ")"}


def evaluate_expression(text):
    """Return the value of `text`, or None if it has a symbol such as x or mean."""
    text = re.sub(r"(?<=\d),(?=\d{3})", "", text.translate(str.maketrans(SYMBOLS))).strip()
    text = re.sub(r"(√|ln) ?([\d.]+(?:e[-+]?\d+)?)", r"\1(\2)", text).replace("√", "sqrt")
    try:
        return float(eval(text, {"__builtins__": {}, "sqrt": math.sqrt, "ln": math.log}))
    except (NameError, SyntaxError):
        return None


def check_equations(lines, tolerance):
    """Assert that each numeric formula equals its result. Return the results by their labels."""
    results = {}
    for equation in (part for line in lines for part in re.split("; |, ", line)):
        if "→" in equation.split(": ")[-1]:  # a weight before and after
            continue
        sides = re.split("[=≈]", equation.split(": ")[-1])
        if len(sides) < 2 or (result := evaluate_expression(sides[-1])) is None:
            continue
        if (value := evaluate_expression(sides[-2])) is not None:
            assert value == pytest.approx(result, rel=tolerance, abs=1e-11), equation
        results[sides[0].strip()] = result
    return results


def fill_template(template, values):
    """Like the player's `formatTemplate`, with all the digits of `values`."""

    def fill_placeholder(match):
        value = values[int(match[2])] if match[2].isdigit() else values[match[2]]
        text = value if isinstance(value, str) else repr(float(value))
        return {"(": f"({text})", "=": f"= {text}", "": text}[match[1]]

    return re.sub(r"\{([(=]?)(\w+)\)?\}", fill_placeholder, template)
