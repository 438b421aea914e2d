"""The control of a setting, made from its declaration."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from ..state.actions import Action
from ..state.app_state import AppState
from ..state.notation import get_class_labels
from ..state.settings import get_input_type
from ..state.value_types import BooleanType, ChoiceType, NumberType, serialize_value
from .controls import Control, Expander, Input, Select, TextInput, Toggle


def build_control(state: AppState, name: str) -> Input:
    """Return the control for the setting `name`. Its value type decides which kind."""
    translate, setting, value = state.translate, state.registry.settings[name], state.settings[name]
    value_type, classes = setting.get_type(state), get_class_labels(state)
    label, help = translate(f"setting.{name}", **classes), translate(f"help.{name}")
    action = Action("choose", name)
    if isinstance(value_type, BooleanType):
        return Toggle(name=name, label=label, help=help, value=value, action=action)
    if isinstance(value_type, ChoiceType):
        options = setting.get_options(state) if setting.get_options else value_type.options
        section = value_type.section or name
        labels = {option: translate(f"{section}.{option}", **classes) for option in options}
        return Select(name=name, label=label, help=help, value=value, options=labels, action=action)
    text = _format_input_text(name, value)
    return build_text_input(state, name, label, text, Action("type", name), help)


def build_slider_control(state: AppState, name: str) -> Input:
    """Like `build_control`, with a slider over those of the setting's stops that are valid now."""
    control, setting = build_control(state, name), state.registry.settings[name]
    value_type = get_input_type(setting, state)
    if not isinstance(control, TextInput) or not isinstance(value_type, NumberType):
        return control
    stops = [
        serialize_value(stop)
        for stop in setting.slider_stops
        if value_type.minimum <= stop <= value_type.maximum
        and (stop % 1 == 0 or not value_type.is_integer)
    ]
    label = state.translate("setting.slider", name=control.label)
    return replace(control, stops=stops, stops_label=label)


def _format_input_text(name: str, value: Any) -> str:
    text = serialize_value(value)
    is_layers = name == "hidden" or "~" in text
    return text.replace("_", " + ").replace("~", ", ") if is_layers else text.replace("_", ", ")


def build_expander(
    state: AppState, name: str, build_controls: Callable[[AppState], Iterable[Control]]
) -> Expander:
    is_open = name in state.session.open_expanders
    return Expander(
        name=f"expander-{name}",
        label=state.translate(f"expander.{name}"),
        value=is_open,
        action=Action("toggle-expander", name),
        controls=list(build_controls(state)) if is_open else [],
    )


def build_text_input(
    state: AppState, name: str, label: str, value: str, action: Action, help: str | None = None
) -> TextInput:
    text, error = state.session.drafts.get(name, (value, None))
    message = state.translate.translate_message(error) if error else ""
    return TextInput(name=name, label=label, help=help, value=text, error=message, action=action)


def list_setting_names(state: AppState, expander: str) -> list[str]:
    """Return the settings that have a control in `expander` now."""
    return [
        name
        for name, setting in state.registry.settings.items()
        if setting.expander == expander
        and name not in state.page_config.main_settings
        and setting.is_applicable(state)
        and setting.is_visible(state)
        and not is_varied(state, name)
    ]


def is_varied(state: AppState, name: str) -> bool:
    """Whether the page varies the setting `name`, so that it needs no control."""
    return name in state.page_config.list_varied_settings(state)
