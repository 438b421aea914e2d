"""All views of the lesson, built in advance, so that the browser navigates without Python."""

from collections.abc import Iterator

from perceptron_core.arrays import Progress, ignore_progress

from .. import assets
from ..state.actions import Action
from ..state.app_state import Registry, SessionState
from ..state.reducer import apply_action
from ..state.url_codec import parse_query
from ..views.controls import Button, Controls, Group
from ..views.serialization import pack_views
from ..views.view_model import ViewModel, build_view_model
from .page import create_screen_action
from .screens import SCREENS

_cache: dict[str, bytes] = {}  # by language


def pack_lesson(registry: Registry, lang: str, progress: Progress = ignore_progress) -> bytes:
    """Return all views in the language `lang`, in the format of `pack_views`. They are cached."""
    if not (packed := _cache.get(lang) or assets.read_prebuilt(f"lesson-views-{lang}")):
        packed = pack_views(_build_reachable_views(registry, lang, progress), progress)
    return _cache.setdefault(lang, packed)


def _build_reachable_views(
    registry: Registry, lang: str, progress: Progress
) -> dict[str, ViewModel]:
    """Return every view that a button or a clicker leads to, by its query."""
    lesson, views = parse_query("lesson", {}, SessionState(registry, lang)), dict[str, ViewModel]()
    pending = [create_screen_action(name) for name in SCREENS]
    while pending:
        progress(0)
        if (action := pending.pop(0)).value not in views:
            view = views[action.value] = build_view_model(apply_action(lesson, action))
            actions = (
                *view.playback["navigation"].values(),
                *_iter_button_actions(view.parts["body"]),
            )
            pending[:0] = [a for a in actions if isinstance(a, Action) and a.kind == "screen"]
    return views


def _iter_button_actions(controls: Controls) -> Iterator[Action | None]:
    for control in controls:
        if isinstance(control, Group):
            yield from _iter_button_actions(control.controls)
        elif isinstance(control, Button):
            yield control.action
