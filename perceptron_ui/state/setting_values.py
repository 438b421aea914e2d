"""The values of all settings, by their URL names."""

from collections.abc import Mapping
from typing import Any


class Settings(dict[str, Any]):
    """`settings.eta` is `settings["eta"]`.

    Annotate a setting here only if code reads it as an attribute. Its declaration is a `Setting`.
    """

    page: str
    lang: str
    # The dataset
    data: str
    neg: str
    pos: str
    x1: str
    x2: str
    all: bool
    derived: bool
    n: int
    gap: float
    flip: float
    slope: float
    noise: float
    seed: int
    points: tuple[tuple[float, ...], ...]
    features: int
    window: tuple[float, ...]
    names: tuple[str, ...]
    test: float
    pick: tuple[int, ...]
    sheet: str | tuple[()]
    student: str
    # The run
    rule: str
    optimizer: str
    momentum: float
    decay: float
    eta: float
    epochs: int
    start: str
    b: float
    w1: float
    hidden: tuple[int, ...]
    weights: tuple[float, ...]
    activation: str
    loss: str
    output: str
    batch_size: int
    standardise: bool
    batch: bool
    shuffle: bool
    run_seed: int
    average: bool
    form: str
    tie: str
    bias: bool
    learn_bias: bool
    margin: float
    threshold: bool
    book: str
    pocket: bool
    # Explore, Practice and Lesson
    mode: str
    vary: str
    vary2: str
    metric: str
    runs: str
    screen: str
    answer: str
    done: int
    answered: int
    # The view
    present: bool
    step: int
    part: int
    by: str
    view: tuple[str, ...]
    focus: str
    zoom: tuple[float, ...]
    probe: tuple[float, ...]

    def __init__(self, values: Mapping[str, Any], /, **overrides: Any) -> None:
        super().__init__(values, **overrides)
        self.__dict__ = self  # an action reads a thousand values, and `__getattr__` is slow
