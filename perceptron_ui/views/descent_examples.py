"""Examples of gradient descent on a loss surface. docs/gradient-descent.md says what each shows."""

from urllib.parse import parse_qsl

from .examples import Example


def _declare_example(example_id: str, page: str, *queries: str) -> Example:
    return Example(example_id, page, dict(parse_qsl("&".join(queries))))


_PETALS = "data=iris-petals&start=hand"

DESCENT_EXAMPLES = (
    _declare_example(
        "valley",
        "explore",
        _PETALS,
        "standardise=0&b=0.5&w1=0.45&eta=0.11&epochs=200",
        "vary=momentum&values=0_0.5",
    ),
    _declare_example(
        "batch-sizes",
        "explore",
        _PETALS,
        "batch=0&shuffle=1&b=0.5&w1=-0.5&eta=0.1&epochs=50",
        "vary=batch_size&values=150_10_1",
    ),
    _declare_example(
        "optimizers",
        "explore",
        _PETALS,
        "standardise=0&b=-1&w1=0.15&eta=0.08&epochs=300&vary=optimizer",
    ),
    _declare_example(
        "conditioning", "explore", _PETALS, "b=-1.2&w1=0.42&eta=0.1&epochs=150&vary=standardise"
    ),
    _declare_example(
        "plateaus",
        "boundary",
        "data=iris-one-feature&loss=squared&batch_size=0",
        "start=hand&weights=-0.5_-6.5&eta=10&epochs=200",
    ),
)
