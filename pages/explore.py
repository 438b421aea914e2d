"""Many runs at once: a comparison, a sweep of rates, or a spread of seeds."""

from perceptron_ui.app import components, session, widgets

parts = session.current().view.parts
left, right = components.create_columns()

with left:
    widgets.draw(parts["notices"])
    widgets.draw(parts["comparison"])  # what the runs differ in
    widgets.draw(parts["dataset"])  # and from here on, what they share
    widgets.draw(parts["training"])
    widgets.draw(parts["options"])

with right:
    components.render_player()  # all the runs; a click opens one on its own page
    widgets.draw(parts["data"])
