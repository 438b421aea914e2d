"""Serializes view models for the hosts that render controls with frontend/controls/."""

import gzip
import json
import re
from collections.abc import Hashable, Mapping
from dataclasses import is_dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np

from perceptron_core.arrays import Progress

from .controls import Table, TextBlock
from .view_model import ViewModel

# A minus after = [ ( or a comma is a number's sign, which takes no space around it.
_SIGN_PATTERN = re.compile(r"((?:&#x0003D;|\[|&#x00028;|&#x0002C;)</mo>)<mo>(?=&#x02212;)")


def serialize_controls(value: Any, progress: Progress) -> Any:
    """Return a control, or a sequence of them, as JSON-serializable data."""
    if isinstance(value, list | tuple):
        return [serialize_controls(item, progress) for item in value]
    if not is_dataclass(value):
        return value
    fields = {name: serialize_controls(item, progress) for name, item in vars(value).items()}
    if "options" in fields:  # JavaScript would sort keys that are numbers
        fields["options"] = list(fields["options"].items())
    if isinstance(value, TextBlock) and value.markdown:
        fields["html"] = render_html(fields.pop("text"))
    if isinstance(value, Table):
        fields["columns"] = _format_cells(value, progress)
    return {"type": type(value).__name__, **fields}


def serialize_view(view: ViewModel, progress: Progress) -> dict[str, Any]:
    """Return `view` as JSON-serializable data, without its scene."""
    layout = view.layout
    areas = {"top": ["top"], "guide": ["guide"], "sidebar": layout.sidebar, "footer": layout.footer}
    return {
        "title": view.title,
        "lang": view.lang,
        "playback": view.playback,
        "areas": {
            area: serialize_controls(view.get_controls(names), progress)
            for area, names in areas.items()
        },
    }


def _format_cells(table: Table, progress: Progress) -> list[tuple[str, list[str]]]:
    def format_cell(value: Any) -> str:
        return value if isinstance(value, str) else f"{value:.{table.digits}g}"

    columns = table.columns(progress).items()
    return [
        (name, [format_cell(item) for item in np.asarray(values).tolist()])
        for name, values in columns
    ]


def pack_views(views: Mapping[str, ViewModel], progress: Progress) -> bytes:
    """Return, gzipped, a line of JSON with `views` by key, then the scenes that they point to."""
    serialized, spans = dict[str, Any](), dict[Hashable, tuple[int, int]]()
    scenes = bytearray()
    for key, view in views.items():
        if view.scene_key not in spans:
            packed = view.build_scene(lambda _: progress(len(serialized) / len(views))).pack()
            if (
                start := scenes.find(packed[:41])
            ) < 0:  # its hash: other keys may give equal scenes
                start = len(scenes)
                scenes += packed
            spans[view.scene_key] = start, start + len(packed)
        serialized[key] = serialize_view(view, progress) | {"scene": spans[view.scene_key]}
    header = json.dumps(serialized, ensure_ascii=False).encode()
    return gzip.compress(header + b"\n" + scenes, compresslevel=6, mtime=0)


@lru_cache(maxsize=1000)
def render_html(markdown: str) -> str:
    """Render `markdown`. Formulas between dollars become MathML, which needs no script or font."""
    html = str(_create_renderer().render(markdown))
    return re.sub(r"</math></span>([.,:;，。：；、）]+)", r"</math>\1</span>", html)  # no wrap


@cache
def _create_renderer() -> Any:
    # Imported here, so that the static site's Python is ready sooner.
    from latex2mathml.converter import convert
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    def render_formula(tex: str, options: dict[str, Any]) -> str:
        display = "block" if options["display_mode"] else "inline"
        mathml = convert(tex.replace("−", "-"), display=display)
        return _SIGN_PATTERN.sub(r'\1<mo form="prefix">', mathml)

    return MarkdownIt("commonmark", {"html": False}).use(dollarmath_plugin, renderer=render_formula)
