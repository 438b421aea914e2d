"""Binds each control to a Streamlit widget's key, and turns widget states into actions.

With every action the browser sends all widgets' values, and on a slow network some are stale. So a
widget's value is never set: if anything else changes its control, a widget with a new key replaces
it. A new value under any key can then only be the user's input.
"""

from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

from ...state.actions import Action

# Keys are reused after this many, because Streamlit retains every key that it has seen.
KEYS_PER_CONTROL = 32

ValueReader = Callable[[Any, dict[Any, Any]], Any]  # (widget state, all states) -> its value


@dataclass
class Slot:
    key: str
    page: str
    signature: Hashable  # any change in it, such as new options, needs a new widget
    initial_value: Any
    value: Any  # the last one that the user entered
    action: Action | None = None
    read_value: ValueReader = lambda state, states: state
    is_click: bool = False
    is_single_use: bool = False  # the slot is removed after its first value, which is large
    is_unmounted: bool = False  # a rerun did not render it, so its widget has lost `value`


class Slots:
    def __init__(self, session_id: str) -> None:
        self.session_id, self.page = session_id, ""
        self.key_counters: dict[str, int] = {}
        self.slots: dict[str, deque[Slot]] = {}  # by control: its latest slots, newest last
        self.rendered_names: set[str] = set()

    def begin_run(self, page: str) -> None:
        self.page, self.rendered_names = page, set()

    def end_run(self) -> None:
        for name in self.slots.keys() - self.rendered_names:
            for slot in self.slots[name]:
                slot.is_unmounted = True

    def get_slot(
        self, name: str, value: Any, signature: Hashable, action: Action | None, **options: Any
    ) -> Slot:
        slots = self.slots.setdefault(name, deque(maxlen=4))
        self.rendered_names.add(name)
        last = slots[-1] if slots and not slots[-1].is_unmounted else None
        if not last or (last.page, last.signature, last.value) != (self.page, signature, value):
            self.key_counters[name] = self.key_counters.get(name, -1) + 1
            key = f"{name}-{self.session_id}{self.key_counters[name] % KEYS_PER_CONTROL}"
            slots.append(Slot(key, self.page, signature, value, value, **options))
        slots[-1].action = action
        return slots[-1]

    def collect_actions(self, states: dict[Any, Any], page: str) -> list[Action]:
        """Return the actions of changed values, then of clicks. Only slots of `page` count."""
        values, clicks = [], []
        for name, slot in [(name, slot) for name, slots in self.slots.items() for slot in slots]:
            state = states.get(slot.key)
            if state is None or slot.action is None or slot.page != page:
                continue
            if slot.is_click:
                if state:
                    value = slot.read_value(slot.action.value, states)
                    clicks.append(slot.action._replace(value=value))
            elif (value := slot.read_value(state, states)) != slot.value:
                slot.value = value
                values.append(slot.action._replace(value=value))
                if slot.is_single_use:
                    self.slots[name].remove(slot)
        return values + clicks
