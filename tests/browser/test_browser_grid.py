"""Pointer and keyboard input on a grid."""

from playwright.sync_api import expect

GRID = "/explore?data=moons&epochs=5&mode=grid&values=0.1_0.3_1&vary2=hidden&values2=2~3_3"


def test_pointing_previews_a_cell_and_a_click_opens_it(open_app):
    app = open_app(GRID)
    app.page.mouse.move(*app.to_pixel(2, 1))
    expect(app.page.locator(".lab-heading")).to_have_text("η = 1, 3 + 3 hidden")
    previewed_weights = app.weights
    app.page.mouse.click(*app.to_pixel(2, 1))
    app.expect_query(eta="1", hidden="3_3", mode=None)
    assert app.wait_until_idle().press_keys("End").weights == previewed_weights


def test_the_keyboard_previews_a_cell_and_opens_it(open_app):
    app = open_app(GRID).press_keys("Home", "ArrowRight", "ArrowDown", "ArrowDown")
    expect(app.page.locator(".lab-heading")).to_have_text("η = 0.3, 2 hidden")
    app.press_keys("Enter").expect_query(hidden="2", mode=None)
    app.wait_until_idle().go_back()
    expect(app.page.locator(".lab-heading")).to_have_text("η = 0.3, 2 hidden")


def test_a_grid_downloads_as_csv(open_app):
    app = open_app(GRID)
    with app.page.expect_download() as download:
        app.select_menu_item("Results, as CSV")
    assert download.value.suggested_filename.endswith(".csv")
    assert len(download.value.path().read_bytes().splitlines()) == 1 + 6
