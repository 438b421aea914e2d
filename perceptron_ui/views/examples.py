"""Prepared runs that open with one click. A page lists its own in `PageSpec.examples`."""

from collections.abc import Sequence
from typing import NamedTuple

from ..state.actions import Action
from ..state.app_state import AppState, QueryParams, build_url
from ..state.url_codec import get_display_query
from ..state.value_types import serialize_value
from .controls import Controls, PageLink
from .inputs import build_expander


class Example(NamedTuple):
    """The URL of `page` with `query`. Its text is `example.<id>`."""

    id: str
    page: str
    query: QueryParams


def build_example_links(state: AppState, examples: Sequence[Example]) -> Controls:
    return [
        PageLink(
            state.translate(f"example.{example_id}"),
            build_url(page, query | get_display_query(state)),
            Action("example", page, query),
            is_current=page == state.page and _has_values(state, query),
        )
        for example_id, page, query in examples
    ]


def _has_values(state: AppState, query: QueryParams) -> bool:
    return all(serialize_value(state.settings[name]) == text for name, text in query.items())


def build_example_controls(state: AppState, examples: Sequence[Example]) -> Controls:
    if not examples:
        return []
    return [build_expander(state, "examples", lambda _: build_example_links(state, examples))]
