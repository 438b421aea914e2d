"""One browser tab: its state, and the URLs that its actions have led to."""

from collections import deque

from ..state.actions import Action
from ..state.app_state import AppState, build_url
from ..state.reducer import apply_action


class Tab:
    def __init__(self, state: AppState) -> None:
        self.state = state
        # The latest URLs: (sequence number, URL, whether to push a history entry).
        self.urls = deque([(1, build_url(state.page, state.query), False)], maxlen=20)

    def apply(self, action: Action) -> None:
        self.state = apply_action(self.state, action)
        number, previous_url, _ = self.urls[-1]
        url = build_url(self.state.page, self.state.query)
        if action.kind == "navigate":  # Back or Forward: the pending URLs are obsolete
            self.urls.clear()
        if action.kind == "navigate" or url != previous_url:
            self.urls.append((number + 1, url, action.kind != "navigate"))
