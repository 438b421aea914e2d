"""Model-drawn strokes of the ten digits, in a box of 100 by 100 with y downward."""

import numpy as np


def create_arc(x, y, x_radius, y_radius, start_degrees, end_degrees):
    """Angles run clockwise from the right."""
    angles = np.radians(np.linspace(start_degrees, end_degrees, 16))
    return np.column_stack([x + x_radius * np.cos(angles), y + y_radius * np.sin(angles)]).tolist()


STROKES = {
    0: [create_arc(50, 50, 30, 50, -90, -450)],
    1: [[[52, 0], [48, 100]]],
    2: [[*create_arc(48, 25, 26, 25, -170, 30), [22, 100], [82, 100]]],
    3: [create_arc(46, 24, 27, 24, -160, 90) + create_arc(46, 74, 32, 26, -90, 160)],
    4: [[[45, 0], [15, 65], [85, 65]], [[66, 30], [58, 100]]],
    5: [[[28, 0], [25, 45], *create_arc(46, 70, 30, 30, -110, 150)], [[28, 0], [80, 0]]],
    6: [[[58, 0], [34, 28], *create_arc(50, 76, 28, 24, 190, -170)]],
    7: [[[20, 0], [76, 0], [40, 100]], [[28, 52], [84, 52]]],
    8: [create_arc(50, 24, 24, 24, 90, 450) + create_arc(50, 74, 28, 26, -90, -450)],
    9: [[*create_arc(48, 24, 26, 24, 0, -360), *create_arc(46, 72, 30, 28, -10, 140)]],
}
