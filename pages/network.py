"""A network with hidden layers learns by backpropagation."""

from perceptron_ui.app import components, session, widgets

parts = session.current().view.parts
left, right = components.create_columns()

with left:
    widgets.draw(parts["notices"])
    widgets.draw(parts["dataset"])  # which points
    widgets.draw(parts["training"])  # the hidden units, the learning rate and the epochs
    widgets.draw(parts["options"])  # collapsed: the activation, the loss, the batches

with right:
    components.render_player()  # the field, the diagram, and each part of an update
    widgets.draw(parts["data"])  # a visitor's own points or table
    widgets.draw(parts["results"])  # the table of updates, once it has been asked for
