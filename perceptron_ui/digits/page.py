"""The Digits page: three models on the same images."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import ClassVar

from ..state.app_state import AlgorithmConfig, AppState
from ..state.value_types import ChoiceType, LayersType, NumberType, ValueType
from ..views.controls import Control, Controls, Input, Select, TextBlock, TextInput
from ..views.inputs import build_control
from ..views.page_spec import Menus, PageContent, PageSpec
from .dataset import MODELS

MAX_HIDDEN_UNITS = 64
HIDDEN_STOPS = (0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, MAX_HIDDEN_UNITS)


class SingleLayerType(LayersType):
    def parse_input(self, text: str) -> tuple[int, ...]:
        return (int(NumberType(0, self.max_units, is_integer=True).parse_input(text)),)


class DigitsPage(PageSpec):
    name, shows_previous_run = "digits", False
    main_settings, unused_settings = ("rule", "neg", "pos"), ("standardise", "pocket")
    value_types: ClassVar[Mapping[str, ValueType]] = {
        "hidden": SingleLayerType(1, MAX_HIDDEN_UNITS),
        "start": ChoiceType(("zero", "random")),
    }

    def accepts_algorithm(self, algorithm: AlgorithmConfig) -> bool:
        return algorithm.estimator_class in MODELS

    def build_parts(self, state: AppState) -> dict[str, Controls]:
        parts = super().build_parts(state)
        training = [
            _build_hidden_slider(state, control) if _is_hidden_input(control) else control
            for control in parts["training"]
            if not isinstance(control, TextBlock)  # the note that names the algorithm
        ]
        dataset = list(_build_model_controls(state))
        return parts | {"dataset": dataset, "training": training, "results": []}

    def build_content(self, state: AppState) -> PageContent:
        """Each model has its own playback key, so that choosing one plays it from the start."""
        key = f"{self.name}-{state.settings.rule}"
        return super().build_content(state)._replace(playback={"key": key})

    def get_guide(self, state: AppState) -> tuple[str, str]:
        return f"digits-guide.{state.settings.rule}", "pixels"

    def build_menus(self, state: AppState) -> Menus:
        """The table of updates would have thousands of columns. It can still be downloaded."""
        return super().build_menus(state) | {"view": []}


def _build_control(state: AppState, name: str) -> Input:
    label, help = (state.translate(f"digits-{part}.{name}") for part in ("setting", "help"))
    return replace(build_control(state, name), label=label, help=help)


def _build_model_controls(state: AppState) -> Iterator[Control]:
    select = _build_control(state, "rule")
    assert isinstance(select, Select)
    yield replace(
        select, options={id: state.translate(f"digits-model.{id}") for id in select.options}
    )
    if len(state.data.classes) == 2:
        yield from (_build_control(state, name) for name in ("neg", "pos"))
    if not state.settings.present:
        yield TextBlock(state.translate("about.digits"), "caption")


def _is_hidden_input(control: Control) -> bool:
    return isinstance(control, TextInput) and control.name == "hidden"


def _build_hidden_slider(state: AppState, control: Control) -> Control:
    assert isinstance(control, TextInput)
    label = state.translate("setting.slider", name=control.label)
    stops, help = [*map(str, HIDDEN_STOPS)], state.translate("digits-help.hidden")
    return replace(control, stops=stops, stops_label=label, help=help)
