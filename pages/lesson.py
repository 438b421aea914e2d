"""The guided lesson: one screen at a time, with a prediction before each answer."""

from perceptron_ui.hosts.streamlit import components

_, right = components.create_columns()

with right:
    # The browser has all the screens and renders their text itself, so that a clicker never waits.
    components.render_player(with_controls=True)
