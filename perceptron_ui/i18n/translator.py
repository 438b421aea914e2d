"""Looks up text in the catalogues under locales/.

There, {name} is a placeholder, and {name:s} is an "s" unless that number is 1.
"""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

from .formatting import format_number

LANGUAGES = {"en": "EN", "zh": "中文"}
LOCALES_DIRECTORY = Path(__file__).parent / "locales"


@cache
def _load_sections(lang: str) -> dict[str, dict[str, str]]:
    """Each file has one topic. Several may add to a section, such as [setting]."""
    sections: dict[str, dict[str, str]] = {}
    for file in sorted((LOCALES_DIRECTORY / lang).glob("*.toml")):
        for name, texts in tomllib.loads(file.read_text("utf-8")).items():
            sections.setdefault(name, {}).update(texts)
    return sections


@cache
def load_catalogue(lang: str) -> dict[str, str]:
    """Return all text of the language `lang`, by "section.key"."""
    sections = _load_sections(lang).items()
    return {f"{name}.{key}": text for name, section in sections for key, text in section.items()}


@dataclass(frozen=True)
class Translator:
    """Call it with a key and the values of its placeholders: `translate("a.b", epoch=6)`."""

    lang: str

    def __call__(self, key: str, /, **values: Any) -> str:
        texts = {
            name: value if isinstance(value, str) else format_number(value)
            for name, value in values.items()
        }
        template = load_catalogue(self.lang)[key]
        if ":s}" in template:
            template = re.sub(r"\{(\w+):s\}", lambda m: "s" * (texts[m[1]] != "1"), template)
        return template.format_map(texts)

    def get_section(self, name: str) -> dict[str, str]:
        """Return the unformatted templates of a section, by key."""
        return _load_sections(self.lang)[name]

    def join_names(self, names: Sequence[str]) -> str:
        """Return “a”, “b” and “c”."""
        *others, last = (f"“{name}”" for name in names)
        joined = self("list.comma").join(others)
        return self("list.and", others=joined, last=last) if others else last

    def translate_message(self, message: "Message") -> str:
        return self(message.key, **message.values)


class Message(str):
    """An English sentence that keeps its key and values, so that it can be translated later."""

    key: str
    values: dict[str, Any]

    def __new__(cls, key: str, /, **values: Any) -> Self:
        message = super().__new__(cls, Translator("en")(key, **values))
        message.key, message.values = key, values
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, Any]]:
        return (self.key,), self.values
