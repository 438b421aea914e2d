"""The optimizers' calculation as it is on screen, with its rounded numbers."""

import pytest
from equations import check_equations


@pytest.mark.parametrize(
    ("url", "quantities"),
    [
        ("/beans?momentum=0.9&eta=0.005&step=150", {"g", "change"}),
        ("/?rule=adaline&optimizer=adam&decay=0.1&step=150&by=update", {"η", "m", "s", "change"}),
        ("/beans?data=beans-offset&optimizer=nesterov&batch_size=10&step=15", {"v", "change"}),
        ("/network?data=xor&optimizer=rmsprop&bias=0&step=7&by=part", {"g", "s", "change"}),
    ],
)
def test_every_displayed_equation_holds(open_app, url, quantities):
    lines = open_app(url).page.locator(".lab-line").all_inner_texts()
    assert quantities <= check_equations(lines, tolerance=0.003).keys()
    assert not [line for line in lines if line.startswith("change") and line.endswith("x")]


def test_choosing_an_optimizer_changes_the_rate_and_back_restores_it(open_app):
    app = open_app("/beans")
    app.toggle_expander("More settings")
    app.select_option("Optimizer", "Adam")
    app.expect_query(optimizer="adam", eta="0.0008")
    app.expect_player(verdict="settled")
    app.go_back()
    app.expect_query(eta="0.05")
