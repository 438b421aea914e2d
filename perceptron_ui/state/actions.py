"""What a user does. A host sends an action as a JSON array, and reducer.py applies it."""

from typing import Any, Literal, NamedTuple

ActionKind = Literal[
    # Settings
    "set", "choose", "type", "type-start", "type-unit", "apply-suggestion", "start-over",
    "resize-layers", "move-start",
    # Navigation
    "page", "open", "example", "navigate", "screen", "toggle-expander", "toggle-pin",
    "first-update",
    # Drawings and uploads
    "draw", "edit-points", "type-points", "paste-points", "type-instead", "features", "undo",
    "table",
    # Practice
    "check", "no-mistake", "show-me", "skip", "student", "roster", "page-url",
    # The host handles this one, because it changes no state
    "download",
]  # fmt: skip


class Action(NamedTuple):
    kind: ActionKind
    name: str = ""  # its target, such as a setting or a page
    value: Any = None  # a control that holds a value fills this in
