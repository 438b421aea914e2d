"""Any chart can be enlarged, by a click or a key, and the URL keeps it."""

import io

from PIL import Image
from playwright.sync_api import expect


def get_largest_chart(app):
    charts = app.page.locator(".lab-panel, .lab-network-diagram").all()
    largest = max(charts, key=lambda chart: chart.evaluate("n => n.offsetWidth * n.offsetHeight"))
    return largest.get_attribute("aria-label") or "diagram"


def test_click_enlarges_a_chart_and_the_url_keeps_it(open_app):
    app = open_app("/beans")
    main_plot, side_chart = get_largest_chart(app), app.page.locator(".lab-side > .lab-panel").first
    side_chart.dblclick()  # the second click must not undo the first
    app.expect_query(focus="loss_surface")
    assert get_largest_chart(app.wait_until_idle()) == "Mean squared error"
    assert get_largest_chart(open_app(app.url.removeprefix(app.base_url))) == "Mean squared error"
    assert get_largest_chart(app.go_back()) == main_plot

    app.press_keys("f").expect_query(focus="loss_surface")
    app.wait_until_idle()
    side_chart.click()  # the main plot, which this click must not probe
    app.expect_query(focus=None)
    assert get_largest_chart(app.wait_until_idle()) == main_plot
    assert "probe" not in app.query


def test_key_cycles_through_every_chart_and_each_can_be_exported(open_scene):
    app = open_scene("/network?data=xor").press_keys("End")
    largest_charts = []
    for name in ("diagram", "hidden", "curves", "plane"):
        app.press_keys("f").expect_player(focus=name)
        largest_charts.append(get_largest_chart(app))
        assert Image.open(io.BytesIO(app.download_file("PNG"))).width > 3000
    assert len(set(largest_charts)) == 4
    app.press_keys("f").expect_player(focus="", layout="network")


def test_comparison_hides_its_outcomes_until_the_end(open_scene):
    app = open_scene("/explore")
    outcome = app.page.locator("tr[data-verdict=diverged] td").last
    expect(outcome).to_have_text("diverged")
    expect(outcome).to_be_hidden()
    app.press_keys("End")
    expect(outcome).to_be_visible()
