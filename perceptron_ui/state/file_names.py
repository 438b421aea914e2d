"""What each kind of download is called."""

import hashlib

from .app_state import AppState
from .url_codec import VIEW_SETTINGS

_NAME_TEMPLATES = {
    "lesson": "perceptron-lab-lesson.html",
    "points": "points-{run_id}.csv",
    "results": "perceptron-lab-{data}-results-{run_id}.csv",
    "sheets": "practice-sheets-{run_id}.html",
    "key": "practice-answer-key-{run_id}.html",
}


def get_file_name(state: AppState, kind: str) -> str:
    """Return a name that differs between runs, but not between the steps or views of one run."""
    parameters = [item for item in state.query.items() if item[0] not in VIEW_SETTINGS]
    roster = state.session.roster if kind in ("sheets", "key") else ()
    identity = state.page, parameters, state.translate.lang, state.data.digest, roster
    run_id = hashlib.sha256(repr(identity).encode()).hexdigest()[:6]
    template = _NAME_TEMPLATES.get(kind, "perceptron-lab-{data}-{run_id}.{kind}")
    return template.format(data=state.settings.data, run_id=run_id, kind=kind)
