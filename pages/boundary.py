"""A neuron learns to separate two classes."""

from perceptron_ui.app import components, session, widgets

parts = session.current().view.parts
left, right = components.create_columns()

with left:
    widgets.draw(parts["notices"])
    widgets.draw(parts["dataset"])  # which points, and which two classes
    widgets.draw(parts["training"])  # the learning rate and the epochs
    widgets.draw(parts["options"])  # collapsed: the rule, its start and its ties

with right:
    components.render_player()  # the boundary, with the calculation of each step
    widgets.draw(parts["data"])  # a visitor's own points or table
    widgets.draw(parts["results"])  # the table of updates, once it has been asked for
