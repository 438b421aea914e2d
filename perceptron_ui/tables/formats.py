"""Convert other table notations to delimited text, or reject them by name."""

import re

from .errors import TableError

_SAMPLE_LENGTH = 10_000  # characters searched for a format's signature
_UNSUPPORTED_FORMATS = {
    "LaTeX": r"(?m)^ *\\begin\{(tabular|longtable)|^[^&\n]*&.*\\\\ *(\\\w+ *)?$",
    "LIBSVM": r"\A(#.*\n)*([-+]?[\d.]++( ++\d++:[-+\d.eE]++)++ *+(\n|\Z)){2}",
    "sparse ARFF": r"(?m)^\{\d+ [^,\n]+(, *\d+ [^,\n]+)*\} *$",
    "JSON": r'\A\s*(\[\s*)?\{\s*"',
    "HTML/XML": r"(?i)\A\s*<(\?xml|!doctype|html|table)",
}
_ARFF_DATA = re.compile(r"^@data *$", re.I | re.M)
_ARFF_NAME = re.compile(r"""^ *@attribute\s+('[^'\n]*'|"[^"\n]*"|[^\s{]+)""", re.I | re.M)
_LIST_START = re.compile(r"\s*(\w+ *= *)?([\w.]+\()?(?=\[\s*[\[(])")
_SINGLE_QUOTED = re.compile(r"'([^'\n]*)'")


def convert_to_delimited(text: str) -> str:
    for name, pattern in _UNSUPPORTED_FORMATS.items():
        if re.search(pattern, text[:_SAMPLE_LENGTH]):
            raise TableError("format", format=name)
    if _ARFF_NAME.search(text, 0, _SAMPLE_LENGTH) and (match := _ARFF_DATA.search(text)):
        # The header replaces the "@data" line, so line numbers are preserved.
        declarations, rows = text[: match.start()], re.sub(r"(?m)^%.*", "", text[match.end() :])
        header = "\n" * declarations.count("\n") + ",".join(_ARFF_NAME.findall(declarations))
        return _SINGLE_QUOTED.sub(r'"\1"', header + rows)
    if (start := _LIST_START.match(text)) and (end := re.search(r"[\])][\s,]*\]", text)):
        if "[" in text[end.end() :]:  # a second list, probably the labels, would be lost
            raise TableError("format", format="Python")
        rows = re.sub(r"[\])][\s,]*[\[(]", "\0", text[start.end() : end.start()])
        rows = re.sub(r"[][()\n]", " ", rows).replace("\0", "\n")
        return _SINGLE_QUOTED.sub(r'"\1"', re.sub(r"\bNone\b", "NaN", rows))
    if "，" in text[-2000:] and not re.search("[,;\t]", text[-2000:]):
        return text.replace("，", ",")  # the full-width comma of Chinese input methods
    return text
