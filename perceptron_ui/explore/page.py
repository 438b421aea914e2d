"""The Explore page."""

from dataclasses import replace

from perceptron_core.arrays import Progress

from ..scenes.scene import Scene
from ..state.actions import Action
from ..state.app_state import AlgorithmConfig, AppState
from ..state.file_names import get_file_name
from ..state.value_types import LayersType, NumberType
from ..views.controls import Button, Controls, TextBlock
from ..views.descent_examples import DESCENT_EXAMPLES
from ..views.examples import Example
from ..views.inputs import build_control
from ..views.page_spec import Layout, Menus, PageSpec, build_download_entry
from .comparison import build_comparison_scene
from .grid_scene import build_grid_scene
from .saved_comparison import list_changed_settings
from .seeds import build_seed_sweep_scene
from .settings import VALUE_LISTS

SCENE_BUILDERS = {
    "race": build_comparison_scene,
    "grid": build_grid_scene,
    "sweep": build_grid_scene,
    "seeds": build_seed_sweep_scene,
}
_CIRCLES_GRID = {
    "data": "circles",
    "rule": "network",
    "test": "0.3",
    "epochs": "100",
    "mode": "grid",
}


class ExplorePage(PageSpec):
    name, own_settings, unused_settings = "explore", ("mode",), ("pocket",)
    layout = Layout(("notices", "comparison", "dataset", "training", "options"), ("data",))
    examples = (
        Example("fit", "explore", {"data": "noisy-moons", "vary": "hidden", "values": "1~3~8_8"}),
        Example("units-l2", "explore", {"data": "noisy-moons", "mode": "grid", "vary": "hidden"}),
        Example("rate-momentum", "explore", _CIRCLES_GRID),
        Example("rate-batch-size", "explore", _CIRCLES_GRID | {"vary2": "batch_size"}),
        *DESCENT_EXAMPLES,
    )

    def accepts_algorithm(self, algorithm: AlgorithmConfig) -> bool:
        return True

    def list_varied_settings(self, state: AppState) -> tuple[str, ...]:
        if (settings := state.settings).runs:
            return list_changed_settings(state)
        return {
            "race": (settings.vary,),
            "grid": (settings.vary, settings.vary2),
            "sweep": ("eta",),  # its rows end at the number of epochs, which keeps its control
            "seeds": ("run_seed",),
        }[settings.mode]

    def build_parts(self, state: AppState) -> dict[str, Controls]:
        if state.settings.runs:
            action = Action("set", "", {"runs": None})
            button = Button("stop-comparing", state.translate("saved.stop-comparing"), action)
            caption = TextBlock(state.translate("saved.comparing"), "caption")
            return super().build_parts(state) | {"comparison": [caption, button], "results": []}
        declared, translate, names = state.registry.settings, state.translate, ["mode"]
        for varied, values in VALUE_LISTS.items():
            value_type = declared[state.settings[varied]].get_type(state)
            names += [varied, *[values] * isinstance(value_type, NumberType | LayersType)]
        controls = {
            name: build_control(state, name)
            for name in (*names, "metric")
            if declared[name].is_applicable(state)
        }
        if state.settings.mode == "grid":
            for name in controls.keys() & {"vary", "values"}:
                label, help = translate(f"grid.{name}"), translate(f"grid.{name}-help")
                controls[name] = replace(controls[name], label=label, help=help)
        return super().build_parts(state) | {"comparison": [*controls.values()], "results": []}

    def build_scene(self, state: AppState, progress: Progress) -> Scene:
        if not state.is_trainable:
            return super().build_scene(state, progress)
        return SCENE_BUILDERS[state.settings.mode](state, progress)

    def get_guide(self, state: AppState) -> tuple[str, str]:
        return "guide.grid" if state.settings.mode == "grid" else "guide.explore", "rate"

    def build_menus(self, state: AppState) -> Menus:
        if not state.is_trainable:
            return {}
        share = [build_download_entry(state, kind) for kind in ("html", "results")]
        return {"share": share, "file": get_file_name(state, "html")}
