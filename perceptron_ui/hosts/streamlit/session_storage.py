"""Retention of disconnected sessions. Like workarounds.py, it depends on Streamlit's internals."""

import asyncio
import math
from collections import ChainMap

import streamlit as st
from cachetools import TTLCache
from streamlit import runtime
from streamlit.runtime.memory_session_storage import MemorySessionStorage
from streamlit.runtime.session_manager import SessionInfo

from . import memory

DEFAULT_TTL_SECONDS, MAX_DEFAULT_SESSIONS = 120, 128  # Streamlit's own defaults

_Cache = TTLCache[str, SessionInfo]


class SessionStorage(MemorySessionStorage):
    """Keeps the sessions in `retained_ids` for `ttl_seconds`, however many others disconnect.

    Those are the open tabs that hold a table. Any other session can be rebuilt from its URL.
    """

    def __init__(self, ttl_seconds: int) -> None:
        default_ttl = min(ttl_seconds, DEFAULT_TTL_SECONDS)
        self._default: _Cache = TTLCache(MAX_DEFAULT_SESSIONS, default_ttl)
        self._retained: _Cache = TTLCache(math.inf, ttl_seconds)
        self._cache = ChainMap(self._default, self._retained)
        self._uncleared: dict[str, SessionInfo] = {}  # includes the expired and the evicted

    def save(self, session_info: SessionInfo) -> None:
        session_id = session_info.session.id
        cache = self._retained if session_id in retained_ids else self._default
        cache[session_id] = self._uncleared[session_id] = session_info

    def delete(self, session_id: str) -> None:
        for cache in (self._default, self._retained, self._uncleared):
            cache.pop(session_id, None)

    def clear_expired(self) -> None:
        """Streamlit's event loop still refers to the last session that it served, so empty each."""
        self._default.expire()
        self._retained.expire()
        if expired_ids := self._uncleared.keys() - self._cache.keys():
            for session_id in expired_ids:
                self._uncleared.pop(session_id).session.session_state.clear()
            retained_ids.difference_update(expired_ids)
            memory.collect_garbage()


retained_ids: set[str] = set()


def release_session(session_id: str) -> None:
    """Give the session of a closed tab the default TTL, whether or not it has disconnected yet."""
    retained_ids.discard(session_id)
    storage = runtime.get_instance()._session_mgr._session_storage  # type: ignore[attr-defined]
    if session_info := storage.get(session_id):
        storage.delete(session_id)
        storage.save(session_info)


async def expire_sessions() -> None:
    """Install the storage, and poll it. Streamlit's frees a session only when another is saved."""
    ttl_seconds = st.get_option("server.disconnectedSessionTTL")
    storage = SessionStorage(ttl_seconds)
    runtime.get_instance()._session_mgr._session_storage = storage  # type: ignore[attr-defined]
    while True:
        await asyncio.sleep(min(10, max(1, ttl_seconds)))
        storage.clear_expired()
