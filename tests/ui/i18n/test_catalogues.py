"""The catalogues, and number formatting."""

import tomllib
from string import Formatter

import pytest

from perceptron_ui.i18n.formatting import format_number
from perceptron_ui.i18n.translator import LANGUAGES, LOCALES_DIRECTORY, load_catalogue


def test_the_catalogues_hold_the_same_keys_and_placeholders():
    def get_placeholders(lang):
        return {
            key: {part[1] for part in Formatter().parse(text)} - {None}
            for key, text in load_catalogue(lang).items()
        }

    for lang in LANGUAGES.keys() - {"en"}:
        assert get_placeholders(lang) == get_placeholders("en")


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.1 + 0.2, "0.3"),
        (-0.0, "0"),
        (-2e-7, "−2e−7"),
        (1562, "1,562"),
        (12345678, "12,345,678"),
        (2 / 3, "0.6667"),
        (3.0812345678e18, "3.081e18"),
    ],
)
def test_numbers_are_formatted_without_rounding_noise(value, text):
    assert format_number(value) == text


@pytest.mark.parametrize("lang", LANGUAGES)
def test_no_key_is_defined_in_two_files(lang):
    files = (LOCALES_DIRECTORY / lang).glob("*.toml")
    sections = [
        texts for file in files for texts in tomllib.loads(file.read_text("utf-8")).values()
    ]
    assert sum(map(len, sections)) == len(load_catalogue(lang))
