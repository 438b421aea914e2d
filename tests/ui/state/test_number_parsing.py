"""Parsing the numbers that a visitor types."""

import pytest

from perceptron_ui.state.number_parsing import ValidationError, parse_number


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0,02", 0.02),
        ("－0。96", -0.96),
        (" −.5 ", -0.5),
        ("1/4", 0.25),
        ("1,234.5", 1234.5),
        ("１e-3", 0.001),
        ("0,500", 0.5),
    ],
)
def test_a_number_is_parsed_in_any_notation(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize("text", ["", "nan", "1_0", "1,500", "1 2", "1/0", "1,2,3", "--1"])
def test_ambiguous_or_invalid_input_is_rejected(text):
    with pytest.raises(ValidationError):
        parse_number(text)
