"""Perceptrons and a network learn to read handwritten digits."""

from perceptron_ui.hosts.streamlit import components, session, widgets

view = session.get_current().view  # its layout is declared in the page's PageSpec
left, right = components.create_columns()

with left:
    widgets.render_controls(view.get_controls(view.layout.sidebar))

with right:
    components.render_player()
    widgets.render_controls(view.get_controls(view.layout.footer))
