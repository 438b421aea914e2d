"""The lesson's texts, from locales/<language>/lesson.md. The English file explains the format."""

import re
from functools import cache
from string import Template
from typing import NamedTuple

from ..i18n.translator import LOCALES_DIRECTORY

_SCREEN_PATTERN = re.compile(
    r"(?P<title>[^\n]+) \{#(?P<id>[\w-]+)\}\n(?P<body>.*?)"
    r"^### (?P<question>[^\n]+)\n\n(?P<choices>(?:- [^\n]+\n)*)(?P<answer>.*?)"
    r"^#### (?P<more>.*)",
    re.DOTALL | re.MULTILINE,
)


class ScreenText(NamedTuple):
    chapter: str
    title: str
    body: str
    question: str
    choices: dict[str, str]  # by id: a, b and c
    answer: str
    more: str  # an optional explanation; its first line is its heading


class FactTemplate(Template):
    delimiter = "@"  # dollars and braces belong to the formulas


@cache
def load_screen_texts(lang: str) -> dict[str, ScreenText]:
    """Return each screen's text by its id. Raise a ValueError if a screen lacks a part."""
    text, texts = (LOCALES_DIRECTORY / lang / "lesson.md").read_text("utf-8"), {}
    for chapter in re.split(r"(?m)^# ", text)[1:]:
        name, *screens = re.split(r"(?m)^## ", chapter)
        for screen in screens:
            if not (match := _SCREEN_PATTERN.fullmatch(screen)):
                raise ValueError(f"This screen of {lang}/lesson.md lacks a part: {screen[:60]!r}")
            parts = {part: content.strip() for part, content in match.groupdict().items()}
            lines = parts.pop("choices").splitlines()
            choices = {choice_id: line[2:] for choice_id, line in zip("abc", lines, strict=False)}
            key = parts.pop("id")
            texts[key] = ScreenText(name.strip(), choices=choices, **parts)
    return texts
