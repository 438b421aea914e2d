"""Exercises from other textbooks: their notation, and typed or pasted points."""

import numpy as np
import pytest
from playwright.sync_api import expect

from perceptron_core import datasets


def test_pasted_exercise_uses_the_selected_textbooks_notation(open_app):
    app = open_app("/?data=drawn&eta=1")
    app.toggle_expander("More settings")
    app.select_option("Textbook", "Through the origin")
    app.expect_text("z = w₁x₁ + w₂x₂")
    app.toggle_expander("Type in a question")
    expect(app.page.get_by_test_id("stDataFrame")).to_be_in_viewport()
    app.click_button("Paste a whole question")
    app.page.get_by_label("One row on each line").fill("(2, 1) +\n(−1, 2) −\n(0, −1) +\n(1, 3) −")
    app.click_button("Read")
    app.expect_player(verdict="converged")
    app.press_keys("Escape").page.get_by_label("Size of a step").select_option("update")
    app.page.get_by_label("Go to the start").click()
    readout = app.press_keys("ArrowRight", "ArrowRight").readout
    assert "z = 0 is a mistake; the class is −1 change = 1 × (−1) × x" in readout
    assert "bias" not in readout
    assert app.press_keys("End").weights == [0, 4, -3]


def test_rows_pasted_into_the_grid_become_points(open_app):
    app = open_app("/?data=drawn&points=9_9_1")
    app.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    app.toggle_expander("Type in a question")
    grid = app.page.get_by_test_id("stDataFrame")
    expect(grid.locator("table")).to_contain_text("9")
    app.page.evaluate("navigator.clipboard.writeText('1\\t2\\t1\\n0,5\\t-1\\t0\\n3\\t3\\t1')")
    app.wait_for_expanders()
    grid.click(position={"x": 150, "y": 50})
    app.wait_for_render()
    app.press_keys("Control+v").expect_query(points="1_2_1~0.5_-1_-1~3_3_1")


def test_threshold_appears_in_the_step_details_and_the_neuron(open_app):
    app = open_app("/?data=or&eta=0.5&form=binary&threshold=1").press_keys("End")
    assert "θ x₁ x₂ input x −1 1 1 w before 0.5 0.5 0.5" in app.readout
    assert "z = 0.5 × 1 + 0.5 × 1 − 0.5 = 0.5" in app.readout
    app.select_menu_item("The neuron")
    expect(app.page.locator(".lab-illustrations")).to_contain_text("θ = 0.5")


def test_four_features_are_plotted_by_signed_distance(open_app):
    app = open_app("/")
    app.toggle_expander("Data options")
    app.page.get_by_text("All four features").click()
    app.expect_query(all="1")
    app.expect_text("signed distance")
    app.press_keys("End").select_menu_item("Zoom")
    bias, *weights = app.weights
    features = datasets.load_measurements("iris")[0]
    X = datasets.load_two_species("iris", "setosa", "versicolor", *features)[0]
    distances = (bias + X[:50] @ weights) / np.linalg.norm(weights)
    heights = -1 + np.linspace(0.9, -0.9, 52)[1:-1]
    for colour in app.get_colours(*zip(distances.tolist(), heights.tolist(), strict=True)):
        assert colour == pytest.approx([0, 0x72, 0xB2], abs=3)
    assert "x₄" in app.readout


def test_incomplete_row_is_reported_and_survives_a_textbook_change(open_app):
    app = open_app("/?data=drawn&points=9_9_1")
    app.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    app.toggle_expander("Type in a question")
    grid = app.page.get_by_test_id("stDataFrame")
    expect(grid.locator("table")).to_contain_text("9")
    app.page.evaluate("navigator.clipboard.writeText('1\\t2\\t1\\n77\\t\\t1\\n3\\t3\\t-1')")
    app.wait_for_expanders()
    grid.click(position={"x": 150, "y": 50})
    app.wait_for_render()
    app.press_keys("Control+v").expect_query(points="1_2_1~3_3_-1")
    message = app.page.get_by_text("rows with a blank cell are not trained on: 2.").first
    expect(message).to_be_in_viewport()
    app.toggle_expander("More settings")
    app.select_option("Textbook", "Russell and Norvig (0 and 1)")
    expect(grid.locator("table")).to_contain_text("class (0 or 1)")
    expect(grid.locator("table")).to_contain_text("77")
    expect(message).to_be_visible()
