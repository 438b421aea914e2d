"""The settings of the Explore page."""

from functools import partial
from typing import Any

from ..state.app_state import AppState, Setting
from ..state.scopes import get_page_scope, is_owned_by_page
from ..state.settings import get_input_type, list_comparable_algorithms
from ..state.value_types import ChoiceType, CustomType, LayersType, ListType, NumberType, ValueType
from .grid import MAX_AXIS_LENGTH
from .saved_comparison import validate_runs

MODES = ("race", "grid", "sweep", "seeds")
VALUE_LISTS = {"vary": "values", "vary2": "values2"}  # by the setting that names what they vary
DEFAULT_TEST_FRACTION = 0.3  # when a test metric is chosen without a test set
_GRID_VALUES: dict[str, tuple[Any, ...]] = {
    "hidden": ((0,), (1,), (2,), (3,), (4,), (8,), (8, 8)),
    "momentum": (0.0, 0.3, 0.5, 0.7, 0.9, 0.95),
    "run_seed": tuple(range(10)),
}


def _is_in_mode(*modes: str) -> Any:
    return lambda state: is_owned_by_page("mode")(state) and state.settings.mode in modes


def _list_variable_settings(state: AppState) -> tuple[str, ...]:
    can_vary_rule = state.settings.mode == "race" and len(list_comparable_algorithms(state)) > 1
    return tuple(
        name
        for name, setting in state.registry.settings.items()
        if setting.get_comparison_values
        and setting.is_visible(state)
        and (name != "rule" or can_vary_rule)
    )


def _list_row_settings(state: AppState) -> tuple[str, ...]:
    return tuple(name for name in _list_variable_settings(state) if name != state.settings.vary)


def _list_default_values(state: AppState, name: str) -> tuple[Any, ...]:
    setting = state.registry.settings[name]
    values = setting.get_comparison_values(state) if setting.get_comparison_values else ()
    if state.settings.mode != "grid":
        return values
    if name in _GRID_VALUES:
        return _GRID_VALUES[name]
    value_type = get_input_type(setting, state)
    if not setting.slider_stops or not isinstance(value_type, NumberType):
        return values
    # The slider's roundest stops: 0, and 1 and 3 times each power of ten.
    stops = [stop for stop in setting.slider_stops if f"{abs(stop):e}"[:3] in ("0.0", "1.0", "3.0")]
    current = state.settings[name]
    if name == "eta":
        stops = [stop for stop in stops if current / 1001 < stop < current * 1001][-9:]
    elif name == "epochs":
        stops = sorted({*(stop for stop in stops if stop < current), *values})
    return tuple(map(int, stops) if value_type.is_integer else map(float, stops))


def _get_value_defaults(varied: str, state: AppState) -> dict[str, Any]:
    return {VALUE_LISTS[varied]: _list_default_values(state, state.settings[varied])}


def _get_column_defaults(state: AppState) -> dict[str, Any]:
    defaults = _get_value_defaults("vary", state)
    if state.settings.mode == "grid":
        partner = {"eta": "momentum", "hidden": "l2"}.get(state.settings.vary, "eta")
        defaults["vary2"] = partner if partner in _list_row_settings(state) else "epochs"
    return defaults


def _get_mode_defaults(state: AppState) -> dict[str, Any]:
    defaults = {"metric": "test-loss" if state.settings.test else "loss"}
    return defaults | ({"vary": "eta"} if state.settings.mode == "grid" else {})


def _get_values_type(varied: str, state: AppState) -> ValueType:
    name = state.settings[varied]
    item_type = get_input_type(state.registry.settings[name], state)
    if name == "rule":
        item_type = ChoiceType(list_comparable_algorithms(state))
    max_length = MAX_AXIS_LENGTH if state.settings.mode == "grid" else 4
    return ListType(item_type, 2, max_length, "~" if isinstance(item_type, LayersType) else "_")


def _list_metrics(state: AppState, has_test_set: bool = True) -> tuple[str, ...]:
    names = ("loss", "accuracy") if state.dataset.has_classes else ("loss",)
    return tuple(prefix + name for name in names for prefix in ("test-", "")[not has_test_set :])


def _get_metric_side_effects(state: AppState, metric: str) -> dict[str, Any]:
    needs_test_set = metric.startswith("test-") and not state.settings.test
    return {"test": DEFAULT_TEST_FRACTION} if needs_test_set else {}


def _declare_axis(varied: str, default: str, **fields: Any) -> list[Setting[Any]]:
    """Declare the setting that names what is varied, and the list of its values."""
    values, is_applicable = VALUE_LISTS[varied], fields["is_applicable"]
    return [
        Setting(
            varied,
            default,
            scope=get_page_scope,
            # Typed values must keep their meaning under an algorithm that varies another setting.
            is_always_in_url=lambda state: state.settings[values] != state.defaults[values],
            **fields,
        ),
        Setting(
            values,
            (),
            partial(_get_values_type, varied),
            is_applicable=is_applicable,
            scope=lambda state: (state.settings[varied], state.settings.mode),
        ),
    ]


EXPLORE_SETTINGS: list[Setting[Any]] = [
    Setting(
        "mode",
        "race",
        ChoiceType(MODES),
        is_applicable=is_owned_by_page("mode"),
        scope=get_page_scope,
        get_dependent_defaults=_get_mode_defaults,
    ),
    *_declare_axis(
        "vary",
        "eta",
        value_type=lambda state: ChoiceType(_list_variable_settings(state), "setting"),
        is_applicable=_is_in_mode("race", "grid"),
        get_dependent_defaults=_get_column_defaults,
    ),
    *_declare_axis(
        "vary2",
        "epochs",
        value_type=lambda state: ChoiceType(_list_row_settings(state), "setting"),
        is_applicable=_is_in_mode("grid"),
        get_dependent_defaults=partial(_get_value_defaults, "vary2"),
    ),
    Setting(
        "runs",
        "",
        lambda state: CustomType(partial(validate_runs, state)),
        is_applicable=_is_in_mode("race"),
    ),
    Setting(
        "metric",
        "loss",
        lambda state: ChoiceType(_list_metrics(state, bool(state.settings.test)), "colour-by"),
        is_applicable=_is_in_mode("grid", "sweep"),
        scope=get_page_scope,
        get_options=_list_metrics,
        get_side_effects=_get_metric_side_effects,
    ),
]
