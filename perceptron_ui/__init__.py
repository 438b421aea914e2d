"""From a URL to a page's view model, and the hosts that render it. Training is in the core."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Sequence

    from .hosts.notebook import Player


def show(
    model: Any,
    lang: str = "en",
    *,
    test_data: tuple[Any, Any] | None = None,
    image_shape: "Sequence[int]" = (),
) -> "Player":
    """Return the player for the fitted `model`. Display it in a notebook, or `save` it.

    `model` is an estimator, a Pipeline that ends in one, or a list of up to four to compare. `lang`
    is "en" or "zh". `test_data` is `(X, y)`. With `image_shape=(height, width)`, each row of X is
    an image's pixels, and the weights are shown as pictures.

    Raises NotFittedError before `fit`, a TypeError for a model of another library, and a
    ValueError for one that the player cannot draw.
    """
    from .hosts.notebook import Player  # here, so that importing the package costs nothing

    return Player(model, lang, test_data, image_shape)
