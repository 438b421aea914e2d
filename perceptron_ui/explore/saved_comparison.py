"""A comparison of saved runs. The setting `runs` holds each one's title and own settings."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..i18n.formatting import truncate_text
from ..i18n.translator import Message
from ..state.app_state import AppState, QueryParams
from ..state.settings import RUN_SETTINGS, list_comparable_algorithms
from ..state.url_codec import VIEW_SETTINGS, create_single_run, parse_query
from ..state.value_types import serialize_value

MIN_COMPARED_RUNS, MAX_COMPARED_RUNS = 2, 4
_RUN_SETTING_NAMES = [setting.name for setting in RUN_SETTINGS]


class RunChanges(NamedTuple):
    title: str
    changes: QueryParams  # "" is an empty list


def parse_runs(text: str) -> list[RunChanges]:
    """Parse a JSON list of [title, changes]. Raise a ValueError for anything else."""
    try:
        runs = [RunChanges(title, {**changes}) for title, changes in json.loads(text or "[]")]
    except (TypeError, RecursionError) as error:
        raise ValueError("runs: expected a list of [title, changes]") from error
    texts = [text for title, changes in runs for text in (title, *changes.values())]
    names = {name for run in runs for name in run.changes}
    if not all(isinstance(text, str) for text in texts) or names - {*_RUN_SETTING_NAMES}:
        raise ValueError("runs: expected texts, and only the settings of a run")
    return runs


def validate_runs(state: AppState, text: str) -> str:
    """Return `text` if it holds runs that can be compared on the data of `state`."""
    runs, rules = parse_runs(text), list_comparable_algorithms(state)
    if not MIN_COMPARED_RUNS <= len(runs) <= MAX_COMPARED_RUNS:
        raise ValueError(f"runs: {len(runs)} runs cannot be compared")
    if any(run.changes.get("rule", state.settings.rule) not in rules for run in runs):
        raise ValueError(f"runs: expected only the algorithms {rules}")
    return text


def list_changed_settings(state: AppState) -> tuple[str, ...]:
    """Return `runs`, and the settings that the runs set for themselves."""
    return "runs", *{name for run in parse_runs(state.settings.runs) for name in run.changes}


def create_saved_runs(state: AppState) -> tuple[list[AppState], list[str]]:
    """Return the states and the labels of the runs that `state` compares."""
    runs = parse_runs(state.settings.runs)
    changes = ({name: text or () for name, text in run.changes.items()} for run in runs)
    states = [create_single_run(state, **values) for values in changes]
    return states, [truncate_text(run.title) for run in runs]


def create_comparison_query(
    states: Sequence[AppState], titles: Sequence[str]
) -> QueryParams | Message:
    """Return the query of Explore that compares exactly `states`, or the reason why none does."""
    first = states[0]
    if not all(
        state.is_trainable and not state.page_config.list_varied_settings(state) for state in states
    ):
        return Message("saved.compare-single")
    if not all(_has_same_data(first, state) for state in states):
        return Message("saved.compare-data")
    query = {
        name: serialize_value(first.settings[name])
        for name, setting in first.registry.settings.items()
        if name not in (*VIEW_SETTINGS, "probe")
        and setting.is_applicable(first)
        and first.settings[name] != ()
    }
    base = parse_query("explore", query, first.session)
    if not _has_same_data(first, base):
        return Message("saved.compare-dataset")
    if any(state.settings.rule not in list_comparable_algorithms(base) for state in states):
        return Message("saved.compare-family")
    names = [
        name
        for name in _RUN_SETTING_NAMES
        if any(state.settings[name] != base.settings[name] for state in states)
    ]
    labels = [
        truncate_text(title if titles.count(title) == 1 else f"{number}. {title}")
        for number, title in enumerate(titles, 1)
    ]
    changes = [{name: serialize_value(state.settings[name]) for name in names} for state in states]
    runs = json.dumps(
        [*zip(labels, changes, strict=True)], ensure_ascii=False, separators=(",", ":")
    )
    return parse_query("explore", query | {"runs": runs}, first.session).query


def _has_same_data(first: AppState, second: AppState) -> bool:
    def list_arrays(state: AppState) -> list[Any]:
        return [state.all_data.X, state.all_data.y, state.data.X, state.data.y]

    return all(map(np.array_equal, list_arrays(first), list_arrays(second)))
