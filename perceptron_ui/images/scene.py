"""What the player receives for a run on images. frontend/digits/ reads these fields by name."""

from dataclasses import dataclass
from typing import NotRequired, TypedDict

from ..scenes.scene import TimelineScene

MAX_MAGNITUDE = 1e30  # of a weight, so that it fits a float32 and no score overflows


class ImageModel(TypedDict):
    """All that evaluating a frame's weights takes."""

    sizes: list[int]  # the number of pixels, then of the units in each layer
    activation: str  # of the hidden layers
    tie: str
    has_probabilities: bool
    min_input: float  # a blank pixel
    max_input: float


class Term(TypedDict):
    """One unit's part of an update: its weights, plus or minus the image."""

    unit: int
    operator: str  # with the factor, unless that is 1


class Update(TypedDict):
    image: int  # index into the array `images`
    label: str  # under that image
    terms: list[Term]


class FrameText(TypedDict):
    heading: str
    update: NotRequired[Update]  # the latest, of an algorithm that learns from its mistakes


@dataclass(kw_only=True)
class ImageScene(TimelineScene):
    """`plotted_count` is the number of images among which it shows the mistakes."""

    kind = "images"

    model: ImageModel
    image_shape: tuple[int, ...]
    class_names: tuple[str, ...]
    unit_names: list[str]  # under the pictures of the first layer's weights
    frame_texts: list[FrameText]
    max_pad_points: int  # 0: there is no pad
    initial_rate: float | None  # of playback, in stops per second
    max_level: int = 240  # of a pixel in `images`. A multiple of 16 keeps the digits' counts exact.
