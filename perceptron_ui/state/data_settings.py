"""The settings that choose and shape a dataset. They are read before those of the run."""

from functools import partial
from typing import Any

from perceptron_core.linear.perceptron import FORMS

from .app_state import AppState, Setting
from .data import COLUMN_TYPES, ENCODINGS, SEPARATORS
from .datasets import get_measured_choices
from .limits import MAX_CLASSES
from .points import EMPTY_WINDOW, MAX_FEATURES, count_features, parse_points, parse_window
from .scopes import get_page_scope, has_run
from .value_types import (
    BooleanType,
    ChoiceType,
    CustomType,
    ListType,
    NumberType,
    ValueType,
    list_linear_stops,
    list_log_stops,
)

SEED_TYPE = NumberType(0, 2**32 - 1, is_integer=True)
SEED_STOPS = range(21)
_ROW_NUMBERS = ListType(NumberType(1, 400_000, is_integer=True), 1, 500)


def _declare_option(
    name: str, default: Any, value_type: Any, expander: str = "", **fields: Any
) -> Setting[Any]:
    """Declare a setting that applies to the datasets that list it in their `options`."""
    fields["is_applicable"] = lambda state: has_run(state) and name in state.dataset.options
    return Setting(name, default, value_type, expander, **fields)


def _declare_pair(first: str, second: str) -> list[Setting[Any]]:
    """Declare two settings that must differ: two species, or two features."""

    def list_choices(name: str, state: AppState) -> list[str]:
        excluded = state.settings[first] if name == second else None
        return [choice for choice in get_measured_choices(name, state) if choice != excluded]

    def avoid_collision(state: AppState) -> dict[str, str]:
        is_taken = state.dataset.defaults[second] == state.settings[first]
        return {second: list_choices(second, state)[0]} if is_taken else {}

    def declare_member(name: str, partner: str, **fields: Any) -> Setting[Any]:
        def swap_values(state: AppState, value: str) -> dict[str, str]:
            settings = state.settings
            return {partner: settings[name] if value == settings[partner] else settings[partner]}

        return _declare_option(
            name,
            "",
            lambda state: ChoiceType(list_choices(name, state), "name"),
            "data",
            is_visible=lambda state: first == "neg" or not state.settings.all,
            get_side_effects=swap_values,
            get_options=partial(get_measured_choices, name),
            **fields,
        )

    return [
        declare_member(first, second, get_dependent_defaults=avoid_collision),
        declare_member(second, first),
    ]


def _get_features_type(state: AppState) -> ValueType:
    count = count_features(state.settings.points)
    return NumberType(count or 1, count or MAX_FEATURES, is_integer=True)


def _parse_column_type(text: str) -> tuple[int, str]:
    """Parse "3_category" as a column index and a type."""
    index, _, name = text.partition("_")
    index_type = NumberType(0, 999, is_integer=True)
    return int(index_type.parse(index)), ChoiceType(COLUMN_TYPES).parse(name)


def is_derived_prominent(state: AppState) -> bool:
    """Whether the feature transform's switch is beside the dataset, and not in its expander."""
    return "derived" in state.dataset.options and state.page_config.promotes_feature_transform


def _offset_initial_bias(state: AppState, is_derived: bool) -> dict[str, Any]:
    """From zero weights, XOR ends with two points on the boundary. Half an update avoids that."""
    settings = state.settings
    is_xor_from_zero = is_derived and settings.data == "xor" and settings.start == "zero"
    is_needed = is_xor_from_zero and state.algorithm.has_setting("form")
    return {"start": "hand", "b": -settings.eta * FORMS[settings.form] / 2} if is_needed else {}


def _get_dataset_defaults(state: AppState) -> dict[str, Any]:
    return {**state.dataset.defaults, **state.page_config.defaults}


DATA_SETTINGS: list[Setting[Any]] = [
    Setting(
        "data",
        "iris",  # on a page that has no iris, the first of its datasets
        lambda state: ChoiceType(state.page_config.dataset_ids),
        scope=get_page_scope,
        get_dependent_defaults=_get_dataset_defaults,
        get_side_effects=lambda state, data: (
            state.registry.datasets[data].preset if state.algorithm.has_setting("form") else {}
        ),
        is_always_in_url=has_run,
    ),
    *_declare_pair("neg", "pos"),
    *_declare_pair("x1", "x2"),
    _declare_option("all", False, BooleanType(), "data"),
    _declare_option(
        "derived",
        False,
        BooleanType(),
        "data",
        is_visible=lambda state: not is_derived_prominent(state),
        get_side_effects=_offset_initial_bias,
    ),
    _declare_option(
        "n",
        100,
        NumberType(2, 10_000, is_integer=True),
        "data",
        slider_stops=list_log_stops(10, 10_000),
    ),
    _declare_option(
        "gap", 0.5, NumberType(0, 4), "data", slider_stops=list_linear_stops(0, 4, 0.25)
    ),
    _declare_option(
        "flip", 0.0, NumberType(0, 0.5), "data", slider_stops=list_linear_stops(0, 0.5, 0.025)
    ),
    _declare_option(
        "slope", 1.2, NumberType(-100, 100), "data", slider_stops=list_linear_stops(-3, 3, 0.2)
    ),
    _declare_option(
        "noise", 0.1, NumberType(0, 10), "data", slider_stops=list_linear_stops(0, 1, 0.05)
    ),
    Setting(
        "seed",
        0,
        SEED_TYPE,
        "data",
        is_visible=lambda state: "seed" in state.dataset.options or state.settings.test > 0,
        get_dependent_defaults=lambda state: {"run_seed": state.settings.seed},
        slider_stops=SEED_STOPS,
    ),
    _declare_option(
        "points",
        (),
        lambda state: CustomType(partial(parse_points, state.dataset.has_classes)),
        get_dependent_defaults=lambda state: {
            "features": count_features(state.settings.points) or 1 + state.dataset.has_classes
        },
    ),
    _declare_option("features", 2, _get_features_type),  # in the URL only without points
    _declare_option("window", EMPTY_WINDOW, CustomType(parse_window)),
    _declare_option(
        "names", (), ListType(CustomType(lambda name: name[:60]), 2, MAX_FEATURES + MAX_CLASSES)
    ),
    Setting("test", 0.0, NumberType(0, 0.9), "data", slider_stops=list_linear_stops(0, 0.9, 0.05)),
    # An uploaded file's read options. The default () leaves each to the reader's detection.
    _declare_option("sheet", (), CustomType(str)),
    _declare_option("encoding", (), ChoiceType(ENCODINGS)),
    _declare_option("separator", (), ChoiceType(SEPARATORS)),
    _declare_option("header_line", (), NumberType(0, 5000, is_integer=True)),
    _declare_option("decimal", (), ChoiceType(("point", "comma"))),
    _declare_option("date_order", (), ChoiceType(("dmy", "mdy"))),
    _declare_option("transpose", (), BooleanType()),
    _declare_option("types", (), ListType(CustomType(_parse_column_type), 1, 1000, "~")),
    _declare_option("exclude", (), _ROW_NUMBERS),
    _declare_option("include", (), _ROW_NUMBERS),
    _declare_option("pick", (), ListType(NumberType(-1, 200_000, is_integer=True), 2, 103)),
]
