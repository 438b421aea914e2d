"""Partial scenes: what a slow scene builder shows before it returns.

A builder calls `publish_partial_scene`, and a host listens with `receive_partial_scenes`. Without a
listener, as in an export or a test, no partial scene is built.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from .scene import Scene

INTERVAL_SECONDS = 0.15

SceneListener = Callable[[bytes], None]


@dataclass
class _Listener:
    on_scene: SceneListener
    due_at: float


_listener: ContextVar[_Listener | None] = ContextVar("partial_scene_listener", default=None)


@contextmanager
def receive_partial_scenes(on_scene: SceneListener) -> Iterator[None]:
    """Call `on_scene` with each packed partial scene that is published within the block."""
    token = _listener.set(_Listener(on_scene, time.monotonic() + INTERVAL_SECONDS))
    try:
        yield
    finally:
        _listener.reset(token)


def publish_partial_scene(build: Callable[[], Scene], *, is_throttled: bool = True) -> bool:
    """Show the result of `build()` until the next scene, and return whether it was called.

    That scene must state nothing that is not yet known. With `is_throttled`, a builder may call
    this after every unit of work: partial scenes then take at most a fifth of its time.
    """
    listener, started_at = _listener.get(), time.monotonic()
    if listener is None or (is_throttled and started_at < listener.due_at):
        return False
    scene = build()
    scene.is_partial = True
    listener.on_scene(scene.pack())
    now = time.monotonic()
    listener.due_at = now + max(INTERVAL_SECONDS, 4 * (now - started_at))
    return True
