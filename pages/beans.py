"""A neuron learns to fit a line."""

from perceptron_ui.app import components, session, widgets

parts = session.current().view.parts
left, right = components.create_columns()

with left:
    widgets.draw(parts["notices"])
    widgets.draw(parts["dataset"])  # which beans
    widgets.draw(parts["training"])  # the learning rate and the epochs
    widgets.draw(parts["options"])  # collapsed: the start, the bias and the order

with right:
    components.render_player()  # the line, and its weight on the loss curve
    widgets.draw(parts["data"])  # a visitor's own beans or table
    widgets.draw(parts["results"])  # the table of updates, once it has been asked for
