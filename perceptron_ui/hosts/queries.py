"""Queries: pure, quick functions that the player calls with `host.query(name, request)`.

Unlike an action, a query reads and changes no state, so it needs no session and no rerun.
"""

import json
from collections.abc import Callable, Mapping

from ..images.pad import read_drawing
from ..scenes.scene import Json

MAX_REQUEST_BYTES = 100_000
QUERIES: Mapping[str, Callable[[Json], Json]] = {"read-drawing": read_drawing}


def answer_query(name: str, request: str | bytes) -> str:
    """Return, as JSON, the response to the JSON `request`, or `{"error": ...}` if it is invalid."""
    try:
        return json.dumps(QUERIES[name](json.loads(request)))
    except (KeyError, TypeError, ValueError, OverflowError, RecursionError) as error:
        return json.dumps({"error": f"Invalid query {name!r}: {error!r}"})
