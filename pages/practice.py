"""A student works through a run by hand, one row at a time."""

from perceptron_ui.app import components, session, widgets

parts = session.current().view.parts
left, right = components.create_columns()

with left:
    widgets.draw(parts["notices"])
    widgets.draw(parts["offers"])  # the runs that are open on other pages
    widgets.draw(parts["dataset"])  # a student number's problem, or any other points
    widgets.draw(parts["question"])  # the rule, one row, and fields for the new weights
    widgets.draw(parts["training"])  # the learning rate and the epochs
    widgets.draw(parts["options"])  # collapsed: the rule, and the textbook's convention

with right:
    components.render_player()  # the run as far as it has been answered
    widgets.draw(parts["data"])  # a visitor's own points or table
    widgets.draw(parts["results"])  # only at the end: the table of updates
    widgets.draw(parts["sheets"])  # collapsed: a page to print for each student
