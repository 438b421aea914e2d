"""The setting `answered`: the number of steps that a student has completed."""

from itertools import takewhile

from ..state.app_state import AppState, Scope, Setting
from ..state.limits import MAX_VISITS
from ..state.scopes import is_owned_by_page
from ..state.value_types import NumberType


def get_run_scope(state: AppState) -> Scope:
    """Return the values of all settings before `answered`, so that another run resets it."""
    preceding = takewhile(lambda name: name != "answered", state.settings)
    return state.data.digest, *(state.settings[name] for name in preceding if name != "lang")


ANSWERED_SETTING = Setting(
    "answered",  # steps
    0,
    NumberType(0, MAX_VISITS, is_integer=True),
    is_applicable=is_owned_by_page("answered"),
    scope=get_run_scope,
)
