"""The URL with which a class joins in, and its QR code."""

from functools import lru_cache
from typing import Any
from urllib.parse import urljoin

from ..state.app_state import AppState, build_url

MAX_URL_LENGTH = 300  # a longer URL's code is too dense to scan from across a room


def build_share_link(state: AppState, base_url: str) -> dict[str, Any]:
    """Return the player's option. `base_url` is the first page, as students open it."""
    if not state.settings.present:
        return {"base": base_url}
    query = {name: text for name, text in state.query.items() if name not in ("present", "answer")}
    url = urljoin(base_url, build_url(state.page, query))
    url = url if len(url) <= MAX_URL_LENGTH else base_url
    return {"base": base_url, "url": url, "code": _encode_qr(url)}


@lru_cache(maxsize=64)
def _encode_qr(url: str) -> list[str]:
    """Return a string of ones and zeros for each row of the code."""
    import segno  # deferred, so that the static site's Python starts sooner

    return ["".join(map(str, row)) for row in segno.make_qr(url, error="l", mask=0).matrix]
