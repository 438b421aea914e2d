"""The static site's host. static_site/worker.js calls it, with JSON in and bytes out."""

import json

from perceptron_core.arrays import Progress

from ...exports.files import EXPORTS
from ...registry import REGISTRY
from ...saved_runs.tasks import run_task
from ...scenes.partial import SceneListener, receive_partial_scenes
from ...state.actions import Action
from ...state.app_state import AppState, SessionState
from ...state.file_names import get_file_name
from ...state.reducer import apply_action
from ...state.url_codec import apply_playback_position, parse_query
from ...views.controls import TextInput
from ...views.serialization import serialize_view
from ...views.view_model import ViewModel, build_view_model
from ..queries import answer_query
from ..share_link import build_share_link
from ..tab import Tab


class Host:
    answer_query = staticmethod(answer_query)

    def __init__(self, url_action: str, lang: str, base_url: str) -> None:
        _, page, query = json.loads(url_action)
        self.tab = Tab(parse_query(page, query, SessionState(REGISTRY, lang)))
        self.base_url = base_url
        self.scene: tuple[object, bytes] = None, b""  # the last one, with its key
        self.slider_actions: list[Action] = []

    def apply_action(self, action: str) -> None:
        self.tab.apply(Action(*json.loads(action)))

    def get_urls(self) -> str:
        return json.dumps(list(self.tab.urls))

    def get_slider_actions(self) -> str:
        return json.dumps(self.slider_actions)

    def pack_view(self, progress: Progress, on_partial: SceneListener) -> bytes:
        """Return a line of JSON with the current view, followed by its scene.

        Until then, `on_partial` gets the same with each partial scene.
        """
        model = build_view_model(self.tab.state)
        self.slider_actions = _list_slider_actions(model)
        header = self._pack_header(self.tab.state, model, progress)
        if self.scene[0] != model.scene_key:
            self.scene = model.scene_key, _pack_scene(model, header, progress, on_partial)
        return header + self.scene[1]

    def pack_preview(self, action: str, progress: Progress, on_partial: SceneListener) -> bytes:
        """Return what `pack_view` would after `action`, without applying it."""
        state = apply_action(self.tab.state, Action(*json.loads(action)))
        model = build_view_model(state)
        header = self._pack_header(state, model, progress)
        return header + _pack_scene(model, header, progress, on_partial)

    def export_file(self, action: str, progress: Progress) -> bytes:
        """Return a line with the file's name, followed by its content."""
        _, kind, playback = json.loads(action)
        state = apply_playback_position(self.tab.state, playback or {})
        return get_file_name(state, kind).encode() + b"\n" + EXPORTS[kind](state, progress)

    def run_task(self, name: str, request: str, progress: Progress) -> bytes:
        return run_task(name, request, self.tab.state, progress)

    def _pack_header(self, state: AppState, model: ViewModel, progress: Progress) -> bytes:
        options = model.playback | {"share_link": build_share_link(state, self.base_url)}
        return json.dumps(serialize_view(model, progress) | {"playback": options}).encode() + b"\n"


def _pack_scene(
    model: ViewModel, header: bytes, progress: Progress, on_partial: SceneListener
) -> bytes:
    with receive_partial_scenes(lambda scene: on_partial(header + scene)):
        return model.build_scene(progress).pack()


def _list_slider_actions(model: ViewModel) -> list[Action]:
    """Return the action for each stop of the first slider, nearest to its current value first."""
    for field in model.parts.get("training", []):
        if isinstance(field, TextInput) and field.stops and not field.error:
            position = sum(float(stop) <= float(field.value) for stop in field.stops) - 0.9
            ranked = sorted(enumerate(field.stops), key=lambda stop: abs(stop[0] - position))
            return [field.action._replace(value=stop) for _, stop in ranked]
    return []
