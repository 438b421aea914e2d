"""An LRU cache of packed scenes. Of the jobs that request one key together, one computes it."""

import threading
import zlib
from collections.abc import Callable, Hashable
from contextlib import suppress
from weakref import WeakValueDictionary

from cachetools import LRUCache

from perceptron_core.arrays import Progress

from ...scenes.partial import SceneListener, receive_partial_scenes
from ...state.app_state import AppState
from ...views.view_model import ViewModel
from .scheduler import Job


class _Computation:
    def __init__(self) -> None:
        self.lock, self.fraction = threading.Lock(), 0.0
        self.scene = self.partial_scene = b""


class SceneCache:
    def __init__(self, max_bytes: int) -> None:
        self._scenes = LRUCache[Hashable, bytes](max_bytes, getsizeof=len)
        self._computations = WeakValueDictionary[Hashable, _Computation]()
        self._lock = threading.Lock()

    def get_or_compute(
        self,
        key: Hashable,
        compute: Callable[[Progress], bytes],
        job: Job,
        on_partial: SceneListener = lambda _: None,
    ) -> bytes:
        """Return the scene for `key`. If the computing job is cancelled, another one takes over.

        `on_partial` gets the compressed partial scenes, whichever job computes them.
        """
        with self._lock:
            if scene := self._scenes.get(key):
                return scene
            computation = self._computations.setdefault(key, _Computation())

        def report_progress(fraction: float) -> None:
            computation.fraction = fraction
            job(fraction)

        def share_partial(scene: bytes) -> None:
            computation.partial_scene = compress_scene(scene)
            on_partial(computation.partial_scene)

        timeout, shown_scene = 0.0, b""
        while not computation.lock.acquire(timeout=timeout):
            job.suspend(computation.fraction)
            if computation.partial_scene != shown_scene:
                on_partial(shown_scene := computation.partial_scene)
            timeout = 0.1
        try:
            with receive_partial_scenes(share_partial):
                computation.scene = computation.scene or compute(report_progress)
        finally:
            computation.lock.release()
        with self._lock, suppress(ValueError):  # raised for a scene over max_bytes
            self._scenes[key] = computation.scene
        return computation.scene


scene_cache = SceneCache(max_bytes=12 * 2**20)


def compress_scene(scene: bytes) -> bytes:
    return zlib.compress(scene, level=1)


def load_scene(state: AppState, view: ViewModel, job: Job, on_partial: SceneListener) -> bytes:
    """Return the compressed scene of `view`. An upload's is private, so it is not cached."""

    def compute_scene(progress: Progress) -> bytes:
        return compress_scene(view.build_scene(progress).pack())

    if state.data.digest:
        with receive_partial_scenes(lambda scene: on_partial(compress_scene(scene))):
            return compute_scene(job)
    return scene_cache.get_or_compute(view.scene_key, compute_scene, job, on_partial)
