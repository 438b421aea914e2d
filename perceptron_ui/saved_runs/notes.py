"""Renders a user's note. Unlike the lesson's prose, it may come from anyone's file."""

import html
import re
from functools import cache
from typing import Any

# Not href, style, class or id, which commands such as \href would set.
_MATHML_ATTRIBUTE = re.compile(
    r"display(style)?|math(variant|size|color)|stretchy|fence|form|accent(under)?|movablelimits"
    r"|linethickness|(min|max)size|[lr]space|width|(column|row)(align|spacing|lines)|scriptlevel"
)
_MACRO_DEFINITION = re.compile(r"\\(def|(re)?new[a-z]+|Declare)")  # it can expand exponentially


def render_note(markdown: str) -> str:
    """Return HTML with no script and no request: markup stays text, and an image is a link."""
    return str(_create_renderer().render(markdown))


def _render_formula(tex: str, options: dict[str, Any]) -> str:
    """Return MathML, or the source of a formula that is invalid."""
    from xml.etree.ElementTree import tostring

    from latex2mathml.converter import convert_to_element

    source = f"<code>{html.escape(tex)}</code>"
    if _MACRO_DEFINITION.search(tex):
        return source
    try:
        # Its `convert` would unescape the whole result, and so turn \text{<b>} into markup.
        math = convert_to_element(tex, display="block" if options["display_mode"] else "inline")
        for element in math.iter():
            element.text = element.text and html.unescape(element.text)
            element.attrib = {
                name: value for name, value in element.items() if _MATHML_ATTRIBUTE.fullmatch(name)
            }
        return tostring(math, encoding="unicode")
    except Exception:  # the library's errors have no common base class
        return source


@cache
def _create_renderer() -> Any:
    # Imported here, so that the static site's Python is ready sooner.
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    def render_link(renderer: Any, tokens: Any, index: int, *arguments: Any) -> Any:
        tokens[index].attrs |= {"target": "_blank", "rel": "noreferrer"}
        return renderer.renderToken(tokens, index, *arguments)

    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    parser.add_render_rule("link_open", render_link)
    return parser.use(
        dollarmath_plugin, allow_labels=False, allow_digits=False, renderer=_render_formula
    )
