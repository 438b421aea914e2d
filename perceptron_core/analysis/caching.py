"""A cache for results that depend on a dataset and not on the run."""

from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from hashlib import sha1
from typing import Any, TypeVar

from ..arrays import Floats

Result = TypeVar("Result")


def cache_by_content(
    compute: Callable[[Floats, Floats, Any], Result],
) -> Callable[[Floats, Floats, Any], Result]:
    """Cache `compute(X, y, option)` by digests of `X` and `y`, so that no dataset is retained."""

    @lru_cache(maxsize=64)
    def get_slot(*key: Hashable) -> list[Result]:
        return []

    @wraps(compute)
    def get_result(X: Floats, y: Floats, option: Hashable) -> Result:
        digests = (sha1(array.tobytes(), usedforsecurity=False).digest() for array in (X, y))
        if not (slot := get_slot(*digests, option)):
            slot.append(compute(X, y, option))
        return slot[0]

    return get_result
