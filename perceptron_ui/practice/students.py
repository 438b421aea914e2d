"""Student numbers. They are text: 007 is not 7, and many schools use letters."""

import re
import unicodedata

from ..i18n.formatting import truncate_text
from ..state.number_parsing import ValidationError

MAX_STUDENT_LENGTH, MAX_STUDENTS = 32, 300


def parse_student(text: str) -> str:
    """Return the normalised student number, or raise a ValidationError."""
    student = unicodedata.normalize("NFKC", text).strip()
    if not re.fullmatch(rf"[\w./@-]{{0,{MAX_STUDENT_LENGTH}}}", student):
        raise ValidationError("student", typed=truncate_text(student), maximum=MAX_STUDENT_LENGTH)
    return student


def parse_roster(text: str) -> tuple[str, tuple[str, ...]]:
    """Return the heading, if any, and a class's numbers in the order given, each once.

    The first entry is a heading if it has no digit although half or more of the entries have one.
    In any other entry a space is refused: it may be in a name.
    """
    entries = [*filter(None, map(str.strip, re.split(r"[\r\n,;，；、]", text)))]
    has_digit = [bool(re.search(r"\d", entry)) for entry in entries]
    is_heading = 2 * sum(has_digit) >= len(entries) > 0 and not has_digit[0]
    heading = entries.pop(0) if is_heading else ""
    students: dict[str, str] = {}
    for student in map(parse_student, entries):
        students.setdefault(student.casefold(), student)
    if not 0 < len(students) <= MAX_STUDENTS:
        raise ValidationError("roster", count=len(students), maximum=MAX_STUDENTS)
    return heading, tuple(students.values())
